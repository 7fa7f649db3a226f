package dev.coppice.engine.duckdb;

import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds the aggregations that a plan has more than once, as a CTE or a view that is read twice leaves them, so that
 * they run once. That also gives both readers the same float sums, which depend on the order of the rows.
 */
final class SharedSteps {
    private final IdentityHashMap<Rel, String> names = new IdentityHashMap<>();
    private final List<String> definitions = new ArrayList<>();

    /** @param rendering gives equal steps equal SQL */
    void find(Rel plan, Function<Rel, String> rendering) {
        List<Rel> aggregations = new ArrayList<>();
        collect(plan, aggregations);
        repeated(
                        aggregations,
                        step -> step.columns().stream().map(PlanColumn::type).toList())
                .values()
                .stream()
                .map(alike -> alike.stream().filter(SharedSteps::standsAlone).toList())
                .forEach(alike -> repeated(alike, rendering).forEach(this::share));
    }

    /** The very nodes, which {@link Rel#nodes} would copy. */
    private static void collect(Rel step, List<Rel> aggregations) {
        if (step instanceof Rel.Aggregate aggregate && !aggregate.keys().isEmpty()) {
            aggregations.add(step);
        }
        step.inputs().forEach(input -> collect(input, aggregations));
        step.expressions().forEach(expr -> collect(expr, aggregations));
    }

    private static void collect(Expr expr, List<Rel> aggregations) {
        if (expr instanceof Expr.Subquery subquery) {
            collect(subquery.plan(), aggregations);
        }
        expr.children().forEach(child -> collect(child, aggregations));
    }

    private static <K> Map<K, List<Rel>> repeated(List<Rel> steps, Function<Rel, K> key) {
        Map<K, List<Rel>> groups =
                steps.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
        groups.values().removeIf(group -> group.size() < 2);
        return groups;
    }

    /** Whether its rows are the same wherever it stands. */
    private static boolean standsAlone(Rel step) {
        return !SubquerySql.isCorrelated(step)
                && !SubquerySql.mentions(step, Functions::isVolatile)
                && step.nodes().stream().noneMatch(node -> node instanceof Rel.Sample || node instanceof Rel.Previous);
    }

    private void share(String sql, List<Rel> steps) {
        String name = "s" + definitions.size();
        definitions.add(name + " AS MATERIALIZED (" + sql + ")");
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
