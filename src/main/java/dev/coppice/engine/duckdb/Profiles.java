package dev.coppice.engine.duckdb;

import dev.coppice.engine.Execution.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Retells DuckDB's profile of a query in our own words. */
final class Profiles {
    /** The first entry whose key is part of an operator's name gives the step's. */
    private static final List<Map.Entry<String, String>> NAMES = List.of(
            Map.entry("TABLE_SCAN", "Read"),
            Map.entry("SCAN", "Values"),
            Map.entry("EMPTY", "Values"),
            Map.entry("JOIN", "Join"),
            Map.entry("CROSS", "Join"),
            Map.entry("GROUP_BY", "Aggregate"),
            Map.entry("AGGREGATE", "Aggregate"),
            Map.entry("WINDOW", "Analytic"),
            Map.entry("ORDER_BY", "Sort"),
            Map.entry("TOP_N", "Sort"),
            Map.entry("LIMIT", "Limit"),
            Map.entry("FILTER", "Filter"),
            Map.entry("UNNEST", "Unnest"),
            Map.entry("UNION", "Union"),
            Map.entry("RECURSIVE", "Recursion"));

    private static final String OTHER = "Compute";

    private Profiles() {}

    /** Empty for a plan that is hundreds of steps deep, which nobody could take in. */
    static Optional<Step> read(String json) {
        try {
            return JsonMapper.shared()
                    .readTree(json)
                    .path("operator")
                    .valueStream()
                    .findFirst()
                    .map(Profiles::step);
        } catch (StreamConstraintsException tooDeep) {
            return Optional.empty();
        }
    }

    private static Step step(JsonNode operator) {
        String type = operator.path("type").asString("");
        String name = NAMES.stream()
                .filter(entry -> type.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(OTHER);
        Duration time = Duration.ofNanos(Math.round(operator.path("timing").asDouble(0) * 1e9));
        List<Step> inputs =
                operator.path("children").valueStream().map(Profiles::step).toList();
        if (name.equals(OTHER) && inputs.size() == 1) {
            // Working out expressions changes no count of rows, so it is told as part of the step before.
            Step input = inputs.get(0);
            return new Step(input.name(), input.rows(), input.time().plus(time), input.inputs());
        }
        return new Step(name, operator.path("intermediate_rows").asLong(0), time, inputs);
    }
}
