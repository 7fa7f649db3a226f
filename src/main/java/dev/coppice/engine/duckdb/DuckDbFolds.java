package dev.coppice.engine.duckdb;

import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.FoldSql;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.library.Comparisons;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** DuckDB's aggregate and window functions. */
final class DuckDbFolds extends FoldSql {
    private static final int LARGEST_HEAP = 100;
    private static final int MOST_NARROW_FIELDS = 6;
    private static final Set<Type> NUMBERS = Set.of(ScalarType.INT64, ScalarType.FLOAT64);

    /** DuckDB has infinities of these, which no value is. */
    private static final Set<Type> TIMES = Set.of(ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIMESTAMP);

    private static final WindowCall.Frame WHOLE_PARTITION = new WindowCall.Frame(
            true,
            new WindowCall.Bound(WindowCall.Edge.UNBOUNDED_PRECEDING, null),
            new WindowCall.Bound(WindowCall.Edge.UNBOUNDED_FOLLOWING, null));

    private final ExprSql expressions;
    private final SelectBuilder rows;

    DuckDbFolds(ExprSql expressions, SelectBuilder rows) {
        super(expressions, rows);
        this.expressions = expressions;
        this.rows = rows;
    }

    @Override
    protected String ofGroup(Fold fold, AggregateCall call, Rel.Aggregate step) {
        return (gathersWideRows(fold, call, step)
                        ? Optional.of(sortedAfterwards(fold))
                        : firstFew(fold, call.limit(), step))
                .or(() -> firstOfEach(fold, step))
                .orElseGet(() -> fold(fold));
    }

    /** With many groups, DuckDB's heaps and ordered lists of such rows spill dozens of times their size. */
    private static boolean gathersWideRows(Fold list, AggregateCall call, Rel.Aggregate step) {
        return list.function().equals("list")
                && !list.order().isEmpty()
                && !list.isDistinct()
                && !Objects.equals(call.limit(), 1L)
                && !step.keys().isEmpty()
                && step.groupingSets().isEmpty()
                && isWide(list.arguments().get(0));
    }

    private static boolean isWide(Expr value) {
        List<Expr> fields = Comparisons.leaves(value);
        return fields.size() > MOST_NARROW_FIELDS
                || fields.stream().anyMatch(field -> field.type() instanceof ArrayType);
    }

    /** A window, which spills no more than its rows, finds those within the LIMIT. */
    @Override
    protected Fold prepared(Fold list, AggregateCall call, Rel.Aggregate step) {
        Long limit = call.limit();
        if (limit == null || !gathersWideRows(list, call, step)) {
            return list;
        }
        PlanColumn rank = PlanColumn.fresh("", ScalarType.INT64);
        String partition =
                expressions.list(step.keys().stream().map(Assignment::column).toList())
                        + (list.isFiltered() ? ", " + expressions.sql(list.filter()) : "");
        scope.define(rank, "row_number() OVER (PARTITION BY " + partition + OrderKey.clause(orderOf(list)) + ")");
        rows.add(List.of(rank)).nest();
        return list.where(Operator.LESS_OR_EQUAL.test(rank, Expr.Literal.of(limit)))
                .inOrder(List.of(SortKey.ascending(rank)));
    }

    private String sortedAfterwards(Fold list) {
        return "list_select(" + fold(list.inAnyOrder()) + ", list_grade_up(list(" + DuckDbSyntax.sortKey(orderOf(list))
                + ")" + filter(list) + "))";
    }

    /** ORDER BY with a small LIMIT needs only a heap for each group, not all its rows. */
    private Optional<String> firstFew(Fold list, @Nullable Long limit, Rel.Aggregate step) {
        if (limit == null || limit < 1 || limit > LARGEST_HEAP || list.order().isEmpty() || list.isDistinct()) {
            return Optional.empty();
        }
        if (limit > 1) {
            return Optional.of(best(list, ", " + limit));
        }
        String first = "[" + best(list, "") + "]";
        boolean mayHaveNoRows = list.isFiltered()
                || step.keys().isEmpty()
                || !step.groupingSets().isEmpty();
        return Optional.of(mayHaveNoRows ? "CASE WHEN count(*)" + filter(list) + " > 0 THEN " + first + " END" : first);
    }

