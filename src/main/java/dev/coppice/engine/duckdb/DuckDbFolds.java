package dev.coppice.engine.duckdb;

import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.FoldSql;
import dev.coppice.engine.render.OrderKey;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.WindowCall;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** DuckDB's aggregate and window functions. */
final class DuckDbFolds extends FoldSql {
    private static final int LARGEST_HEAP = 100;

    private final ExprSql expressions;
    private final SelectBuilder rows;

    DuckDbFolds(ExprSql expressions, SelectBuilder rows) {
        super(expressions, rows);
        this.expressions = expressions;
        this.rows = rows;
    }

    @Override
    protected String ofGroup(Fold fold, AggregateCall call, Rel.Aggregate step) {
        return firstFew(fold, call.limit()).or(() -> firstOfEach(fold, step)).orElseGet(() -> fold(fold));
    }

    /** ORDER BY with a small LIMIT needs only a heap for each group, not all its rows. */
    private Optional<String> firstFew(Fold list, @Nullable Long limit) {
        if (limit == null || limit < 1 || limit > LARGEST_HEAP || list.order().isEmpty() || list.isDistinct()) {
            return Optional.empty();
        }
        // Outside a struct, a NULL would be passed over.
        return Optional.of(ValueSql.mapElements(
                "arg_min(struct_pack(v := " + expressions.list(list.arguments()) + "), "
                        + DuckDbSyntax.sortKey(expressions.order(list.order())) + ", " + limit + ")" + filter(list),
                entry -> ValueSql.fieldAt(entry, 0)));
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
