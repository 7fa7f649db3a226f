package dev.coppice.engine.duckdb;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.ScalarType;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes one step of aggregate or analytic calls over some rows: first their folds, then their results. */
final class FoldSql {
    private static final int LARGEST_HEAP = 100;

    private final Scope scope;
    private final ExprSql expressions;
    private final Select rows;

    FoldSql(Scope scope, ExprSql expressions, Select rows) {
        this.scope = scope;
        this.expressions = expressions;
        this.rows = rows.readable();
    }

    Select aggregate(Rel.Aggregate step) {
        List<PlanColumn> keys = keys(step);
        List<Expr> operands = new ArrayList<>();
        step.calls().forEach(call -> call.mapExpressions(collectInto(operands)));
        operands.removeAll(Set.copyOf(keys));
        UnaryOperator<Expr> named = name(operands, step.calls());
        List<Folding> foldings = step.calls().stream()
                .map(call -> Folding.of(call.mapExpressions(named)))
                .toList();
        List<PlanColumn> results = new ArrayList<>(keys);
        Map<Fold, AggregateCall> folds = new LinkedHashMap<>();
        for (Folding folding : foldings) {
            SortKey having = folding.call().having();
            Expr kept = having == null ? Expr.Literal.TRUE : isExtreme(having, keys, step);
            folding.folds().forEach(fold -> folds.put(having == null ? fold : fold.where(kept), folding.call()));
        }
        folds.forEach((fold, call) -> {
            scope.define(
                    fold.result(),
                    firstFew(fold, call.limit())
                            .or(() -> firstOfEach(fold, step))
                            .orElseGet(() -> fold(fold)));
            results.add(fold.result());
        });
        group(keys, step.groupingSets());
        rows.compute(results);
        return finish(foldings, step.columns());
    }

