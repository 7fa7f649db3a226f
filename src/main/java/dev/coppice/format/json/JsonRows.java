package dev.coppice.format.json;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.type.JsonText;
import dev.coppice.type.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads streamed rows. The rules are those of JSON lines, except that a JSON column's value comes as its text. */
public final class JsonRows {
    private final Schema schema;
    private final JsonFormat format;

    public JsonRows(Schema schema, boolean ignoreUnknownValues) {
        this.schema = schema;
        Schema undefaulted = Schema.of(schema.columns().stream()
                .map(column -> column.withRequired(column.required() && column.defaultValue() == null)
                        .withDefaultValue(null))
                .toList());
        ReadOptions options = ReadOptions.parse(Map.of("ignore_unknown_values", Boolean.toString(ignoreUnknownValues)));
        this.format = new JsonFormat(
                new ReadAttempt(new FileRequest(List.of(), options, undefaulted, false), new Progress(), true));
    }

    /**
     * Throws a {@code BadRow} if the object does not fit the schema.
     *
     * @param defaults the value for a column that has a default and is not mentioned, by the column's place
     */
    public List<@Nullable Object> parse(JsonNode object, IntFunction<@Nullable Object> defaults) {
        @Nullable
        Object[] values = format.parse(
                new JsonLines.Line(1, unquoted(object, schema.columns()).toString()));
        for (int place = 0; place < values.length; place++) {
            Column column = schema.columns().get(place);
            if (column.defaultValue() != null
                    && object.propertyNames().stream().noneMatch(column.name()::equalsIgnoreCase)) {
                values[place] = defaults.apply(place);
            }
        }
        return Values.list(values);
    }

    private static JsonNode unquoted(JsonNode object, List<Column> columns) {
        if (!object.isObject()
                || columns.stream().noneMatch(column -> column.type().sql().contains("JSON"))) {
            return object;
        }
        Schema known = new Schema(columns, 0);
        ObjectNode changed = JsonNodeFactory.instance.objectNode();
        object.forEachEntry((key, value) -> {
            Optional<Column> column = ColumnNames.find(known, key);
            if (column.isEmpty()) {
                changed.set(key, value);
            } else if (!value.isNull()) {
                changed.set(key, unquoted(value, column.get()));
            }
        });
        return changed;
    }

    private static JsonNode unquoted(JsonNode value, Column column) {
        if (value.isArray()) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(value.valueStream()
                            .map(element -> unquoted(element, column))
                            .toList());
        }
        if (!value.isString() || !FieldTypes.name(column.type()).equals("JSON")) {
            return unquoted(value, column.fields());
        }
        try {
            return JsonText.parse(value.stringValue());
        } catch (CoppiceException e) {
            throw new BadRow(1, column.name(), e.text());
        }
    }
}
