package dev.coppice.console.schema;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries a new table's schema while it is edited, and so perhaps not valid yet, as a row for each field or else as BigQuery's
 * JSON. There a field has one more property, {@code source}.
 *
 * @param text null while it is edited as rows
 */
public record SchemaForm(List<Row> rows, @Nullable String text) {
    private static final JsonMapper JSON = JsonMapper.shared();

    private static final String SOURCE = "source";

    /**
     * @param key tells the row from the others, whatever it is named
     * @param name dotted, for a field inside a record
     * @param source the dotted name of the file's column that it reads, or empty
     * @param others as JSON, what a row does not show, such as a default
     */
    public record Row(
            String key, String name, String source, String type, String mode, String description, String others) {

        static Row blank() {
            return new Row(newKey(), "", "", "STRING", "NULLABLE", "", "{}");
        }

        private static String newKey() {
            return UUID.randomUUID().toString();
        }

        private boolean holds(Row inner) {
            return inner.name.startsWith(name + ".") || (!source.isEmpty() && inner.source.startsWith(source + "."));
        }
    }

    public static SchemaForm blank() {
        return new SchemaForm(List.of(Row.blank()), null);
    }

    /** @param sources as {@link #sources()} gives them */
    public static SchemaForm of(Schema schema, Map<String, String> sources) {
        ArrayNode fields = SchemaJson.write(schema.columns());
        Map<String, ObjectNode> byPath = SchemaFields.byPath(fields);
        sources.forEach(
                (path, source) -> Optional.ofNullable(byPath.get(path)).ifPresent(field -> field.put(SOURCE, source)));
        return byPath.size() > SchemaFields.MAX_ROWS
                ? new SchemaForm(List.of(), fields.toPrettyString())
                : new SchemaForm(
                        byPath.entrySet().stream()
                                .map(field -> rowOf(field.getKey(), field.getValue()))
                                .toList(),
                        null);
    }

    /** Another schema, as rows or as text like this one. */
    public SchemaForm showing(Schema schema, Map<String, String> sources) {
        SchemaForm other = of(schema, sources);
        return text != null && other.text == null ? other.switched() : other;
    }

    private static Row rowOf(String path, ObjectNode field) {
        return new Row(
                Row.newKey(),
                path,
                field.path(SOURCE).asString(""),
                field.path("type").asString(),
                field.path("mode").asString(),
                field.path("description").asString(""),
                field.deepCopy()
                        .without(List.of("name", SOURCE, "type", "mode", "description", "fields"))
                        .toString());
    }

    public static SchemaForm read(MultiValueMap<String, String> values) {
        List<Row> rows = new ArrayList<>();
        for (int place = 0; place < values.getOrDefault("fieldName", List.of()).size(); place++) {
            int row = place;
            UnaryOperator<String> cell = name -> Iterables.get(values.getOrDefault("field" + name, List.of()), row, "");
            rows.add(new Row(
                    cell.apply("Key"),
                    cell.apply("Name").strip(),
                    cell.apply("Source"),
                    cell.apply("Type"),
                    cell.apply("Mode"),
                    cell.apply("Description"),
                    cell.apply("Others")));
        }
        return new SchemaForm(rows, values.getFirst("schemaText"));
    }

    /** The file's column that each field reads, both by their dotted names, where that is known. */
    public Map<String, String> sources() {
        return Map.copyOf(Maps.filterValues(
                Maps.transformValues(
                        SchemaFields.byPath(fields()),
                        field -> field.path(SOURCE).asString("")),
                source -> !source.isEmpty()));
    }

    /** For each field's name, something that outlasts a change of it. */
    public Map<String, String> keys() {
        Map<String, String> keys = new HashMap<>();
        rows.forEach(row -> keys.put(row.name, row.key));
        keys.putAll(sources());
        return keys;
    }

    public boolean hasSources() {
        return rows.stream().anyMatch(row -> !row.source.isEmpty());
    }

    public List<String> types() {
        return SchemaFields.TYPES;
    }

    SchemaForm adding() {
        return rows.size() >= SchemaFields.MAX_ROWS
                ? switched()
                : new SchemaForm(
                        Stream.concat(rows.stream(), Stream.of(Row.blank())).toList(), null);
    }

    /** A record's fields go with it. */
    SchemaForm removing(int index) {
        return new SchemaForm(
                IntStream.range(0, rows.size())
                        .filter(place -> place != index && !isInside(place, index))
                        .mapToObj(rows::get)
                        .toList(),
                null);
    }

    private boolean isInside(int place, int record) {
        return record >= 0 && place > record && rows.get(record).holds(rows.get(place));
    }

    /** As text if it is in rows, and the other way round. */
    SchemaForm switched() {
        return text == null ? new SchemaForm(List.of(), fields().toPrettyString()) : of(toSchema(), sources());
    }

    public Schema toSchema() {
        JsonNode fields = fields();
        fields.findParents(SOURCE).forEach(field -> ((ObjectNode) field).remove(SOURCE));
        return SchemaJson.read(fields);
    }

    public Optional<Schema> validSchema() {
        try {
            return Optional.of(toSchema());
        } catch (CoppiceException unfinished) {
            return Optional.empty();
        }
    }

    private JsonNode fields() {
        if (text != null) {
            return SchemaFields.parse(text);
        }
        ObjectNode root = JSON.createObjectNode();
        Map<String, ObjectNode> byPath = new HashMap<>(Map.of("", root));
        for (Row row : rows) {
            if (row.name.isEmpty()) {
                continue;
            }
            int dot = row.name.lastIndexOf('.');
            ObjectNode parent = byPath.get(row.name.substring(0, Math.max(0, dot)));
            if (parent == null) {
                throw SchemaFields.missingRecord(row.name.substring(0, dot), row.name);
            }
            ObjectNode field = parent.withArrayProperty("fields")
                    .addObject()
                    .put("name", row.name.substring(dot + 1))
                    .put("type", row.type)
                    .put("mode", row.mode);
            if (!row.description.isEmpty()) {
                field.put("description", row.description);
            }
            if (!row.source.isEmpty()) {
                field.put(SOURCE, row.source);
                // The fields of a record that was just renamed still have its old name before theirs.
                byPath.putIfAbsent(row.source, field);
            }
            SchemaFields.parse(row.others).properties().forEach(other -> field.set(other.getKey(), other.getValue()));
            byPath.put(row.name, field);
        }
        return root.withArrayProperty("fields");
    }
}
