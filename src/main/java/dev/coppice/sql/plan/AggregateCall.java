package dev.coppice.sql.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies an aggregate, numbering or navigation function with its modifiers, and names the column that holds its
 * result. The arguments of GROUPING are key columns of its own {@link Rel.Aggregate}.
 *
 * @param having HAVING MAX (descending) or HAVING MIN (ascending)
 */
public record AggregateCall(
        PlanColumn column,
        String function,
        List<Expr> arguments,
        boolean distinct,
        Nulls nulls,
        @Nullable SortKey having,
        List<SortKey> order,
        @Nullable Long limit,
        boolean safe) {

    public enum Nulls {
        DEFAULT,
        IGNORE,
        RESPECT
    }

    /** A call with no modifiers. COUNT(*) is COUNT with no arguments. */
    public static AggregateCall of(PlanColumn column, String function, Expr... arguments) {
        return new AggregateCall(
                column, function, List.of(arguments), false, Nulls.DEFAULT, null, List.of(), null, false);
    }

    /** The same over only the rows that have a key's extreme, into another column. */
    public AggregateCall having(SortKey extreme, PlanColumn result) {
        return new AggregateCall(result, function, arguments, distinct, nulls, extreme, order, limit, safe);
    }

    public AggregateCall inOrder(List<SortKey> keys) {
        return new AggregateCall(column, function, arguments, distinct, nulls, having, keys, limit, safe);
    }

    public AggregateCall limitedTo(long count) {
        long least = limit == null ? count : Math.min(limit, count);
        return new AggregateCall(column, function, arguments, distinct, nulls, having, order, least, safe);
    }

    /** Another function, with the same modifiers and column. */
    public AggregateCall as(String other, List<Expr> itsArguments) {
        return new AggregateCall(column, other, itsArguments, distinct, nulls, having, order, limit, safe);
    }

    AggregateCall into(PlanColumn result) {
        return new AggregateCall(result, function, arguments, distinct, nulls, having, order, limit, safe);
    }

    public AggregateCall mapExpressions(UnaryOperator<Expr> change) {
        return new AggregateCall(
                column,
                function,
                arguments.stream().map(change).toList(),
                distinct,
                nulls,
                having == null ? null : SortKey.mapAll(List.of(having), change).get(0),
                SortKey.mapAll(order, change),
                limit,
                safe);
    }
}
