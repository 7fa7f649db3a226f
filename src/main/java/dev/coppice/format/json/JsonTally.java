package dev.coppice.format.json;

import dev.coppice.common.Names;
import dev.coppice.format.detect.FormatTally;
import dev.coppice.format.detect.Spellings;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.format.read.Conventions;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** What one field of some JSON lines has held. A field whose values fit no one type becomes JSON, which loses nothing. */
final class JsonTally {
    /** BigQuery's limit for structs within structs. */
    private static final int MAX_DEPTH = 15;

    /** An inner object with more keys than this is a dictionary rather than a record. */
    private static final int MAX_INNER_FIELDS = 1000;

    private enum Shape {
        SCALAR,
        OBJECT,
        SINGLE,
        ARRAY,
        IRREGULAR
    }

    private final String name;
    private final @Nullable Column known;
    private final int depth;

    /** How many have been detected, anywhere in the row. */
    private final AtomicInteger innerFields;

    private final ReadAttempt reading;
    private final FormatTally scalars;
    private final Set<Shape> shapes = EnumSet.noneOf(Shape.class);
    private final Map<String, JsonTally> fields = new LinkedHashMap<>();
    private final Map<String, JsonTally> byKey = new HashMap<>();
    private boolean mentioned;

    private JsonTally(
            String name,
            @Nullable Column known,
            List<Column> knownFields,
            int depth,
            AtomicInteger innerFields,
            ReadAttempt reading) {
        this.innerFields = innerFields;
        this.name = name;
        this.known = known;
        this.depth = depth;
        this.reading = reading;
        Spellings spellings = reading.options().spellings().withPlainNumbers();
        this.scalars =
                new FormatTally(known == null ? spellings.detectable() : spellings.declared(scalarIn(known.type())));
        knownFields.forEach(field -> fields.put(
                Names.fold(field.name()),
                new JsonTally(field.name(), field, field.fields(), depth + 1, innerFields, reading)));
    }

    static JsonTally ofRows(ReadAttempt reading) {
        return new JsonTally("", null, reading.request().schema().columns(), 0, new AtomicInteger(), reading);
    }

    private static ScalarType scalarIn(Type type) {
        if (type instanceof ArrayType array) {
            return scalarIn(array.element());
        }
        return type instanceof ScalarType scalar ? scalar : ScalarType.STRING;
    }

    /** Takes in the value at the parser. */
    void observe(JsonParser parser, long line) {
        mentioned = true;
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            shapes.add(Shape.ARRAY);
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                observeItem(parser, line);
            }
        } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
            shapes.add(Shape.SINGLE);
            observeItem(parser, line);
        }
    }

    private void observeItem(JsonParser parser, long line) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT
                && depth <= MAX_DEPTH
                && (known == null || !known.fields().isEmpty())) {
            shapes.add(Shape.OBJECT);
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                parser.nextToken();
                JsonTally field = byKey.containsKey(key) ? byKey.get(key) : field(key);
                if (field == null) {
                    parser.skipChildren();
                } else {
                    field.observe(parser, line);
                }
            }
        } else if (token.isStructStart() || token == JsonToken.VALUE_NULL) {
            shapes.add(Shape.IRREGULAR);
            parser.skipChildren();
        } else {
            shapes.add(Shape.SCALAR);
            scalars.observe(parser.getString(), line);
        }
    }

    private @Nullable JsonTally field(String key) {
        String cleaned = ColumnNames.clean(key);
        JsonTally field = fields.getOrDefault(Names.fold(key), fields.get(Names.fold(cleaned)));
        if (field == null && reading.request().detect()) {
            if (depth == 0 && fields.size() == Schema.MAX_COLUMNS) {
                throw ReadAttempt.failure("The rows have more than " + Schema.MAX_COLUMNS
                        + " different keys, which is more columns than a table can have.");
            }
            if (depth > 0
                    && (fields.size() >= MAX_INNER_FIELDS || innerFields.incrementAndGet() > Schema.MAX_COLUMNS)) {
                shapes.add(Shape.IRREGULAR);
                return null;
            }
            field = new JsonTally(cleaned, null, List.of(), depth + 1, innerFields, reading);
            fields.put(Names.fold(cleaned), field);
        }
        if (field != null) {
            byKey.put(key, field);
        }
        return field;
    }

    Stream<FormatTally> scalarTallies() {
        return Stream.concat(Stream.of(scalars), fields.values().stream().flatMap(JsonTally::scalarTallies));
    }

    List<JsonField> settleFields(String prefix, Conventions conventions) {
        return fields.values().stream()
                .filter(field -> !field.takesDefault())
                .map(field -> field.settle(prefix + field.name, conventions))
                .toList();
    }

    /** A column of the table that no row mentions is left out, so that it gets its default. */
    private boolean takesDefault() {
        return known != null
                && known.defaultValue() != null
                && !mentioned
                && !reading.options().ignoreUnknownValues();
    }

    private JsonField settle(String path, Conventions conventions) {
        if (known == null && isIrregular()) {
            ValueFormat json =
                    reading.options().spellings().declared(ScalarType.JSON).get(0);
            return new JsonField(path, Column.of(0, name, ScalarType.JSON), json, List.of(), false);
        }
        ValueFormat form = conventions.choose(path, scalars);
        List<JsonField> inner = settleFields(path + ".", conventions);
        Type item = inner.isEmpty() ? form.type() : StructType.of();
        Column column =
                known != null ? known : Column.of(0, name, shapes.contains(Shape.ARRAY) ? new ArrayType(item) : item);
        if (!inner.isEmpty()) {
            column = column.withFields(
                    Schema.of(inner.stream().map(JsonField::column).toList()).columns());
        }
        return new JsonField(
                path, column, form, inner, known == null && inner.isEmpty() && !shapes.contains(Shape.SCALAR));
    }

    private boolean isIrregular() {
        return shapes.contains(Shape.IRREGULAR)
                || shapes.containsAll(Set.of(Shape.SINGLE, Shape.ARRAY))
                || (shapes.contains(Shape.OBJECT) && (shapes.contains(Shape.SCALAR) || fields.isEmpty()));
    }
}
