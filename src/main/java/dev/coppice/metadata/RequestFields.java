package dev.coppice.metadata;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.coppice.common.CoppiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Holds requests to the table in {@code request-fields.txt}, so that nothing is accepted and then ignored. */
public final class RequestFields {
    private static final Pattern FIELD =
            Pattern.compile("(?<use>[~!]?)(?<name>[\\w$.]+)(?<shape>\\[]|\\{}|)(?::(?<type>\\S+)|=(?<values>\\S+))?");
    private static final Map<String, Map<String, Field>> TYPES = read();

    /** @param values those that are supported; empty for any */
    private record Field(String use, String shape, @Nullable String type, List<String> values) {}

    private RequestFields() {}

    public static Set<String> namesIn(String type) {
        return fieldsOf(type).keySet();
    }

    /**
     * Refuses what the type does not allow, at any depth. As on BigQuery a name may come in snake_case, as some do from
     * bq, and is then respelled in place.
     */
    public static void check(String type, JsonNode object) {
        checkObject(type, object, "");
    }

    public static void checkParameter(String method, String name, String value) {
        Field field = fieldsOf(method).get(name);
        if (value.isEmpty() || (field != null && isUnspecified(value))) {
            return;
        }
        if (field == null) {
            throw CoppiceException.invalid("Unknown query parameter: " + name);
        }
        if (field.use.equals("!")) {
            throw CoppiceException.invalid("The query parameter " + name + " is not supported");
        }
        checkValue(field, JsonNodeFactory.instance.stringNode(value), name);
    }

    /** Whether it is an enum's way to say nothing. */
    public static boolean isUnspecified(String value) {
        return value.endsWith("_UNSPECIFIED");
    }

    private static void checkObject(String type, JsonNode node, String path) {
        expect(node.isObject(), node, path, "an object");
        if (type.equals("*") || !(node instanceof ObjectNode object)) {
            return;
        }
        Map<String, Field> fields = fieldsOf(type);
        for (String given : List.copyOf(object.propertyNames())) {
            JsonNode value = object.get(given);
            String name =
                    fields.containsKey(given) ? given : CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, given);
            String place = path.isEmpty() ? given : path + "." + given;
            Field field = fields.get(name);
            if (field == null || (!name.equals(given) && !given.contains("_"))) {
                if (!value.isNull()) {
                    throw CoppiceException.invalid("Unknown field: " + place);
                }
                continue;
            }
            if (!name.equals(given)) {
                object.set(name, object.remove(given));
            }
            checkField(field, value, place);
        }
    }

    private static void checkField(Field field, JsonNode value, String path) {
        if (field.use.equals("!") && !isUnset(value)) {
            throw CoppiceException.invalid("The field " + path + " is not supported");
        }
        if (!field.use.isEmpty()) {
            return;
        }
        if (field.shape.isEmpty()) {
            checkValue(field, value, path);
        } else {
            boolean list = field.shape.equals("[]");
            expect(list ? value.isArray() : value.isObject(), value, path, list ? "a list" : "an object");
            value.forEach(item -> checkValue(field, item, path));
        }
    }

    private static void checkValue(Field field, JsonNode value, String path) {
        if (field.type != null) {
            checkObject(field.type, value, path);
            return;
        }
        expect(value.isValueNode(), value, path, "a single value");
        if (!field.values.isEmpty()
                && !isUnset(value)
                && field.values.stream().noneMatch(value.asString()::equalsIgnoreCase)) {
            throw CoppiceException.invalid("The value " + value.asString() + " of " + path + " is not supported. Use "
                    + String.join(" or ", field.values) + ".");
        }
    }

    private static void expect(boolean fits, JsonNode value, String path, String shape) {
        if (!fits && !value.isNull() && !value.isMissingNode() && !(value.isContainer() && value.isEmpty())) {
            throw CoppiceException.invalid(
                    "Invalid JSON payload received. " + (path.isEmpty() ? "It" : path) + " must be " + shape + ".");
        }
    }

    private static boolean isUnset(JsonNode value) {
        if (value.isContainer()) {
            return value.isObject() ? value.valueStream().allMatch(RequestFields::isUnset) : value.isEmpty();
        }
        return value.isString()
                ? value.asString().isEmpty() || isUnspecified(value.asString())
                : value.isNull() || (value.isBoolean() && !value.asBoolean());
    }

    private static Map<String, Field> fieldsOf(String type) {
        return Objects.requireNonNull(TYPES.get(type), type);
    }

    private static Map<String, Map<String, Field>> read() {
        String text;
        try {
            text = Resources.toString(
                    Resources.getResource(RequestFields.class, "/api/request-fields.txt"), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // An entry starts at the margin, with its type's name.
        Map<String, List<String>> entries = Splitter.onPattern("\\n(?=\\S)")
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(text.replaceAll("#.*", ""))
                .map(Splitter.onPattern("\\s+")::splitToList)
                .collect(Collectors.toMap(words -> words.get(0), words -> words.subList(1, words.size())));
        return Maps.toMap(entries.keySet(), type -> parse(type, entries));
    }

    private static Map<String, Field> parse(String type, Map<String, List<String>> entries) {
        Map<String, Field> fields = new LinkedHashMap<>();
        for (String word : Objects.requireNonNull(entries.get(type), type)) {
            Matcher field = FIELD.matcher(word);
            if (word.startsWith("...")) {
                fields.putAll(parse(word.substring(3), entries));
            } else if (field.matches()) {
                List<String> values =
                        Splitter.on('|').omitEmptyStrings().splitToList(Strings.nullToEmpty(field.group("values")));
                fields.put(
                        field.group("name"),
                        new Field(field.group("use"), field.group("shape"), field.group("type"), values));
            } else {
                throw new IllegalStateException("Not a field: " + word);
            }
        }
        return Collections.unmodifiableMap(fields);
    }
}
