package dev.coppice.sql.optimizer;

import com.google.common.base.Suppliers;
import dev.coppice.metadata.Column;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.library.FloatFormulas;
import dev.coppice.sql.function.library.FloatTotals;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleBiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * This pass finds the floats that are known to be far from overflowing, and marks them so, which spares their
 * arithmetic and their totals a check for each row. A size is at least the magnitude of every value but NaN, and is
 * infinite if unknown.
 */
public final class FloatSizes {
    private static final double UNKNOWN = Double.POSITIVE_INFINITY;

    private final ToDoubleBiFunction<Scan, Column> stored;

    /** Each is worked out only if something asks. */
    private final Map<PlanColumn, Supplier<Double>> columns = new HashMap<>();

    private FloatSizes(ToDoubleBiFunction<Scan, Column> stored) {
        this.stored = stored;
    }

    /**
     * The plan with the very same scans.
     *
     * @param stored the size of a FLOAT64 column in the rows that a scan reads
     */
    public static Rel mark(Rel plan, ToDoubleBiFunction<Scan, Column> stored) {
        return new FloatSizes(stored).mark(plan);
    }

    private Rel mark(Rel step) {
        if (step instanceof Scan scan) {
            scan.bindings().forEach(each -> learn(each.column(), () -> stored.applyAsDouble(scan, each.source())));
            return scan;
        }
        Rel marked = step.map(this::mark, UnaryOperator.identity());
        if (step instanceof Rel.Project project) {
            project.assignments().stream()
                    .filter(each -> !each.value().equals(each.column()))
                    .forEach(each -> learn(each.column(), () -> size(each.value())));
        }
        marked = marked.map(UnaryOperator.identity(), expr -> expr.rewrite(this::markFormula));
        if (marked instanceof Rel.Aggregate aggregate) {
            List<AggregateCall> calls =
                    aggregate.calls().stream().map(this::markTotal).toList();
            return new Rel.Aggregate(aggregate.input(), aggregate.keys(), aggregate.groupingSets(), calls);
        }
        if (marked instanceof Rel.Window window) {
            return new Rel.Window(
                    window.input(),
                    window.calls().stream()
                            .map(each -> new WindowCall(
                                    markTotal(each.call()), each.partitionBy(), each.orderBy(), each.frame()))
                            .toList());
        }
        return marked;
    }

    private void learn(PlanColumn column, Supplier<Double> size) {
        if (column.type() == ScalarType.FLOAT64) {
            columns.put(column, Suppliers.memoize(size::get));
        }
    }

    private Expr markFormula(Expr node) {
        if (node instanceof Expr.Subquery subquery) {
            return subquery.withPlan(mark(subquery.plan()));
        }
        return FloatFormulas.isStep(node) ? markIfModest(node) : node;
    }

    private AggregateCall markTotal(AggregateCall call) {
        return FloatTotals.isTotal(call) ? call.mapExpressions(this::markIfModest) : call;
    }

    private Expr markIfModest(Expr expr) {
        return size(expr) <= FloatFormulas.LARGEST_MODEST ? FloatFormulas.modest(expr) : expr;
    }

    private double size(Expr expr) {
        if (expr.type() != ScalarType.FLOAT64) {
            return UNKNOWN;
        } else if (expr instanceof PlanColumn column) {
            return columns.getOrDefault(column, () -> UNKNOWN).get();
        } else if (expr instanceof Expr.Literal literal) {
            return literal.value() instanceof Double value ? Math.abs(value) : 0;
        } else if (expr instanceof Expr.Cast cast) {
            return sizeOfType(cast.operand().type());
        } else if (expr instanceof Expr.Case choice) {
            Stream<Expr> results = choice.branches().stream().map(Expr.Case.When::result);
            return largest(Stream.concat(results, Stream.of(choice.otherwise())));
        }
        return expr instanceof Expr.Call call ? sizeOfResult(call) : UNKNOWN;
    }

    private static double sizeOfType(Type type) {
        if (type == ScalarType.INT64) {
            return 1e19;
        }
        return type == ScalarType.NUMERIC || type == ScalarType.BIGNUMERIC ? 1e39 : UNKNOWN;
    }

    private double sizeOfResult(Expr.Call call) {
        if (call.is(Operator.MULTIPLY)) {
            return size(call.argument(0)) * size(call.argument(1));
        }
        if (call.is(Operator.ADD) || call.is(Operator.SUBTRACT)) {
            return size(call.argument(0)) + size(call.argument(1));
        }
        return Functions.is(call, Trait.KEEPS_MAGNITUDE) || FloatFormulas.isModest(call)
                ? largest(call.arguments().stream())
                : UNKNOWN;
    }

    private double largest(Stream<Expr> values) {
        return values.mapToDouble(this::size).max().orElse(0);
    }
}
