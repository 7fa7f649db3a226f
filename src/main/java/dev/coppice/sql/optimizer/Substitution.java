package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A substitution restates conditions on a node's columns as conditions on its input. */
public record Substitution(Map<PlanColumn, Expr> values) {
    /** Copying values without a limit would double a condition at each of a chain of projections. */
    private static final int MAX_ADDED_NODES = 100;

    public static Substitution of(List<Assignment> assignments) {
        Map<PlanColumn, Expr> values = new HashMap<>();
        assignments.forEach(assignment -> values.put(assignment.column(), assignment.value()));
        return new Substitution(values);
    }

    public static Substitution byPlace(List<PlanColumn> columns, List<PlanColumn> replacements) {
        return of(IntStream.range(0, columns.size())
                .mapToObj(i -> new Assignment(columns.get(i), replacements.get(i)))
                .toList());
    }

    /** Whether each value that the condition reads may be computed a second time, and is small enough to be. */
    public boolean allows(Expr condition) {
        return addedNodes(condition) <= MAX_ADDED_NODES
                && Traits.columnsOf(condition).stream()
                        .map(column -> values.getOrDefault(column, column))
                        .noneMatch(value -> Traits.hasSubquery(value) || Traits.isVolatile(value));
    }

    public Expr apply(Expr expression) {
        return expression.rewrite(node -> {
            if (node instanceof Expr.Subquery subquery) {
                return subquery.withPlan(apply(subquery.plan()));
            }
            return node instanceof PlanColumn column ? values.getOrDefault(column, column) : node;
        });
    }

    private Rel apply(Rel plan) {
        return plan.map(this::apply, this::apply);
    }

    private int addedNodes(Expr expression) {
        if (expression instanceof Expr.Subquery && readsComputedValue(expression)) {
            return MAX_ADDED_NODES + 1;
        }
        return expression instanceof PlanColumn column
                ? size(values.getOrDefault(column, column)) - 1
                : expression.children().stream().mapToInt(this::addedNodes).sum();
    }

    private boolean readsComputedValue(Expr subquery) {
        return Traits.columnsOf(subquery).stream()
                .anyMatch(column -> !(values.getOrDefault(column, column) instanceof PlanColumn));
    }

    private static int size(Expr expression) {
        return 1 + expression.children().stream().mapToInt(Substitution::size).sum();
    }
}
