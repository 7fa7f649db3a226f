package dev.coppice.console.resource;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.console.Fields;
import dev.coppice.console.schema.SchemaFields;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.util.MultiValueMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries Edit schema's changes beside the schema that they were made to, both as BigQuery's JSON. A control that is
 * left as it was shown changes nothing.
 *
 * @param asText whether it is edited as JSON rather than as rows
 */
record EditSchemaForm(JsonNode original, JsonNode edited, boolean asText) {
    /** @param name dotted, for a field inside a record */
    record Row(String name, ObjectNode field) {
        public String get(String property) {
            return field.path(property).asString("");
        }
    }

    static EditSchemaForm of(Schema schema) {
        JsonNode fields = SchemaJson.write(schema.columns());
        return new EditSchemaForm(fields, fields, rows(fields).count() > SchemaFields.MAX_ROWS);
    }

    static EditSchemaForm read(MultiValueMap<String, String> values) {
        JsonNode original = parse(first(values, "original", "[]"));
        String text = values.getFirst("schemaText");
        if (text != null) {
            return new EditSchemaForm(original, parse(text), true);
        }
        ArrayNode edited = parse(first(values, "edited", "[]"));
        List<Row> rows = rows(edited).toList();
        for (int place = 0; place < rows.size(); place++) {
            for (String property : List.of("mode", "description")) {
                String shown = Fields.asShown(rows.get(place).get(property));
                String typed = Fields.asShown(first(values, property + place, shown));
                if (!typed.equals(shown)) {
                    rows.get(place).field.put(property, typed);
                }
            }
        }
        for (int place = 0; place < values.getOrDefault("newName", List.of()).size(); place++) {
            add(edited, values, place);
        }
        return new EditSchemaForm(original, edited, false);
    }

    private static void add(ArrayNode fields, MultiValueMap<String, String> values, int place) {
        String name = nth(values, "newName", place).strip();
        String description = Fields.asShown(nth(values, "newDescription", place));
        if (name.isEmpty() && description.isEmpty()) {
            return;
        }
        int dot = name.lastIndexOf('.');
        ArrayNode siblings = dot < 0 ? fields : fieldsOf(fields, name.substring(0, dot), name);
        ObjectNode field = siblings.addObject()
                .put("name", name.substring(dot + 1))
                .put("type", nth(values, "newType", place))
                .put("mode", nth(values, "newMode", place));
        if (!description.isEmpty()) {
            field.put("description", description);
        }
    }

    private static ArrayNode fieldsOf(JsonNode fields, String record, String added) {
        return rows(fields)
                .filter(row -> Names.fold(row.name).equals(Names.fold(record)))
                .findFirst()
                .orElseThrow(() -> SchemaFields.missingRecord(record, added))
                .field
                .withArrayProperty("fields");
    }

    /** As text if it is in rows, and the other way round. */
    EditSchemaForm switched() {
        if (!asText) {
            return new EditSchemaForm(original, edited, true);
        }
        EditSchemaForm valid = of(editedSchema());
        if (valid.asText) {
            throw CoppiceException.invalid(
                    "A schema of more than " + SchemaFields.MAX_ROWS + " fields is edited as text.");
        }
        return new EditSchemaForm(original, valid.edited, false);
    }

    Schema originalSchema() {
        return SchemaJson.read(original);
    }

    Schema editedSchema() {
        return SchemaJson.read(edited);
    }

    public String originalText() {
        return original.toString();
    }

    public String editedText() {
        return asText ? edited.toPrettyString() : edited.toString();
    }

    public List<Row> rows() {
        return rows(edited).toList();
    }

    public List<String> types() {
        return SchemaFields.TYPES;
    }

    private static Stream<Row> rows(JsonNode fields) {
        return SchemaFields.byPath(fields).entrySet().stream().map(field -> new Row(field.getKey(), field.getValue()));
    }

    private static String first(MultiValueMap<String, String> values, String name, String otherwise) {
        return Objects.requireNonNullElse(values.getFirst(name), otherwise);
    }

    private static String nth(MultiValueMap<String, String> values, String name, int place) {
        List<String> all = values.getOrDefault(name, List.of());
        return place < all.size() ? all.get(place) : "";
    }

    private static ArrayNode parse(String json) {
        if (SchemaFields.parse(json) instanceof ArrayNode fields) {
            return fields;
        }
        throw CoppiceException.invalid("A schema must be an array of fields");
    }
}
