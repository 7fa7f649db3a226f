package dev.coppice.sql.optimizer;

import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanBudget;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.PlanCopy;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    /** A shared plan, and the conditions that go into it: a set, unless one may guard another. */
    private record Narrowing(long id, Collection<Expr> conditions) {}

    private final Map<Narrowing, Rel.Shared> narrowed = new HashMap<>();
    private final Facts facts = new Facts();
    private final PlanBudget budget;

    FilterPushdown(PlanBudget budget) {
        this.budget = budget;
    }

    Facts facts() {
        return facts;
    }

    Rel push(Rel plan) {
        return push(plan, List.of());
    }

    /** The plan's rows that meet the conditions. */
    Rel push(Rel plan, List<Expr> conditions) {
        Rel node = plan.mapPlans(UnaryOperator.identity(), this::push);
        if (node instanceof Rel.Shared reader) {
            return pushShared(reader, conditions);
        }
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
            return JoinPushdown.push(join, conditions, this);
        }
        if (node instanceof Rel.Unnest unnest && ConstantUnnest.isJoin(unnest, conditions)) {
            return JoinPushdown.push(ConstantUnnest.asJoin(unnest), conditions, this);
        }
        if (node instanceof Rel.SetOperation operation) {
            return pushSetOperation(operation, conditions);
        }
        if (node instanceof Rel.Aggregate aggregate) {
            return through(node, splitAt(node, conditions), Substitution.of(aggregate.keys())::apply);
        }
        return through(node, splitAt(node, conditions), UnaryOperator.identity());
    }

    /** Readers go on sharing a plan if they send the same conditions into it, so that none reads or is billed more. */
    private Rel pushShared(Rel.Shared reader, List<Expr> conditions) {
        Substitution values = Substitution.of(reader.assignments());
        Set<PlanColumn> own = Set.copyOf(reader.columns());
        // Two copies of a column count as equal among facts, but not where they are NULL.
        Set<Expr> known = facts.of(reader).stream()
                .filter(fact -> Facts.equated(fact).isEmpty())
                .collect(Collectors.toSet());
        Split usable = Split.onSameRows(
                conditions.stream().filter(each -> !known.contains(each)).toList(),
                each -> !Traits.hasSubquery(each) && own.containsAll(Traits.columnsOf(each)));
        Split inner = splitAtShared(
                reader.plan(), usable.moving().stream().map(values::apply).toList());
        List<Expr> moving = inner.moving();
        Narrowing key =
                new Narrowing(reader.id(), moving.stream().allMatch(Traits::isHarmless) ? Set.copyOf(moving) : moving);
        Rel.Shared first = narrowed.get(key);
        if (first == null) {
            PlanCopy copy = new PlanCopy(budget);
            first = Rel.Shared.of(
                    push(copy.of(reader.plan()), moving.stream().map(copy::of).toList()));
            narrowed.put(key, first);
        }
        Substitution copied = Substitution.byPlace(reader.plan().columns(), first.columns());
        Rel rows = new Rel.Shared(
                first.id(),
                first.plan(),
                reader.assignments().stream()
                        .map(each -> new Assignment(each.column(), copied.apply(each.value())))
                        .toList());
        List<Expr> staying =
                inner.staying().stream().map(Facts.asRead(reader)::apply).toList();
        return usable.over(new Split(List.of(), staying).over(rows));
    }

    private static Split splitAtShared(Rel plan, List<Expr> conditions) {
        return plan instanceof Rel.Join || plan instanceof Rel.Project || plan instanceof Rel.Filter
                ? Split.onSameRows(conditions, any -> true)
                : splitAt(plan, conditions);
    }

    private static Split splitAt(Rel node, List<Expr> conditions) {
        if (node instanceof Rel.Aggregate aggregate) {
            Substitution keys = Substitution.of(aggregate.keys());
            Set<Expr> shared = keysOfEveryGroup(aggregate);
            return Split.of(conditions, each -> !shared.isEmpty() && isDecidedBy(each, shared) && keys.allows(each));
        }
        if (node instanceof Rel.SetOperation operation) {
            Set<Expr> columns = Set.copyOf(operation.columns());
            return operation.kind() == Rel.SetOperation.Kind.UNION_ALL
                    ? Split.onSameRows(conditions, each -> !Traits.hasSubquery(each))
                    : Split.of(conditions, each -> isDecidedBy(each, columns));
        }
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

    private Rel pushFilter(Rel.Filter filter, List<Expr> conditions) {
        List<Expr> own = Conditions.conjuncts(filter.condition());
        if (own.stream().anyMatch(Traits::isVolatile)) {
            Split outer = Split.of(conditions, any -> true);
            Split inner = Split.of(concat(own, outer.moving()), any -> true);
            return outer.over(inner.over(push(filter.input(), inner.moving())));
        }
        Split split = own.isEmpty() ? Split.onSameRows(conditions, any -> true) : Split.of(conditions, any -> true);
        return split.over(push(filter.input(), concat(own, split.moving())));
    }

    private Rel pushSetOperation(Rel.SetOperation operation, List<Expr> conditions) {
        Split split = splitAt(operation, conditions);
        return split.over(operation.map(
                operand -> push(
                        operand,
                        split.moving().stream()
                                .map(Substitution.byPlace(operation.columns(), operand.columns())::apply)
                                .toList()),
                UnaryOperator.identity()));
    }

    private Rel through(Rel node, Split split, UnaryOperator<Expr> restate) {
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

    /** The first conditions, then those of the second that are new. */
    static List<Expr> concat(List<Expr> first, List<Expr> second) {
        if (second.isEmpty()) {
            return first;
        }
        Set<Expr> seen = new HashSet<>(first);
        return Stream.concat(first.stream(), second.stream().filter(seen::add)).toList();
    }
}
