package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * This family checks float arithmetic at the least cost. An overflow or a division by zero leaves an infinity or a NaN,
 * which stays one through further arithmetic. So a formula is checked only at its end, and if need be Java redoes it to
 * find the step that failed. A formula is called with its steps in postfix order, and then its terms.
 */
public final class FloatFormulas extends Family {
    /** Not even the squares of any number of such floats add up to an overflow. */
    public static final double LARGEST_MODEST = 1e140;

    private static final String MODEST = "$MODEST";
    private static final String FORMULA = "$FLOAT_FORMULA";
    private static final char TERM = 't';

    /** Adding less than this to a finite number cannot make it infinite. */
    private static final double HARMLESS_ADDEND = 1e291;

    /** A division is always checked by itself, lest a NULL elsewhere in the formula hide a zero divisor. */
    private static final Map<String, Character> INNER_STEPS =
            Map.of(Operator.ADD.function(), '+', Operator.SUBTRACT.function(), '-', Operator.MULTIPLY.function(), '*');

    FloatFormulas() {
        super("Formulas");
    }

    @Override
    protected void declare() {
        scalar(
                FORMULA,
                takes(STRING, FLOAT64.repeated())
                        .returns(FLOAT64)
                        .sql(call -> checked(call.constant(0, String.class).orElseThrow()))
                        .spark(call ->
                                checkedOnSpark(call.constant(0, String.class).orElseThrow()))
                        .javaOverArguments(FloatFormulas::redo));
        scalar(MODEST, takes(FLOAT64).returns(FLOAT64).portableTemplate(FloatFormulas::unchecked));
    }

    /** Marks a float that is at most {@link #LARGEST_MODEST} in size, and so needs no check. */
    public static Expr modest(Expr value) {
        return isModest(value) ? value : new Expr.Call(MODEST, List.of(value), ScalarType.FLOAT64);
    }

    public static boolean isModest(Expr expr) {
        return expr instanceof Expr.Call call && call.function().equals(MODEST);
    }

    /** Whether it is arithmetic that may be part of a longer formula. */
    public static boolean isStep(Expr expr) {
        return expr instanceof Expr.Call call
                && call.type() == ScalarType.FLOAT64
                && !call.safe()
                && INNER_STEPS.containsKey(call.function());
    }

    private static Template unchecked(BoundCall call) {
        List<Expr> terms = new ArrayList<>();
        StringBuilder steps = new StringBuilder();
        gather(call.argument(0), true, steps, terms);
        return new Template(text(steps.toString(), term -> "$x" + term), terms);
    }

    /** The template of a binary operator. */
    static Template of(char symbol, BoundCall call) {
        if (cannotFail(symbol, size(call, 0), size(call, 1))) {
            return Template.of("$1 " + symbol + " $2");
        }
        List<Expr> arguments = new ArrayList<>();
        StringBuilder steps = new StringBuilder();
        // A safe call does not answer for its operands, and an infinite divisor would vanish from the result.
        gather(call.argument(0), !call.safe(), steps, arguments);
        gather(call.argument(1), !call.safe() && symbol != '/', steps, arguments);
        arguments.add(0, Expr.Literal.of(steps.append(symbol).toString()));
        return Template.of(new Expr.Call(FORMULA, arguments, ScalarType.FLOAT64, call.safe()));
    }

    /** Of a constant operand, and otherwise NaN. */
    private static double size(BoundCall call, int index) {
        return Math.abs(call.constant(index, Double.class).orElse(Double.NaN));
    }

    private static boolean cannotFail(char symbol, double left, double right) {
        return switch (symbol) {
            case '/' -> right >= 1;
            case '*' -> left <= 1 || right <= 1;
            default -> left <= HARMLESS_ADDEND || right <= HARMLESS_ADDEND;
        };
    }

    private static void gather(Expr operand, boolean opens, StringBuilder steps, List<Expr> terms) {
        if (opens && isModest(operand)) {
            gather(operand.children().get(0), true, steps, terms);
        } else if (opens && operand instanceof Expr.Call call && isStep(call)) {
            call.arguments().forEach(inner -> gather(inner, true, steps, terms));
            steps.append(INNER_STEPS.get(call.function()));
        } else {
            steps.append(TERM);
            terms.add(operand);
        }
    }

    private static String checked(String steps) {
        String formula = text(steps, term -> "$" + (term + 1));
        return "CASE WHEN NOT isfinite(" + formula + ") THEN $java ELSE " + formula + " END";
    }

    /** A division by zero leaves NULL there, and would otherwise fail in Spark's words. */
    private static String checkedOnSpark(String steps) {
        String formula = fold(
                steps,
                term -> "$" + (term + 1),
                (left, symbol, right) -> symbol.contains("/")
                        ? "try_divide(" + left + ", " + right + ")"
                        : "(" + left + symbol + right + ")");
        return "CASE WHEN " + isFinite(formula) + " THEN " + formula + " ELSE $java END";
    }

    /** For either engine, since both take NaN for the highest number. */
    static String isFinite(String sql) {
        return "abs(" + sql + ") < 'inf'::DOUBLE";
    }

    private static String text(String steps, IntFunction<String> term) {
        return fold(steps, term, (left, symbol, right) -> "(" + left + symbol + right + ")");
    }

    private static double redo(Arguments row) {
        return fold(row.get(0, STRING), term -> row.get(term, FLOAT64), FloatFormulas::apply);
    }

    private interface Step<V> {
        V apply(V left, String symbol, V right);
    }

    /** @param term gives each one by its place, from 1 */
    private static <V> V fold(String steps, IntFunction<V> term, Step<V> step) {
        Deque<V> stack = new ArrayDeque<>();
        int terms = 0;
        for (int i = 0; i < steps.length(); i++) {
            if (steps.charAt(i) == TERM) {
                stack.push(term.apply(++terms));
            } else {
                V right = stack.pop();
                stack.push(step.apply(stack.pop(), " " + steps.charAt(i) + " ", right));
            }
        }
        return stack.pop();
    }

    private static Double apply(Double left, String symbol, Double right) {
        double result = switch (symbol.strip()) {
            case "+" -> left + right;
            case "-" -> left - right;
            case "*" -> left * right;
            default -> left / right;
        };
        boolean byZero = symbol.contains("/") && right == 0;
        if (byZero || (Double.isInfinite(result) && Double.isFinite(left) && Double.isFinite(right))) {
            throw CoppiceException.invalidQuery((byZero ? "division by zero: " : "double overflow: ")
                    + Arithmetic.text(left)
                    + symbol
                    + Arithmetic.text(right));
        }
        return result;
    }
}
