package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.session.Parameters;
import dev.coppice.sql.function.UndeclaredParameters.Undeclared;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the {@code queryParameters} of a request, and describes those that a dry run found missing. */
final class QueryParameters {

    private QueryParameters() {}

    static Parameters read(JsonNode query) {
        Map<String, Literal> named = new HashMap<>();
        List<Literal> positional = new ArrayList<>();
        for (JsonNode parameter : query.path("queryParameters")) {
            String name = Wire.text(parameter, "name");
            Type type = type(parameter.path("parameterType"));
            Literal value = new Literal(type, value(type, parameter.path("parameterValue"), name));
            if (name.isEmpty()) {
                positional.add(value);
            } else if (named.put(name, value) != null) {
                throw CoppiceException.invalid("Duplicate query parameter '" + name + "'");
            }
        }
        if (!named.isEmpty() && !positional.isEmpty()) {
            throw CoppiceException.invalid("Query parameters must be all named or all positional");
        }
        return new Parameters(named, positional);
    }

    static ObjectNode describe(Undeclared parameter) {
        return withName(parameter.name()).set("parameterType", describe(parameter.type()));
    }

    private static ObjectNode describe(Type type) {
        if (type instanceof ArrayType array) {
            return Wire.object().put("type", "ARRAY").set("arrayType", describe(array.element()));
        }
        if (type instanceof StructType struct) {
            ObjectNode json = Wire.object().put("type", "STRUCT");
            ArrayNode fields = json.putArray("structTypes");
            struct.fields().forEach(field -> fields.add(withName(field.name()).set("type", describe(field.type()))));
            return json;
        }
        return Wire.object().put("type", type.sql());
    }

    private static ObjectNode withName(String name) {
        return name.isEmpty() ? Wire.object() : Wire.object().put("name", name);
    }

    private static Type type(JsonNode type) {
        String name = Wire.required(type, "type");
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "ARRAY" -> new ArrayType(type(type.path("arrayType")));
            case "STRUCT", "RECORD" ->
                new StructType(type.path("structTypes")
                        .valueStream()
                        .map(field -> new StructType.Field(Wire.text(field, "name"), type(field.path("type"))))
                        .toList());
            default ->
                FieldTypes.scalar(name).orElseThrow(() -> CoppiceException.notSupported("A parameter of type " + name));
        };
    }

    private static @Nullable Object value(Type type, JsonNode value, String name) {
        if (type instanceof ArrayType array) {
            // Clients leave out an empty list, so the wire cannot tell it from NULL, and BigQuery reads both as empty.
            return value.path("arrayValues")
                    .valueStream()
                    .map(element -> value(array.element(), element, name))
                    .toList();
        }
        if (type instanceof StructType struct) {
            return value.hasNonNull("structValues")
                    ? struct.fields().stream()
                            .map(field -> value(
                                    field.type(), value.get("structValues").path(field.name()), name))
                            .toList()
                    : null;
        }
        if (!value.hasNonNull("value")) {
            return null;
        }
        String text = value.get("value").asString();
        try {
            return type == ScalarType.BYTES
                    ? new Bytes(Base64.getDecoder().decode(text))
                    : ((ScalarType) type).parse(text);
        } catch (CoppiceException | IllegalArgumentException e) {
            throw CoppiceException.invalidQuery("Unparseable query parameter `" + name + "` in type `TYPE_" + type.sql()
                    + "`, " + e.getMessage() + " value: '" + text + "'");
        }
    }
}
