package dev.coppice.console.schema;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries a schema while it is edited, and so perhaps not valid yet, as a row for each field or else as BigQuery's
 * JSON.
 *
 * @param text null while it is edited as rows
 */
public record SchemaForm(List<Row> rows, @Nullable String text) {
    public static final SchemaForm BLANK = new SchemaForm(List.of(Row.BLANK), null);

    /** A wider schema is edited as text, since so many controls would make the dialog slow. */
    private static final int MAX_ROWS = 500;

    private static final JsonMapper JSON = JsonMapper.shared();

    /**
     * @param name dotted, for a field inside a record
     * @param fixed whether the table has it already, so that its name and type must stay
     * @param others as JSON, what a row does not show, such as a default
     */
    public record Row(String name, String type, String mode, String description, boolean fixed, String others) {
        static final Row BLANK = new Row("", "STRING", "NULLABLE", "", false, "{}");
    }

    public static SchemaForm of(Schema schema) {
        return of(schema, false);
    }

    public static SchemaForm ofExisting(Schema schema) {
        return of(schema, true);
    }

    private static SchemaForm of(Schema schema, boolean fixed) {
        ArrayNode fields = SchemaJson.write(schema.columns());
        List<Row> rows = rowsOf(fields, "", fixed).toList();
        return rows.size() > MAX_ROWS ? new SchemaForm(List.of(), fields.toPrettyString()) : new SchemaForm(rows, null);
    }

    private static Stream<Row> rowsOf(JsonNode fields, String prefix, boolean fixed) {
        return fields.valueStream().flatMap(field -> {
            String name = prefix + field.path("name").asString();
            String others = ((ObjectNode) field)
                    .deepCopy()
                    .without(List.of("name", "type", "mode", "description", "fields"))
                    .toString();
            Row row = new Row(
                    name,
                    field.path("type").asString(),
                    field.path("mode").asString(),
                    field.path("description").asString(""),
                    fixed,
                    others);
            return Stream.concat(Stream.of(row), rowsOf(field.path("fields"), name + ".", fixed));
        });
    }

    public static SchemaForm read(MultiValueMap<String, String> values) {
        Function<String, Iterator<String>> column =
                name -> values.getOrDefault("field" + name, List.of()).iterator();
        List<Iterator<String>> columns = Stream.of("Name", "Type", "Mode", "Description", "Fixed", "Others")
                .map(column)
                .toList();
        List<Row> rows = new ArrayList<>();
        while (columns.stream().allMatch(Iterator::hasNext)) {
            List<String> cells = columns.stream().map(Iterator::next).toList();
            rows.add(new Row(
                    cells.get(0).strip(),
                    cells.get(1),
                    cells.get(2),
                    cells.get(3),
                    Boolean.parseBoolean(cells.get(4)),
                    cells.get(5)));
        }
        return new SchemaForm(rows, values.getFirst("schemaText"));
    }

    public List<String> types() {
        return Stream.concat(
                        Arrays.stream(ScalarType.values()).map(FieldTypes::name).sorted(), Stream.of("RECORD"))
                .toList();
    }

    SchemaForm adding() {
        return rows.size() >= MAX_ROWS
                ? switched()
                : new SchemaForm(
                        Stream.concat(rows.stream(), Stream.of(Row.BLANK)).toList(), null);
    }

    SchemaForm removing(int index) {
        return new SchemaForm(
                IntStream.range(0, rows.size())
                        .filter(place -> place != index)
                        .mapToObj(rows::get)
                        .toList(),
                null);
    }

    /** As text if it is in rows, and the other way round. */
    SchemaForm switched() {
        return text == null ? new SchemaForm(List.of(), fields().toPrettyString()) : of(toSchema());
    }

    public Schema toSchema() {
        return SchemaJson.read(fields());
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
            return parse(text);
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
                throw CoppiceException.invalid(
                        "The field " + row.name + " needs a RECORD named " + row.name.substring(0, dot) + " above it.");
            }
            ObjectNode field = parent.withArrayProperty("fields")
                    .addObject()
                    .put("name", row.name.substring(dot + 1))
                    .put("type", row.type)
                    .put("mode", row.mode);
            if (!row.description.isEmpty()) {
                field.put("description", row.description);
            }
            parse(row.others).properties().forEach(other -> field.set(other.getKey(), other.getValue()));
            byPath.put(row.name, field);
        }
        return root.withArrayProperty("fields");
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (JacksonException e) {
            String place =
                    e.getLocation() == null ? "" : " in line " + e.getLocation().getLineNr();
            throw CoppiceException.invalid("The schema is not valid JSON" + place + ": " + e.getOriginalMessage());
        }
    }
}
