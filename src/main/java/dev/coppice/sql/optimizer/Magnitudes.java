package dev.coppice.sql.optimizer;

import com.google.common.base.Suppliers;
import dev.coppice.metadata.Column;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.library.FloatFormulas;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Bounds the numbers of a plan, from what footers say of those that it reads. A magnitude is at least that of every value
 * but NaN, and is infinite if unknown.
 */
public final class Magnitudes {
    public static final double UNKNOWN = Double.POSITIVE_INFINITY;

    static final Map<String, RoundingMode> ROUNDINGS = Map.of(
            "ROUND", RoundingMode.HALF_UP,
            "TRUNC", RoundingMode.DOWN,
            "FLOOR", RoundingMode.FLOOR,
            "CEIL", RoundingMode.CEILING);

    /** Tells of a column of numbers, in all the files that a scan reads. */
    public interface Stored {
        double magnitude(Scan scan, Column column);

        /** No value of a NUMERIC column has more. */
        int decimalPlaces(Scan scan, Column column);
    }

    private final Stored stored;

    /** Each is worked out only if something asks. */
    private final Map<PlanColumn, Supplier<Double>> columns = new HashMap<>();

    Magnitudes(Stored stored) {
        this.stored = stored;
    }

    /** Notes the columns that a step defines. Its inputs go first. */
    void learn(Rel step) {
        if (step instanceof Scan scan) {
            scan.bindings().forEach(each -> learn(each.column(), () -> stored.magnitude(scan, each.source())));
        } else if (step instanceof Rel.Shared reader) {
            learn(reader.asProject());
        } else if (step instanceof Rel.Project project) {
            project.assignments().stream()
                    .filter(each -> !each.value().equals(each.column()))
                    .forEach(each -> learn(each.column(), () -> of(each.value())));
        }
    }

    private void learn(PlanColumn column, Supplier<Double> magnitude) {
        if (isNumber(column)) {
            columns.put(column, Suppliers.memoize(magnitude::get));
        }
    }

    private static boolean isNumber(Expr expr) {
        return expr.type() instanceof ScalarType scalar && scalar.isNumber();
    }

    double of(Expr expr) {
        if (!isNumber(expr)) {
            return UNKNOWN;
        } else if (expr instanceof PlanColumn column) {
            return columns.getOrDefault(column, () -> UNKNOWN).get();
        } else if (expr instanceof Expr.Literal literal) {
            return literal.value() instanceof Number value ? Math.abs(value.doubleValue()) : 0;
        } else if (expr instanceof Expr.Cast cast) {
            return ofType(cast.operand().type());
        } else if (expr instanceof Expr.Case choice) {
            return largest(choice.results());
        }
        return expr instanceof Expr.Call call ? ofResult(call) : UNKNOWN;
    }

    private static double ofType(Type type) {
        if (type == ScalarType.INT64) {
            return 1e19;
        }
        return type == ScalarType.NUMERIC || type == ScalarType.BIGNUMERIC ? 1e39 : UNKNOWN;
    }

    private double ofResult(Expr.Call call) {
        if (call.is(Operator.MULTIPLY)) {
            return of(call.argument(0)) * of(call.argument(1));
        }
        if (call.is(Operator.ADD) || call.is(Operator.SUBTRACT)) {
            return of(call.argument(0)) + of(call.argument(1));
        }
        if (dividesByInteger(call)) {
            return of(call.argument(0));
        }
        if (ROUNDINGS.containsKey(call.function())) {
            return 2 * of(call.argument(0)) + 1;
        }
        return Functions.is(call, Trait.KEEPS_MAGNITUDE) || FloatFormulas.isModest(call)
                ? largest(call.arguments())
                : UNKNOWN;
    }

    private static boolean dividesByInteger(Expr.Call call) {
        return (call.is(Operator.DIVIDE) || call.function().equals("SAFE_DIVIDE"))
                && (call.argument(1) instanceof Expr.Cast cast
                        ? cast.operand().type() == ScalarType.INT64
                        : call.argument(1) instanceof Expr.Literal literal
                                && literal.value() instanceof Number divisor
                                && Math.abs(divisor.doubleValue()) >= 1);
    }

    private double largest(List<Expr> values) {
        return values.stream().mapToDouble(this::of).max().orElse(0);
    }
}
