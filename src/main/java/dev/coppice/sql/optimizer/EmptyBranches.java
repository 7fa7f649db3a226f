package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.stream.IntStream;

/** Replaces the parts of a plan that can give no row, so that their tables are neither read nor billed. */
final class EmptyBranches {

    private EmptyBranches() {}

    static Rel drop(Rel plan) {
        return plan.rewrite(node -> {
            if (givesNoRows(node)) {
                return new Rel.Values(node.columns(), List.of());
            }
            return node instanceof Rel.SetOperation union ? withoutEmptyOperands(union) : node;
        });
    }

    private static boolean givesNoRows(Rel node) {
        if (node instanceof Scan scan) {
            return scan.filters().stream().anyMatch(EmptyBranches::neverHolds);
        }
        if (node instanceof Rel.Shared reader) {
            return isEmpty(reader.plan());
        }
        if (node instanceof Rel.Join join) {
            return switch (join.kind()) {
                case INNER -> isEmpty(join.left()) || isEmpty(join.right()) || neverHolds(join.condition());
                case LEFT -> isEmpty(join.left());
                case RIGHT -> isEmpty(join.right());
                case FULL -> isEmpty(join.left()) && isEmpty(join.right());
            };
        }
        if (node instanceof Rel.Aggregate aggregate) {
            return isEmpty(aggregate.input())
                    && !aggregate.keys().isEmpty()
                    && aggregate.groupingSets().isEmpty();
        }
        if ((node instanceof Rel.Filter filter && neverHolds(filter.condition()))
                || (node instanceof Rel.Limit limit && limit.count() == 0)) {
            return true;
        }
        List<Rel> inputs = node.inputs();
        return !inputs.isEmpty() && inputs.stream().allMatch(EmptyBranches::isEmpty);
    }

    private static Rel withoutEmptyOperands(Rel.SetOperation operation) {
        if (operation.kind() != Rel.SetOperation.Kind.UNION_ALL) {
            return operation;
        }
        List<Rel> operands = operation.operands().stream()
                .filter(operand -> !isEmpty(operand))
                .toList();
        if (operands.size() > 1) {
            return new Rel.SetOperation(operation.kind(), operands, operation.columns());
        }
        List<PlanColumn> values = operands.get(0).columns();
        return new Rel.Project(
                operands.get(0),
                IntStream.range(0, values.size())
                        .mapToObj(i -> new Assignment(operation.columns().get(i), values.get(i)))
                        .toList());
    }

    private static boolean neverHolds(Expr condition) {
        return condition instanceof Literal && !condition.equals(Literal.TRUE);
    }

    private static boolean isEmpty(Rel node) {
        return node instanceof Rel.Values values && values.rows().isEmpty();
    }
}
