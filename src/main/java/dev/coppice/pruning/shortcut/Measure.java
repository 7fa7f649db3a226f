package dev.coppice.pruning.shortcut;

import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.Statistics;
import dev.coppice.sql.function.Statistic;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A measure is an aggregate that a footer may know for a run of rows.
 *
 * @param argument null where every row counts
 */
record Measure(AggregateCall call, Statistic statistic, Scan.@Nullable Binding argument) {

    static Optional<Measure> of(AggregateCall call, Projected input) {
        Statistic statistic =
                Functions.get(call.function()).property(Statistic.class).orElse(null);
        if (statistic == null || call.distinct() || call.having() != null) {
            return Optional.empty();
        }
        boolean countsRows = statistic == Statistic.COUNT
                && call.arguments().stream()
                        .allMatch(each -> each instanceof Literal literal && literal.value() != null);
        return countsRows
                ? Optional.of(new Measure(call, statistic, null))
                : input.binding(call.arguments().get(0)).map(binding -> new Measure(call, statistic, binding));
    }

    boolean isCount() {
        return statistic == Statistic.COUNT;
    }

    /** A bound that was cut short or widened is no row's value. */
    boolean isKnown(Statistics run) {
        if (argument == null) {
            return true;
        }
        if (isCount()) {
            return run.nullCount(argument.source()).isPresent();
        }
        ColumnBounds bounds = run.bounds(argument.source());
        boolean mayHaveNaN = bounds.mayHaveNaN() && argument.source().type() == ScalarType.FLOAT64;
        return !mayHaveNaN && (!bounds.mayHaveValue() || (bounds.exact() && of(run) != null));
    }

    @Nullable
    Object of(Statistics run) {
        if (argument == null) {
            return run.rows();
        }
        if (isCount()) {
            return run.rows() - run.nullCount(argument.source()).orElseThrow();
        }
        ColumnBounds bounds = run.bounds(argument.source());
        return statistic == Statistic.MIN ? bounds.min() : bounds.max();
    }

    /** The same for one row. */
    Expr ofRow() {
        if (argument == null) {
            return Literal.of(1);
        }
        return isCount()
                ? Expr.Case.of(Operator.IS_NULL.test(argument.column()), Literal.of(0), Literal.of(1))
                : argument.column();
    }

    @Nullable
    Object combine(@Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        if (isCount()) {
            return (Long) one + (Long) other;
        }
        boolean less = Values.compare((ScalarType) call.column().type(), one, other) < 0;
        return less == (statistic == Statistic.MIN) ? one : other;
    }

    /** The engine's form of {@link #combine}. */
    AggregateCall combining(PlanColumn parts) {
        return AggregateCall.of(PlanColumn.fresh("", parts.type()), isCount() ? "SUM" : call.function(), parts);
    }

    /** The call's own column, given the result of {@link #combining}. A sum of no rows is NULL. */
    Assignment finish(PlanColumn combined) {
        return new Assignment(call.column(), isCount() ? Functions.call("IFNULL", combined, Literal.of(0)) : combined);
    }
}
