package dev.coppice.console.schema;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.type.ScalarType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads a schema's fields, as BigQuery's JSON, for the forms that show each as a row. */
public final class SchemaFields {
    /** A wider schema is edited as text, since so many controls would make the dialog slow. */
    public static final int MAX_ROWS = 500;

    public static final List<String> TYPES = Stream.concat(
                    Arrays.stream(ScalarType.values()).map(FieldTypes::name).sorted(), Stream.of("RECORD"))
            .toList();

    private SchemaFields() {}

    public static JsonNode parse(String json) {
        try {
            return JsonMapper.shared().readTree(json);
        } catch (JacksonException e) {
            String place =
                    e.getLocation() == null ? "" : " in line " + e.getLocation().getLineNr();
            throw CoppiceException.invalid("The schema is not valid JSON" + place + ": " + e.getOriginalMessage());
        }
    }

    /** Every field, in order, by its dotted name. */
    public static Map<String, ObjectNode> byPath(JsonNode fields) {
        Map<String, ObjectNode> byPath = new LinkedHashMap<>();
        for (JsonNode field : fields) {
            if (field instanceof ObjectNode object) {
                String name = field.path("name").asString("");
                byPath.put(name, object);
                byPath(field.path("fields")).forEach((path, inner) -> byPath.put(name + "." + path, inner));
            }
        }
        return byPath;
    }

    public static CoppiceException missingRecord(String record, String field) {
        return CoppiceException.invalid("The field " + field + " needs a RECORD named " + record + " above it.");
    }
}
