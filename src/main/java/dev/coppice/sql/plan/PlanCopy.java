package dev.coppice.sql.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Copies a plan that reads no column from outside itself, under fresh columns. What it shares stays shared. */
public final class PlanCopy {
    private final Map<PlanColumn, PlanColumn> renamed = new HashMap<>();
    private final PlanBudget budget;

    public PlanCopy(PlanBudget budget) {
        this.budget = budget;
    }

    public Rel of(Rel plan) {
        budget.spend(1);
        return withOwnColumns(plan.map(this::of, this::of));
    }

    /** The same expression over the copy's columns. */
    public Expr of(Expr expression) {
        return expression.rewrite(node -> {
            budget.spend(1);
            if (node instanceof Expr.Subquery subquery) {
                return subquery.withPlan(of(subquery.plan()));
            }
            return node instanceof PlanColumn column ? of(column) : node;
        });
    }

    public PlanColumn of(PlanColumn column) {
        return renamed.computeIfAbsent(column, old -> PlanColumn.fresh(old.name(), old.type()));
    }

    private Rel withOwnColumns(Rel step) {
        if (step instanceof Scan scan) {
            budget.spendOnTable(scan.bindings().size());
            return new Scan(
                    scan.table(),
                    each(scan.bindings(), binding -> new Scan.Binding(of(binding.column()), binding.source())),
                    scan.filters());
        } else if (step instanceof Rel.Values values) {
            return new Rel.Values(each(values.columns(), this::of), values.rows());
        } else if (step instanceof Rel.Project project) {
            return new Rel.Project(project.input(), each(project.assignments(), this::of));
        } else if (step instanceof Rel.Shared shared) {
            budget.spend(shared.assignments().size());
            return new Rel.Shared(shared.id(), shared.plan(), each(shared.assignments(), this::of));
        } else if (step instanceof Rel.Unnest unnest) {
            PlanColumn offset = unnest.offset() == null ? null : of(unnest.offset());
            return new Rel.Unnest(
                    unnest.input(), unnest.array(), of(unnest.element()), offset, unnest.condition(), unnest.outer());
        } else if (step instanceof Rel.Aggregate aggregate) {
            return new Rel.Aggregate(
                    aggregate.input(),
                    each(aggregate.keys(), this::of),
                    aggregate.groupingSets(),
                    each(aggregate.calls(), this::of));
        } else if (step instanceof Rel.Window window) {
            return new Rel.Window(window.input(), each(window.calls(), this::of));
        } else if (step instanceof Rel.SetOperation operation) {
            return new Rel.SetOperation(operation.kind(), operation.operands(), each(operation.columns(), this::of));
        } else if (step instanceof Rel.Recursive recursive) {
            return new Rel.Recursive(
                    recursive.id(), recursive.base(), recursive.step(), each(recursive.columns(), this::of));
        } else if (step instanceof Rel.Previous previous) {
            return new Rel.Previous(previous.recursiveId(), each(previous.columns(), this::of));
        }
        return step;
    }

    private Assignment of(Assignment assignment) {
        return new Assignment(of(assignment.column()), assignment.value());
    }

    private AggregateCall of(AggregateCall call) {
        return call.into(of(call.column()));
    }

    private WindowCall of(WindowCall window) {
        return new WindowCall(of(window.call()), window.partitionBy(), window.orderBy(), window.frame());
    }

    private static <T> List<T> each(List<T> items, UnaryOperator<T> change) {
        return items.stream().map(change).toList();
    }
}