    /** ORDER BY with a small LIMIT needs only a heap for each group, not all its rows. */
    private Optional<String> firstFew(Fold list, @Nullable Long limit) {
        if (limit == null || limit < 1 || limit > LARGEST_HEAP || list.order().isEmpty() || list.isDistinct()) {
            return Optional.empty();
        }
        // Outside a struct, a NULL would be passed over.
        return Optional.of(DuckDbTypes.mapElements(
                "arg_min(struct_pack(v := " + expressions.list(list.arguments()) + "), "
                        + Ordering.sortKey(expressions.order(list.order())) + ", " + limit + ")" + filter(list),
                entry -> DuckDbTypes.fieldAt(entry, 0)));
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

    /** Keys are plain columns where GROUP BY must tell them apart, or could not repeat their SQL. */
    private List<PlanColumn> keys(Rel.Aggregate step) {
        List<PlanColumn> keys = expressions.assign(step.keys());
        boolean plain = step.groupingSets().isEmpty()
                && step.keys().stream().map(Assignment::value).allMatch(Set.<Expr>copyOf(rows.columns())::contains);
        rows.add(keys);
        if (!plain) {
            rows.nest();
        }
        return keys;
    }

    private static UnaryOperator<Expr> collectInto(List<Expr> operands) {
        return operand -> {
            operands.add(operand);
            return operand;
        };
    }

    /**
     * Makes columns of the operands that cannot be written twice, of those that several folds would each work out, and of
     * those that read only outer columns, whose aggregate SQL would give to the outer query.
     */
    private UnaryOperator<Expr> name(List<Expr> operands, List<AggregateCall> calls) {
        Predicate<Expr> unrepeatable = node -> node instanceof Expr.Subquery || Functions.isVolatile(node);
        Set<Expr> own = Set.copyOf(rows.columns());
        Set<Expr> costly = calls.stream()
                .filter(call -> Folding.of(call).folds().size() > 1)
                .flatMap(call -> call.arguments().stream())
                .filter(argument -> !expressions.isCheap(argument))
                .collect(Collectors.toSet());
        List<Expr> chosen = operands.stream()
                .filter(operand -> operand.contains(unrepeatable)
                        || costly.contains(operand)
                        || (operand.contains(PlanColumn.class::isInstance) && !operand.contains(own::contains)))
                .distinct()
                .toList();
        Map<Expr, Expr> columns = new HashMap<>();
        if (!chosen.isEmpty()) {
            List<PlanColumn> added = expressions.append(rows, chosen);
            chosen.forEach(operand -> columns.put(operand, added.get(columns.size())));
        }
        return operand -> columns.getOrDefault(operand, operand);
    }

    /** HAVING MAX or MIN: whether a row has its group's extreme. */
    private Expr isExtreme(SortKey having, List<PlanColumn> keys, Rel.Aggregate step) {
        if (!step.groupingSets().isEmpty()) {
            throw CoppiceException.notSupported("HAVING MAX or HAVING MIN with ROLLUP, CUBE or GROUPING SETS");
        }
        PlanColumn extreme = PlanColumn.fresh("", having.value().type());
        String function = having.descending() ? "max(" : "min(";
        scope.define(extreme, function + expressions.sql(having.value()) + ") OVER (" + partitionBy(keys) + ")");
        rows.add(List.of(extreme)).nest();
        return Operator.EQUAL.test(having.value(), extreme);
    }

    private void group(List<PlanColumn> keys, List<List<Integer>> sets) {
        // In a subquery each group keeps the place of its first row, as an array's distinct elements do on BigQuery.
        boolean keepsOrder =
                !keys.isEmpty() && scope.isInSubquery() && !rows.order().isEmpty();
        rows.orderBy(
                keepsOrder ? List.of(Ordering.ascending("min(" + Ordering.sortKey(rows.order()) + ")")) : List.of());
        if (!sets.isEmpty()) {
            rows.groupBy(sets.stream()
                    .map(set -> expressions.list(set.stream().map(keys::get).toList()))
                    .collect(Collectors.joining("), (", "GROUPING SETS ((", "))")));
        } else {
            rows.groupBy(keys.isEmpty() ? "()" : expressions.list(keys));
        }
    }

    Select window(Rel.Window step) {
        UnaryOperator<Expr> named = name(
                step.expressions(), step.calls().stream().map(WindowCall::call).toList());
        List<Folding> foldings = new ArrayList<>();
        Map<Fold, WindowCall> pending = new LinkedHashMap<>();
        for (WindowCall written : step.calls()) {
            WindowCall window = written.mapExpressions(named);
            Folding folding = Folding.of(window.call());
            foldings.add(folding);
            folding.folds().forEach(fold -> pending.put(fold, window));
        }
        while (!pending.isEmpty()) {
            rows.readable();
            Set<Expr> unknown = pending.keySet().stream().map(Fold::result).collect(Collectors.toSet());
            List<Fold> ready = pending.keySet().stream()
                    .filter(fold -> fold.arguments().stream().noneMatch(each -> each.contains(unknown::contains)))
                    .toList();
            ready.forEach(
                    fold -> scope.define(fold.result(), over(fold, Objects.requireNonNull(pending.remove(fold)))));
            rows.add(ready.stream().map(Fold::result).toList());
        }
        return finish(foldings, step.columns());
    }

    private String over(Fold fold, WindowCall window) {
        List<Ordering> order = expressions.order(window.orderBy());
        if (order.isEmpty() && fold.function().equals("ROW_NUMBER")) {
            order = rows.order();
        }
        // The window's own order is the one in which a fold sees the rows of its frame.
        Fold inFrame = order.isEmpty() || !fold.order().isEmpty() ? fold : fold.inAnyOrder();
        return fold(inFrame) + " OVER (" + partitionBy(window.partitionBy()) + Ordering.clause(order) + frame(window)
                + ")";
    }

    private String partitionBy(List<? extends Expr> keys) {
        return keys.isEmpty() ? "" : "PARTITION BY " + expressions.list(keys);
    }

    private String frame(WindowCall window) {
        WindowCall.Frame frame = window.frame();
        if (frame == null) {
            return "";
        }
        return (frame.rows() ? " ROWS" : " RANGE") + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end());
    }

    private String bound(WindowCall.Bound bound) {
        Expr offset = bound.offset();
        if (offset != null && offset.type() == ScalarType.BIGNUMERIC) {
            throw CoppiceException.notSupported("A RANGE frame with an offset over BIGNUMERIC");
        }
        return (offset == null ? "" : expressions.sql(offset) + " ")
                + bound.edge().name().replace('_', ' ');
    }

    private String fold(Fold fold) {
        boolean asTheyArrive = fold.ordered() && fold.order().isEmpty() && !fold.isDistinct();
        return fold.function()
                + (fold.isDistinct() ? "(DISTINCT " : "(")
                + expressions.list(fold.arguments())
                + Ordering.clause(asTheyArrive ? rows.order() : expressions.order(fold.order()))
                + (fold.mode() == Fold.Mode.IGNORE_NULLS ? " IGNORE NULLS)" : ")")
                + filter(fold);
    }

    private String filter(Fold fold) {
        return fold.isFiltered() ? " FILTER (WHERE " + expressions.conditions().test(fold.filter()) + ")" : "";
    }

    private Select finish(List<Folding> foldings, List<PlanColumn> columns) {
        if (!foldings.stream().allMatch(Folding::isPlain)) {
            rows.nest();
        }
        for (Folding folding : foldings) {
            scope.define(folding.call().column(), expressions.finish(folding.bound(), folding.template()));
        }
        return rows.compute(columns);
    }
}
