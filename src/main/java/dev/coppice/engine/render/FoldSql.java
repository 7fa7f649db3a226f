package dev.coppice.engine.render;

import dev.coppice.common.CoppiceException;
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
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Writes one step of aggregate or analytic calls over some rows: first their folds, then their results. */
public abstract class FoldSql {

    protected final RenderScope scope;
    private final ExprSql expressions;
    private final SelectBuilder rows;

    protected FoldSql(ExprSql expressions, SelectBuilder rows) {
        this.scope = expressions.scope();
        this.expressions = expressions;
        this.rows = rows.readable();
    }

    /** @param call the one that the fold is a part of */
    protected abstract String ofGroup(Fold fold, AggregateCall call, Rel.Aggregate step);

    /** The fold to write in this one's place. It may add columns to the rows, since no fold has been written yet. */
    protected Fold prepared(Fold fold, AggregateCall call, Rel.Aggregate step) {
        return fold;
    }

    protected abstract String over(Fold fold, WindowCall window);

    /** What follows PARTITION BY. */
    protected abstract String partitionKeys(List<? extends Expr> keys);

    /** The constant before PRECEDING or FOLLOWING. */
    protected abstract String offset(Expr offset, WindowCall.Frame frame);

    /** An order of groups, by where the first row of each is in this order of rows. */
    protected abstract List<OrderKey> byFirstRow(List<OrderKey> order);

    protected abstract void groupBy(List<PlanColumn> keys, List<List<Integer>> sets);

    SelectBuilder aggregate(Rel.Aggregate step) {
        List<PlanColumn> keys = keys(step);
        List<Expr> operands = new ArrayList<>();
        step.calls().forEach(call -> call.mapExpressions(collectInto(operands)));
        operands.removeAll(Set.copyOf(keys));
        UnaryOperator<Expr> named = name(operands, step.calls());
        List<Folding> foldings = step.calls().stream()
                .map(call -> folding(call.mapExpressions(named)))
                .toList();
        List<PlanColumn> results = new ArrayList<>(keys);
        Map<Fold, AggregateCall> folds = new LinkedHashMap<>();
        for (Folding folding : foldings) {
            SortKey having = folding.call().having();
            Expr kept = having == null ? Expr.Literal.TRUE : isExtreme(having, keys, step);
            for (Fold fold : folding.folds()) {
                folds.put(prepared(having == null ? fold : fold.where(kept), folding.call(), step), folding.call());
            }
        }
        folds.forEach((fold, call) -> {
            scope.define(fold.result(), ofGroup(fold, call, step));
            results.add(fold.result());
        });
        // In a subquery each group keeps the place of its first row, as an array's distinct elements do on BigQuery.
        boolean keepsOrder =
                !keys.isEmpty() && scope.isInSubquery() && !rows.order().isEmpty();
        rows.orderBy(keepsOrder ? byFirstRow(rows.order()) : List.of());
        groupBy(keys, step.groupingSets());
        rows.compute(results);
        return finish(foldings, step.columns());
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
        // The select list must repeat what GROUP BY has, with any cast that widens it.
        keys.forEach(key -> scope.define(key, scope.sqlOf(key)));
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
                .filter(call -> folding(call).folds().size() > 1)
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
        // A NaN is both extremes, and equals neither. In the engines it is only the highest.
        String lowest = extreme.type() == ScalarType.FLOAT64 ? "- max(- " : "min(";
        String function = having.descending() ? "max(" : lowest;
        scope.define(extreme, function + "(" + expressions.sql(having.value()) + ")) OVER (" + partitionBy(keys) + ")");
        rows.add(List.of(extreme)).nest();
        return Operator.EQUAL.test(having.value(), extreme);
    }

    SelectBuilder window(Rel.Window step) {
        UnaryOperator<Expr> named = name(
                step.expressions(), step.calls().stream().map(WindowCall::call).toList());
        List<Folding> foldings = new ArrayList<>();
        Map<Fold, WindowCall> pending = new LinkedHashMap<>();
        for (WindowCall written : step.calls()) {
            WindowCall window = written.mapExpressions(named);
            Folding folding = folding(window.call());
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

    private Folding folding(AggregateCall call) {
        return Folding.of(call, expressions.syntax());
    }

    /** A window's own order, or for a ROW_NUMBER that has none, the one in which the rows arrive. */
    protected List<OrderKey> orderOf(Fold fold, WindowCall window) {
        List<OrderKey> order = expressions.order(window.orderBy());
        return order.isEmpty() && fold.function().equals("ROW_NUMBER") ? rows.order() : order;
    }

    /** The order in which a fold must see its rows. */
    protected List<OrderKey> orderOf(Fold fold) {
        boolean asTheyArrive = fold.ordered() && fold.order().isEmpty() && !fold.isDistinct();
        return asTheyArrive ? rows.order() : expressions.order(fold.order());
    }

    /** The window's own order is the one in which a fold sees the rows of its frame. */
    protected static Fold inFrame(Fold fold, List<OrderKey> order) {
        return order.isEmpty() || !fold.order().isEmpty() ? fold : fold.inAnyOrder();
    }

    protected String overClause(WindowCall window, List<OrderKey> order) {
        return " OVER (" + partitionBy(window.partitionBy()) + OrderKey.clause(order) + frame(window) + ")";
    }

    private String partitionBy(List<? extends Expr> keys) {
        return keys.isEmpty() ? "" : "PARTITION BY " + partitionKeys(keys);
    }

    protected String filter(Fold fold) {
        return fold.isFiltered() ? " FILTER (WHERE " + expressions.conditions().test(fold.filter()) + ")" : "";
    }

    private String frame(WindowCall window) {
        WindowCall.Frame frame = window.frame();
        if (frame == null) {
            return "";
        }
        return (frame.rows() ? " ROWS" : " RANGE") + " BETWEEN " + bound(frame.start(), frame) + " AND "
                + bound(frame.end(), frame);
    }

    private String bound(WindowCall.Bound bound, WindowCall.Frame frame) {
        Expr offset = bound.offset();
        if (offset != null && offset.type() == ScalarType.BIGNUMERIC) {
            throw CoppiceException.notSupported("A RANGE frame with an offset over BIGNUMERIC");
        }
        return (offset == null ? "" : offset(offset, frame) + " ")
                + bound.edge().name().replace('_', ' ');
    }

    private SelectBuilder finish(List<Folding> foldings, List<PlanColumn> columns) {
        if (!foldings.stream().allMatch(Folding::isPlain)) {
            rows.nest();
        }
        for (Folding folding : foldings) {
            scope.define(folding.call().column(), expressions.finish(folding.bound(), folding.template()));
        }
        return rows.compute(columns);
    }
}
