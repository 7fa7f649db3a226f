package dev.coppice.model;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A schema as BigQuery's JSON array of fields, which the API and the console's "Edit as text" share. */
public final class SchemaJson {

    private SchemaJson() {}

    public static ArrayNode write(List<Column> columns) {
        ArrayNode fields = JsonNodeFactory.instance.arrayNode();
        for (Column column : columns) {
            ObjectNode field = fields.addObject()
                    .put("name", column.name())
                    .put("type", FieldTypes.name(column.type()))
                    .put("mode", FieldTypes.mode(column));
            if (!column.fields().isEmpty()) {
                field.set("fields", write(column.fields()));
            }
            if (!column.description().isEmpty()) {
                field.put("description", column.description());
            }
            if (column.defaultValue() != null) {
                field.put("defaultValueExpression", column.defaultValue());
            }
            TypeLimits limits = column.limits();
            if (limits != null && FieldTypes.name(column.type()).endsWith("NUMERIC")) {
                field.put("precision", Integer.toString(limits.size())).put("scale", Integer.toString(limits.scale()));
            } else if (limits != null) {
                field.put("maxLength", Integer.toString(limits.size()));
            }
        }
        return fields;
    }

    public static Schema read(JsonNode fields) {
        if (!fields.isArray() && !fields.isMissingNode() && !fields.isNull()) {
            throw CoppiceException.invalid("A schema must be an array of fields");
        }
        return Schema.of(fields.valueStream().map(SchemaJson::column).toList());
    }

    private static Column column(JsonNode field) {
        String name = field.path("name").asString("");
        if (!field.path("collation").asString("").isEmpty()
                || !field.path("policyTags").path("names").isEmpty()
                || field.path("roundingMode").asString("").equals("ROUND_HALF_EVEN")) {
            throw CoppiceException.invalid(
                    "Field " + name + ": collation, policyTags and roundingMode are not supported");
        }
        List<Column> fields = read(field.path("fields")).columns();
        int size = field.path("maxLength").asInt(field.path("precision").asInt(0));
        String defaultValue = field.path("defaultValueExpression").asString("");
        return FieldTypes.column(
                        name,
                        field.path("type").asString("STRING"),
                        field.path("mode").asString(""),
                        fields)
                .withDescription(field.path("description").asString(""))
                .withDefaultValue(defaultValue.isEmpty() ? null : defaultValue)
                .withLimits(size > 0 ? new TypeLimits(size, field.path("scale").asInt(0)) : null);
    }
}
