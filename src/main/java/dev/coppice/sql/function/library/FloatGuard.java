package dev.coppice.sql.function.library;

import dev.coppice.model.ScalarType;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Checks float arithmetic at the least cost. An overflow or a division by zero leaves an infinity or a NaN, which stays
 * one through further arithmetic. So a formula is checked only at its end, and Java redoes it step by step if need be.
 */
final class FloatGuard {
    /** Adding less than this to a finite number cannot make it infinite. */
    private static final double HARMLESS_ADDEND = 1e291;

    private static final int MOST_TERMS = 12;
    private static final Map<String, String> SYMBOLS = Map.of(
            Operator.ADD.function(), "+",
            Operator.SUBTRACT.function(), "-",
            Operator.MULTIPLY.function(), "*",
            Operator.DIVIDE.function(), "/");

    private final List<Expr> terms = new ArrayList<>();

    private FloatGuard() {}

    static Template of(String symbol, BoundCall call) {
        String plain = "$1 " + symbol + " $2";
        if (cannotFail(symbol, size(call, 0), size(call, 1))) {
            return Template.of(plain);
        }
        FloatGuard guard = new FloatGuard();
        String formula = guard.formula(symbol, call.arguments());
        return guard.terms.size() <= MOST_TERMS && guard.terms.stream().allMatch(FloatGuard::isRepeatable)
                ? new Template(checked(formula), guard.terms)
                : Template.of(checked(plain));
    }

    private static String checked(String formula) {
        return "CASE WHEN NOT isfinite(" + formula + ") THEN $java ELSE " + formula + " END";
    }

    /** Of a constant operand, and otherwise NaN. */
    private static double size(BoundCall call, int index) {
        return Math.abs(call.constant(index, Double.class).orElse(Double.NaN));
    }

    private static boolean cannotFail(String symbol, double left, double right) {
        return switch (symbol) {
            case "/" -> right >= 1;
            case "*" -> left <= 1 || right <= 1;
            default -> left <= HARMLESS_ADDEND || right <= HARMLESS_ADDEND;
        };
    }

    private String formula(String symbol, List<Expr> operands) {
        // An infinite divisor would vanish from the result.
        String right = symbol.equals("/") ? term(operands.get(1)) : operand(operands.get(1));
        return "(" + operand(operands.get(0)) + " " + symbol + " " + right + ")";
    }

    private String operand(Expr expr) {
        String symbol = expr instanceof Expr.Call call && !call.safe() ? SYMBOLS.get(call.function()) : null;
        return symbol == null ? term(expr) : formula(symbol, expr.children());
    }

    private String term(Expr expr) {
        terms.add(expr);
        return "$x" + terms.size();
    }

    private static boolean isRepeatable(Expr term) {
        return term instanceof PlanColumn
                || term instanceof Expr.Literal
                || (term instanceof Expr.Cast cast
                        && cast.operand() instanceof PlanColumn
                        && cast.operand().type() == ScalarType.INT64);
    }
}
