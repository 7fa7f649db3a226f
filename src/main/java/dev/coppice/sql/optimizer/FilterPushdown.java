package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves conditions down to the scans. A harmless one goes wherever that keeps the answer. One that can fail goes only
 * where it sees the same rows, together with all its fellows. A volatile one stays where it is.
 */
final class FilterPushdown {

    private FilterPushdown() {}

    static Rel push(Rel plan) {
        return push(plan, List.of());
    }

    /** The plan's rows that meet the conditions. */
    static Rel push(Rel plan, List<Expr> conditions) {
        Rel node = plan.map(UnaryOperator.identity(), FilterPushdown::pushInSubqueries);
        if (node instanceof Rel.Filter filter) {
            return pushFilter(filter, conditions);
        }
        if (node instanceof Scan scan) {
            Split split = scan.filters().isEmpty()
                    ? Split.onSameRows(conditions, any -> true)
                    : Split.of(conditions, any -> true);
            return split.over(new Scan(scan.table(), scan.bindings(), concat(scan.filters(), split.moving())));
        }
        if (node instanceof Rel.Project project) {
            Substitution values = Substitution.of(project.assignments());
            return through(node, Split.onSameRows(conditions, values::allows), values::apply);
        }
        if (node instanceof Rel.Join join) {
            return JoinPushdown.push(join, conditions);
        }
        if (node instanceof Rel.SetOperation operation) {
            return pushSetOperation(operation, conditions);
        }
        if (node instanceof Rel.Aggregate aggregate) {
            Substitution keys = Substitution.of(aggregate.keys());
            Set<Expr> shared = keysOfEveryGroup(aggregate);
            Split split =
                    Split.of(conditions, each -> !shared.isEmpty() && isDecidedBy(each, shared) && keys.allows(each));
            return through(node, split, keys::apply);
        }
        return through(node, splitAt(node, conditions), UnaryOperator.identity());
    }

    /** For the nodes that pass their input's columns on as they are. */
    private static Split splitAt(Rel node, List<Expr> conditions) {
        if (node instanceof Rel.Sort) {
            return Split.onSameRows(conditions, any -> true);
        }
        if (node instanceof Rel.Window window) {
            return Split.of(
                    conditions,
                    each -> window.calls().stream()
                            .allMatch(call -> isDecidedBy(each, Set.copyOf(call.partitionBy()))));
        }
        if (node instanceof Rel.Unnest unnest) {
            return Split.of(
                    conditions,
                    each -> !each.contains(part -> part.equals(unnest.element()) || part.equals(unnest.offset())));
        }
        return Split.of(conditions, any -> node instanceof Rel.Sample);
    }

    private static Rel pushFilter(Rel.Filter filter, List<Expr> conditions) {
        List<Expr> own = Conditions.conjuncts(filter.condition());
        if (own.stream().anyMatch(Traits::isVolatile)) {
            Split outer = Split.of(conditions, any -> true);
            Split inner = Split.of(concat(own, outer.moving()), any -> true);
            return outer.over(inner.over(push(filter.input(), inner.moving())));
        }
        Split split = own.isEmpty() ? Split.onSameRows(conditions, any -> true) : Split.of(conditions, any -> true);
        return split.over(push(filter.input(), concat(own, split.moving())));
    }

    private static Rel pushSetOperation(Rel.SetOperation operation, List<Expr> conditions) {
        Set<Expr> columns = Set.copyOf(operation.columns());
        Split split = operation.kind() == Rel.SetOperation.Kind.UNION_ALL
                ? Split.onSameRows(conditions, each -> !Traits.hasSubquery(each))
                : Split.of(conditions, each -> isDecidedBy(each, columns));
        return split.over(operation.map(
                operand -> push(
                        operand,
                        split.moving().stream()
                                .map(Substitution.byPlace(operation.columns(), operand.columns())::apply)
                                .toList()),
                UnaryOperator.identity()));
    }

    private static Rel through(Rel node, Split split, UnaryOperator<Expr> restate) {
        List<Expr> moving = split.moving().stream()
                .flatMap(condition -> Conditions.conjuncts(restate.apply(condition)).stream())
                .toList();
        return split.over(node.map(input -> push(input, moving), UnaryOperator.identity()));
    }

    private static Set<Expr> keysOfEveryGroup(Rel.Aggregate aggregate) {
        return IntStream.range(0, aggregate.keys().size())
                .filter(key -> aggregate.groupingSets().stream().allMatch(set -> set.contains(key)))
                .mapToObj(key -> aggregate.keys().get(key).column())
                .collect(Collectors.toSet());
    }

    /** Whether rows whose keys are equal all give the expression the same value. */
    private static boolean isDecidedBy(Expr expression, Set<Expr> keys) {
        if (keys.contains(expression) && Traits.equalMeansSame(expression.type())) {
            return true;
        }
        return !(expression instanceof PlanColumn)
                && expression.children().stream().allMatch(child -> isDecidedBy(child, keys));
    }

    private static Expr pushInSubqueries(Expr expression) {
        return expression.rewrite(
                node -> node instanceof Expr.Subquery subquery ? subquery.withPlan(push(subquery.plan())) : node);
    }

    /** The first conditions, then those of the second that are new. */
    static List<Expr> concat(List<Expr> first, List<Expr> second) {
        if (second.isEmpty()) {
            return first;
        }
        Set<Expr> seen = new HashSet<>(first);
        return Stream.concat(first.stream(), second.stream().filter(seen::add)).toList();
    }
}
