package dev.coppice.engine.duckdb;

import dev.coppice.common.id.TableId;
import dev.coppice.engine.Execution.Profile;
import dev.coppice.engine.Execution.Step;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Retells DuckDB's profile of a query in our own words. */
final class Profiles {
    private static final String READ = "Read";
    private static final String UNION = "Union";
    private static final String WITH = "With";

    /** The first entry whose key is part of an operator's name gives the step's. */
    private static final List<Map.Entry<String, String>> NAMES = List.of(
            Map.entry("TABLE_SCAN", READ),
            Map.entry("CTE_SCAN", "Reuse"),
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
            Map.entry("UNION", UNION),
            Map.entry("RECURSIVE", "Recursion"),
            Map.entry("CTE", WITH));

    private static final String OTHER = "Compute";
    private static final int LONGEST_KEPT = 16 << 10;

    private Profiles() {}

    /** A long one is read at once, since the steps take far less room. */
    static Profile of(String json, ScannedTables tables) {
        if (json.length() <= LONGEST_KEPT) {
            return () -> read(json, tables);
        }
        Optional<Step> last = read(json, tables);
        return () -> last;
    }

    /** Empty for a plan that is hundreds of steps deep, which nobody could take in, or that the driver has cut short. */
    private static Optional<Step> read(String json, ScannedTables tables) {
        try {
            // What follows the operators is not read, since it may be cut short.
            return JsonMapper.shared()
                    .readerFor(JsonNode.class)
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .at("/operator")
                    .<JsonNode>readValue(json)
                    .valueStream()
                    .findFirst()
                    .map(last -> step(last, tables));
        } catch (JacksonException unreadable) {
            return Optional.empty();
        }
    }

    private static Step step(JsonNode operator, ScannedTables tables) {
        String type = operator.path("type").asString("");
        String name = NAMES.stream()
                .filter(entry -> type.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(OTHER);
        Duration time = Duration.ofNanos(Math.round(operator.path("timing").asDouble(0) * 1e9));
        List<Step> inputs = operator.path("children")
                .valueStream()
                .map(input -> step(input, tables))
                .toList();
        if (name.equals(OTHER) && inputs.size() == 1) {
            // Working out expressions changes no count of rows, so it is told as part of the step before.
            Step input = inputs.get(0);
            return new Step(
                    input.name(), input.tables(), input.rows(), input.time().plus(time), input.inputs());
        }
        JsonNode source = operator.path("extra_info");
        List<TableId> read = name.equals(READ)
                ? tables.reading(source.path(source.has("Table") ? "Table" : "Filename(s)")
                        .asString(""))
                : List.of();
        // Rows bypass these two operators, which so count none.
        long rows = switch (name) {
            case UNION -> inputs.stream().mapToLong(Step::rows).sum();
            case WITH -> inputs.get(inputs.size() - 1).rows();
            default -> operator.path("intermediate_rows").asLong(0);
        };
        return new Step(name, read, rows, time, inputs);
    }
}
