package dev.coppice.sql.function.json;

import static dev.coppice.sql.function.json.JsonConverters.TREE;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.type.ArrayType;
import dev.coppice.type.JsonText;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** This family makes and changes JSON values. */
public final class JsonBuilders extends Family {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Parameter<JsonPath> PATH =
            STRING.as(text -> JsonPath.parse(text, JsonPath.Dialect.STANDARD).strict());

    /** Applies one path and the value at this index, under the call's one option. */
    private interface Edit {
        void apply(JsonDocument document, JsonPath path, Arguments row, int index, boolean option);
    }

    public JsonBuilders() {
        super("Making and changing JSON");
    }

    @Override
    protected void declare() {
        scalar(
                "JSON_ARRAY",
                takes(ANY.repeated())
                        .returns(JSON)
                        .sql(call -> call.arguments().isEmpty() ? "'[]'" : "$java")
                        .javaOverNulls(row -> JsonText.format(NODES.arrayNode()
                                .addAll(IntStream.range(0, row.size())
                                        .mapToObj(i -> tree(row, i))
                                        .toList()))));
        scalar(
                "JSON_OBJECT",
                takes(STRING.repeated(), ANY.repeated())
                        .returns(JSON)
                        .sql(call -> call.arguments().isEmpty() ? "'{}'" : "$java")
                        .javaOverNulls(JsonBuilders::objectOfPairs),
                takes(arrayOf(STRING), arrayOf(T)).returns(JSON).javaOverNulls(JsonBuilders::objectOfArrays));
        scalar(
                "JSON_FLATTEN",
                takes(TREE)
                        .returns(arrayOf(JSON))
                        .java(json -> flatten(json).map(JsonText::format).toList()));
        scalar(
                "JSON_SET",
                edits(
                        "create_if_missing",
                        (document, path, row, index, create) -> document.set(path, tree(row, index), create)));
        scalar(
                "JSON_ARRAY_APPEND",
                edits(
                        "append_each_element",
                        (document, path, row, index, each) -> document.append(path, additions(row, index, each))));
        scalar(
                "JSON_ARRAY_INSERT",
                edits(
                        "insert_each_element",
                        (document, path, row, index, each) -> document.insert(path, additions(row, index, each))));
        scalar("JSON_REMOVE", takes(JSON, PATH, PATH.repeated()).returns(JSON).javaOverNulls(JsonBuilders::remove));
        scalar(
                "JSON_STRIP_NULLS",
                takes(
                                JSON,
                                PATH.orElse("$").named("json_path"),
                                BOOL.option("include_arrays", true),
                                BOOL.option("remove_empty", false))
                        .returns(JSON)
                        .javaOverNulls(JsonBuilders::stripNulls));
    }

    private static JsonNode tree(Arguments row, int index) {
        return JsonEncoder.tree(row.type(index), row.value(index), false);
    }

    private static String objectOfPairs(Arguments row) {
        ObjectNode object = NODES.objectNode();
        for (int i = 0; i < row.size(); i += 2) {
            object.putIfAbsent(key(row.value(i)), tree(row, i + 1));
        }
        return JsonText.format(object);
    }

    private static String objectOfArrays(Arguments row) {
        if (row.hasNull()) {
            throw invalidObject("The " + (row.value(0) == null ? "keys" : "values") + " array cannot be NULL");
        }
        List<@Nullable Object> keys = row.get(0, arrayOf(STRING));
        JsonNode values = tree(row, 1);
        if (keys.size() != values.size()) {
            throw invalidObject("The number of keys and values must match");
        }
        ObjectNode object = NODES.objectNode();
        for (int i = 0; i < keys.size(); i++) {
            object.putIfAbsent(key(keys.get(i)), values.get(i));
        }
        return JsonText.format(object);
    }

    private static String key(@Nullable Object key) {
        if (key == null) {
            throw invalidObject("A key cannot be NULL");
        }
        return (String) key;
    }

    private static CoppiceException invalidObject(String cause) {
        return CoppiceException.invalidQuery("Invalid input to JSON_OBJECT: " + cause);
    }

    private static Stream<JsonNode> flatten(JsonNode json) {
        return json.isArray() ? json.valueStream().flatMap(JsonBuilders::flatten) : Stream.of(json);
    }

    /** A NULL path is skipped, and a NULL option leaves the value as it is. */
    private static Overload<?> edits(String option, Edit edit) {
        return takes(JSON, PATH, ANY, PATH.repeated(), ANY.repeated(), BOOL.option(option, true))
                .returns(JSON)
                .javaOverNulls(row -> {
                    int last = row.size() - 1;
                    if (row.value(0) == null || row.value(last) == null) {
                        return row.value(0);
                    }
                    JsonDocument document = new JsonDocument(row.get(0, TREE));
                    for (int i = 1; i < last; i += 2) {
                        if (row.value(i) != null) {
                            edit.apply(document, row.get(i, PATH), row, i + 1, row.get(last, BOOL));
                        }
                    }
                    return document.text();
                });
    }

    private static List<JsonNode> additions(Arguments row, int index, boolean eachElement) {
        JsonNode value = tree(row, index);
        return eachElement && row.type(index) instanceof ArrayType
                ? value.valueStream().toList()
                : List.of(value);
    }

    private static @Nullable String remove(Arguments row) {
        if (row.value(0) == null) {
            return null;
        }
        JsonDocument document = new JsonDocument(row.get(0, TREE));
        IntStream.range(1, row.size())
                .filter(i -> row.value(i) != null)
                .forEach(i -> document.remove(row.get(i, PATH)));
        return document.text();
    }

    private static @Nullable Object stripNulls(Arguments row) {
        if (row.hasNull()) {
            return row.value(0);
        }
        JsonDocument document = new JsonDocument(row.get(0, TREE));
        document.stripNulls(row.get(1, PATH), row.get(2, BOOL), row.get(3, BOOL));
        return document.text();
    }
}
