package dev.coppice.engine.render;

import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes what runs once for several readers: the plans that are shared, and the aggregations that a plan spells out
 * more than once. That also gives the readers the same float sums, which depend on the order of the rows.
 */
final class SharedSteps {
    /** What is quick to compare, so that few steps are written only to be told apart. */
    private record Outline(List<Type> types, int steps) {}

    private final IdentityHashMap<Rel, String> names = new IdentityHashMap<>();
    private final List<String> definitions = new ArrayList<>();
    private final Dialect syntax;

    SharedSteps(Dialect syntax) {
        this.syntax = syntax;
    }

    void define(Rel plan, Function<Rel, String> rendering) {
        Set<Long> defined = new HashSet<>();
        for (Rel step : plan.nodes()) {
            if (step instanceof Rel.Shared reader && defined.add(reader.id())) {
                definitions.add(nameOf(reader) + " AS " + syntax.materialized(rendering.apply(reader.plan())));
            }
        }
    }

    static String nameOf(Rel.Shared reader) {
        return "w" + reader.id();
    }

    /** @param rendering gives equal steps equal SQL */
    void find(Rel plan, Function<Rel, String> rendering) {
        Map<Outline, List<Rel>> aggregations = new LinkedHashMap<>();
        collect(plan, aggregations);
        aggregations.values().stream()
                .filter(alike -> alike.size() > 1)
                .map(alike -> alike.stream().filter(SharedSteps::standsAlone).toList())
                .forEach(alike -> repeated(alike, rendering).forEach(this::share));
    }

    /** Collects the very nodes, which {@link Rel#nodes} would copy, and counts the steps. */
    private static int collect(Rel step, Map<Outline, List<Rel>> aggregations) {
        int steps = 1
                + step.inputs().stream()
                        .mapToInt(input -> collect(input, aggregations))
                        .sum()
                + step.expressions().stream()
                        .mapToInt(expr -> collect(expr, aggregations))
                        .sum();
        if (step instanceof Rel.Aggregate aggregate && !aggregate.keys().isEmpty()) {
            Outline outline =
                    new Outline(step.columns().stream().map(PlanColumn::type).toList(), steps);
            aggregations.computeIfAbsent(outline, any -> new ArrayList<>()).add(step);
        }
        return steps;
    }

    private static int collect(Expr expr, Map<Outline, List<Rel>> aggregations) {
        return (expr instanceof Expr.Subquery subquery ? collect(subquery.plan(), aggregations) : 0)
                + expr.children().stream()
                        .mapToInt(child -> collect(child, aggregations))
                        .sum();
    }

    private static Map<String, List<Rel>> repeated(List<Rel> steps, Function<Rel, String> key) {
        Map<String, List<Rel>> groups =
                steps.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
        groups.values().removeIf(group -> group.size() < 2);
        return groups;
    }

    /** Whether its rows are the same wherever it stands. */
    private static boolean standsAlone(Rel step) {
        return !SubqueryForms.isCorrelated(step)
                && !SubqueryForms.isVolatile(step)
                && step.nodes().stream().noneMatch(Rel.Previous.class::isInstance);
    }

    private void share(String sql, List<Rel> steps) {
        String name = "s" + definitions.size();
        definitions.add(name + " AS " + syntax.materialized(sql));
        steps.forEach(step -> names.put(step, name));
    }

    Optional<String> nameOf(Rel step) {
        return Optional.ofNullable(names.get(step));
    }

    /** What goes before the statement. */
    String withClause() {
        return definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ";
    }
}