    /** The values that come first in a fold's order, NULLs among them. One plain key is quicker than a sort key. */
    private String best(Fold list, String count) {
        List<OrderKey> order = expressions.order(list.order());
        OrderKey key = order.get(0);
        Type type = list.order().get(0).value().type();
        boolean isTime = TIMES.contains(type);
        boolean isPlain = order.size() == 1 && (isTime || (NUMBERS.contains(type) && !key.nullsFirst()));
        String rank = !isPlain
                ? DuckDbSyntax.sortKey(order)
                : isTime
                        ? "coalesce(" + key.sql()
                                + (key.descending() == key.nullsFirst() ? ", 'infinity')" : ", '-infinity')")
                        : key.sql();
        String function = isPlain && key.descending() ? "arg_max" : "arg_min";
        Function<Expr, String> best =
                value -> function + "_nulls_last(" + expressions.sql(value) + ", " + rank + count + ")" + filter(list);
        Expr value = list.arguments().get(0);
        return isPlain && isTime && count.isEmpty() ? byField(value, best) : best.apply(value);
    }

    /**
     * DuckDB would encode a whole struct for each better row, and rows often come in the order of time. The fields agree on
     * ties, since they meet the rows in one order, but not if the rank is NULL.
     */
    private String byField(Expr value, Function<Expr, String> best) {
        if (value instanceof Expr.MakeStruct struct && !struct.fields().isEmpty()) {
            return ValueSql.struct(struct.type(), i -> byField(struct.fields().get(i), best));
        }
        return value instanceof Expr.Literal ? expressions.sql(value) : best.apply(value);
    }

    /** Distinct values that come in an order, as those written in the query do, keep it. DuckDB would shuffle them. */
    private Optional<String> firstOfEach(Fold list, Rel step) {
        boolean applies = list.isDistinct()
                && list.function().equals("list")
                && list.order().isEmpty()
                && (!rows.order().isEmpty() || step.scans().isEmpty());
        return applies
                ? Optional.of(expressions.distinct(
                        fold(list.in(Fold.Mode.ALL)), list.arguments().get(0).type()))
                : Optional.empty();
    }

    @Override
    protected String over(Fold fold, WindowCall window) {
        if (fold.function().equals("nth_value")
                && !fold.order().isEmpty()
                && window.orderBy().isEmpty()
                && window.frame() == null) {
            // A percentile's. DuckDB sorts for a window three times as fast as for a function's own order.
            return over(
                    fold.inAnyOrder(),
                    new WindowCall(window.call(), window.partitionBy(), fold.order(), WHOLE_PARTITION));
        }
        List<OrderKey> order = orderOf(fold, window);
        return fold(inFrame(fold, order)) + overClause(window, order);
    }

    private String fold(Fold fold) {
        return fold.function()
                + (fold.isDistinct() ? "(DISTINCT " : "(")
                + expressions.list(fold.arguments())
                + OrderKey.clause(orderOf(fold))
                + (fold.mode() == Fold.Mode.IGNORE_NULLS ? " IGNORE NULLS)" : ")")
                + filter(fold);
    }

    @Override
    protected String partitionKeys(List<? extends Expr> keys) {
        return expressions.list(keys);
    }

    @Override
    protected String offset(Expr offset, WindowCall.Frame frame) {
        return expressions.sql(offset);
    }

    @Override
    protected List<OrderKey> byFirstRow(List<OrderKey> order) {
        return List.of(OrderKey.ascending("min(" + DuckDbSyntax.sortKey(order) + ")"));
    }

    @Override
    protected void groupBy(List<PlanColumn> keys, List<List<Integer>> sets) {
        if (sets.isEmpty()) {
            rows.groupBy(keys.isEmpty() ? "()" : expressions.list(keys));
        } else {
            rows.groupBy(sets.stream()
                    .map(set -> expressions.list(set.stream().map(keys::get).toList()))
                    .collect(Collectors.joining("), (", "GROUPING SETS ((", "))")));
        }
    }
}
