package dev.coppice.sql.optimizer;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.graph.Graph;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Conditions that hold for every row of a plan, and those that follow from them through equal columns. */
final class Facts {

    private final Map<Long, List<Expr>> ofSharedPlans = new HashMap<>();

    /** What holds for a shared plan's rows, in terms of this reader's columns alone. */
    List<Expr> of(Rel.Shared reader) {
        List<Expr> known = ofSharedPlans.get(reader.id());
        if (known == null) {
            List<Expr> all = new ArrayList<>();
            collect(reader.plan(), all);
            List<PlanColumn> columns = reader.plan().columns();
            known = Stream.concat(carriedOver(all, columns).stream(), equalities(all, columns).stream())
                    .distinct()
                    .toList();
            ofSharedPlans.put(reader.id(), known);
        }
        return known.stream().map(asRead(reader)::apply).toList();
    }

    /** Restates what is said of a shared plan's columns for a reader that has them all. */
    static Substitution asRead(Rel.Shared reader) {
        return Substitution.byPlace(reader.plan().columns(), reader.columns());
    }

    /**
     * Adds what the plan's filters say of its rows. A renamed column counts as equal to its source, and facts may name
     * columns that the plan has dropped.
     */
    void collect(Rel plan, List<Expr> facts) {
        if (plan instanceof Rel.Shared reader) {
            facts.addAll(of(reader));
        } else if (plan instanceof Rel.Filter filter) {
            facts.addAll(Conditions.conjuncts(filter.condition()));
            collect(filter.input(), facts);
        } else if (plan instanceof Rel.Project project) {
            addRenames(project.assignments(), facts);
            collect(project.input(), facts);
        } else if (plan instanceof Rel.Aggregate aggregate
                && aggregate.groupingSets().isEmpty()
                && !aggregate.keys().isEmpty()) {
            addRenames(aggregate.keys(), facts);
            collect(aggregate.input(), facts);
        } else if (plan instanceof Rel.Join join) {
            collect(join, facts);
        } else if (plan instanceof Rel.Sort
                || plan instanceof Rel.Limit
                || plan instanceof Rel.Window
                || plan instanceof Rel.Unnest) {
            collect(plan.inputs().get(0), facts);
        }
    }

    private void collect(Rel.Join join, List<Expr> facts) {
        if (join.kind() == Rel.Join.Kind.INNER) {
            facts.addAll(Conditions.conjuncts(join.condition()));
        }
        if (join.kind() == Rel.Join.Kind.INNER || join.kind() == Rel.Join.Kind.LEFT) {
            collect(join.left(), facts);
        }
        if (join.kind() == Rel.Join.Kind.INNER || join.kind() == Rel.Join.Kind.RIGHT) {
            collect(join.right(), facts);
        }
    }

    private static void addRenames(List<Assignment> assignments, List<Expr> facts) {
        for (Assignment assignment : assignments) {
            if (assignment.value() instanceof PlanColumn source && !source.equals(assignment.column())) {
                facts.add(Operator.EQUAL.test(assignment.column(), source));
            }
        }
    }

    /** Each harmless fact about one column, restated for each of the keys that holds the same value. */
    static List<Expr> carriedOver(List<Expr> facts, List<PlanColumn> keys) {
        Graph<PlanColumn> equal = equalColumns(facts, keys);
        Multimap<PlanColumn, Expr> byColumn = LinkedHashMultimap.create();
        for (Expr fact : facts) {
            Set<PlanColumn> columns = Traits.columnsOf(fact);
            if (columns.size() == 1 && equated(fact).isEmpty()) {
                Traits.harmlessCopy(fact).ifPresent(copy -> byColumn.put(Iterables.getOnlyElement(columns), copy));
            }
        }
        List<Expr> carried = new ArrayList<>();
        for (PlanColumn key : keys) {
            for (PlanColumn other : Graphs.reachableNodes(equal, key)) {
                byColumn.get(other).forEach(fact -> carried.add(new Substitution(Map.of(other, key)).apply(fact)));
            }
        }
        return carried;
    }

    /** Those that the facts imply among these columns. */
    private static List<Expr> equalities(List<Expr> facts, List<PlanColumn> columns) {
        Graph<PlanColumn> equal = equalColumns(facts, columns);
        Map<PlanColumn, PlanColumn> firstEqual = new HashMap<>();
        List<Expr> equalities = new ArrayList<>();
        for (PlanColumn column : columns) {
            PlanColumn first = firstEqual.get(column);
            if (first == null) {
                Graphs.reachableNodes(equal, column).forEach(other -> firstEqual.put(other, column));
            } else {
                equalities.add(Operator.EQUAL.test(first, column));
            }
        }
        return equalities;
    }

    private static Graph<PlanColumn> equalColumns(List<Expr> facts, List<PlanColumn> columns) {
        MutableGraph<PlanColumn> equal =
                GraphBuilder.undirected().allowsSelfLoops(true).build();
        columns.forEach(equal::addNode);
        facts.stream()
                .map(Facts::equated)
                .filter(pair -> !pair.isEmpty())
                .forEach(pair -> equal.putEdge(pair.get(0), pair.get(1)));
        return equal;
    }

    /** The two columns that the condition makes the same, or none. */
    static List<PlanColumn> equated(Expr condition) {
        return condition instanceof Expr.Call call
                        && call.is(Operator.EQUAL)
                        && call.argument(0) instanceof PlanColumn left
                        && call.argument(1) instanceof PlanColumn right
                        && Traits.equalMeansSame(left.type())
                ? List.of(left, right)
                : List.of();
    }
}
