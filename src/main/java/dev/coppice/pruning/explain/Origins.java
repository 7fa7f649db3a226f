package dev.coppice.pruning.explain;

import static java.util.Objects.requireNonNull;

import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Ties a plan's columns to the scans that they come from, where nothing but their names changed on the way. */
final class Origins {
    private final Map<PlanColumn, PlanColumn> stored = new HashMap<>();
    private final Map<PlanColumn, Scan> scans = new HashMap<>();

    /** A condition, restated over the one scan whose columns it reads. */
    record Traced(Scan scan, Expr condition) {}

    Origins(Rel plan) {
        for (Rel node : plan.nodes()) {
            if (node instanceof Scan scan) {
                scan.columns().forEach(column -> {
                    stored.put(column, column);
                    scans.put(column, scan);
                });
            } else if (node instanceof Rel.Project project) {
                project.assignments().stream()
                        .filter(each -> each.value() instanceof PlanColumn source && stored.containsKey(source))
                        .forEach(each ->
                                stored.put(each.column(), requireNonNull(stored.get((PlanColumn) each.value()))));
            }
        }
    }

    Optional<Traced> trace(Expr condition) {
        Set<Optional<Scan>> sources = new HashSet<>();
        Expr restated = condition.rewrite(node -> {
            if (!(node instanceof PlanColumn column)) {
                return node;
            }
            PlanColumn source = stored.getOrDefault(column, column);
            sources.add(Optional.ofNullable(scans.get(source)));
            return source;
        });
        return sources.size() == 1
                ? sources.iterator().next().map(scan -> new Traced(scan, restated))
                : Optional.empty();
    }

    /** What a node asks of every row, as WHERE and ON do. */
    static List<Expr> conditionsOf(Rel node) {
        if (node instanceof Rel.Filter filter) {
            return Conditions.conjuncts(filter.condition());
        }
        return node instanceof Rel.Join join ? Conditions.conjuncts(join.condition()) : List.of();
    }
}
