package dev.coppice.metadata;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.TypeLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes and reads a schema as BigQuery's JSON array of fields, which the API and the console's "Edit as text" share.
 */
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
            if (column.rounding() != null) {
                field.put("roundingMode", column.rounding().name());
            }
            if (column.policyTag() != null) {
                column.policyTags().forEach(field.putObject("policyTags").putArray("names")::add);
            }
            TypeLimits limits = column.limits();
            if (limits != null && column.isDecimal()) {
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
        RequestFields.check("Field", field);
        String name = field.path("name").asString("");
        List<Column> fields = read(field.path("fields")).columns();

        String defaultValue = field.path("defaultValueExpression").asString("");
        Column column = FieldTypes.column(
                        name,
                        field.path("type").asString("STRING"),
                        field.path("mode").asString(""),
                        fields)
                .withDescription(field.path("description").asString(""))
                .withDefaultValue(defaultValue.isEmpty() ? null : defaultValue);
        Rounding rounding = Rounding.parse(field.path("roundingMode").asString(""));
        return column.withLimits(limits(field, column)).withRounding(rounding).withPolicyTag(policyTag(field, column));
    }

    /** Only an empty list of names asks for no tag, so that none is removed by being left out. */
    private static @Nullable String policyTag(JsonNode field, Column column) {
        JsonNode tags = field.path("policyTags");
        JsonNode names = tags.path("names");
        // A tag that was passed over would leave its column open.
        boolean unstated = tags.isMissingNode()
                || tags.isNull()
                || (tags.isObject() && tags.valueStream().allMatch(JsonNode::isNull));
        if (!unstated && !names.isArray()) {
            throw CoppiceException.invalid(
                    "The policyTags of field " + column.name() + " must be written as {\"names\": [\"TAG\"]}");
        }
        if (names.size() > 1) {
            throw CoppiceException.invalid("Field " + column.name() + " can have only one policy tag");
        }
        if (!names.isEmpty() && !column.fields().isEmpty()) {
            throw CoppiceException.invalid(
                    "Field " + column.name() + " is a RECORD, so only the fields inside it can have policy tags");
        }
        if (!names.isEmpty() && names.get(0).asString("").isBlank()) {
            throw CoppiceException.invalid("The policy tag of field " + column.name() + " has no name");
        }
        return names.isArray() ? names.path(0).asString("") : null;
    }

    private static @Nullable TypeLimits limits(JsonNode field, Column column) {
        String type = FieldTypes.name(column.type());
        int length = parameter(field, "maxLength", type.equals("STRING") || type.equals("BYTES"));
        int precision = parameter(field, "precision", type.endsWith("NUMERIC"));
        int scale = parameter(field, "scale", precision > 0);
        if (precision == 0) {
            return length == 0 ? null : new TypeLimits(length, 0);
        }
        TypeLimits limits = new TypeLimits(precision, scale);
        limits.faultAs(FieldTypes.scalar(type).orElseThrow()).ifPresent(fault -> {
            throw CoppiceException.invalid("Field " + column.name() + " has invalid parameters. " + fault);
        });
        return limits;
    }

    /** Zero where it is absent. */
    private static int parameter(JsonNode field, String name, boolean applies) {
        Long value = field.hasNonNull(name) ? Longs.tryParse(field.get(name).asString()) : Long.valueOf(0);
        if (value == null || value < 0 || (value > 0 && !applies)) {
            throw CoppiceException.invalid(
                    "Field " + field.path("name").asString("") + " cannot have " + name + " "
                            + field.get(name).asString()
                            + ". STRING and BYTES take a maxLength. NUMERIC and BIGNUMERIC take a precision, and with it a scale.");
        }
        return Ints.saturatedCast(value);
    }
}
