package dev.coppice.format.json;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.format.detect.PlainValues;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.json.JsonLines.Line;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.CanonicalJson;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.SerializedString;

/** Reads one field of some JSON lines as a column's values. Threads may share it. */
final class JsonField {
    private final String path;
    private final Column column;
    private final ValueFormat form;
    private final SerializableString key;
    private final JsonField[] fields;
    private final boolean unseen;
    private final Map<String, Integer> places = new HashMap<>();

    /** The places of the fields that are not simply NULL where they have no value. */
    private final int[] neverNull;

    /** @param canonical for a JSON column's values, unless a bad one must be told as it would be by itself */
    record Source(
            JsonParser parser,
            Line line,
            boolean ignoreUnknown,
            @Nullable CanonicalJson canonical) {}

    /** @param unseen whether it is STRING only because detection met no value in it */
    JsonField(String path, Column column, ValueFormat form, List<JsonField> fields, boolean unseen) {
        this.path = path;
        this.column = column;
        this.form = form;
        this.key = new SerializedString(column.name());
        this.fields = fields.toArray(JsonField[]::new);
        this.neverNull = IntStream.range(0, fields.size())
                .filter(place -> fields.get(place).column.required()
                        || fields.get(place).column.type() instanceof ArrayType)
                .toArray();
        this.unseen = unseen;
        for (int place = 0; place < fields.size(); place++) {
            places.put(fields.get(place).column.name(), place);
            places.put(Names.fold(fields.get(place).column.name()), place);
        }
    }

    Column column() {
        return column;
    }

    /** Sets a row of its fields' vectors, from the object that the parser has just entered. */
    void readObject(Source source, VectorBuilder[] vectors, int row) {
        JsonParser parser = source.parser;
        // Most files give the fields in the same order on each line, and a key that is expected needs no looking up.
        for (int likely = 0; ; ) {
            boolean expected = false;
            if (likely < fields.length) {
                expected = parser.nextName(fields[likely].key);
            } else {
                parser.nextName();
            }
            if (parser.currentToken() != JsonToken.PROPERTY_NAME) {
                break;
            }
            String name = parser.currentName();
            parser.nextToken();
            int place = expected ? likely : placeOf(name, source);
            if (place < 0) {
                parser.skipChildren();
            } else if (vectors[place].has(row)) {
                throw fields[place].bad(source.line, "Multiple definitions of field.");
            } else {
                fields[place].read(source, vectors[place], row);
                likely = place + 1;
            }
        }
        for (int place : neverNull) {
            if (!vectors[place].has(row)) {
                fields[place].setAbsent(source.line, vectors[place], row);
            }
        }
    }

    /** -1 for a key that is to be left out. */
    private int placeOf(String name, Source source) {
        Integer place = places.get(name);
        place = place == null ? places.get(Names.fold(name)) : place;
        place = place == null ? places.get(Names.fold(ColumnNames.clean(name))) : place;
        if (place == null && !source.ignoreUnknown) {
            String unknown = Ascii.truncate(path.isEmpty() ? name : path + "." + name, 300, "...");
            throw new BadRow(
                    source.line.number(),
                    unknown,
                    "No such field: " + unknown + ". Set ignore_unknown_values to leave it out.");
        }
        return place == null ? -1 : place;
    }

    private void setAbsent(Line line, VectorBuilder vector, int row) {
        if (column.required()) {
            throw bad(line, "Missing required field.");
        }
        vector.setArray(row);
    }

    private void read(Source source, VectorBuilder vector, int row) {
        JsonParser parser = source.parser;
        // As in BigQuery, a JSON column is NULL only where its key is missing.
        if (parser.currentToken() == JsonToken.VALUE_NULL && column.type() != ScalarType.JSON) {
            return;
        }
        if (!(column.type() instanceof ArrayType)) {
            readItem(source, vector, row);
            return;
        }
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            throw bad(source.line, "Repeated field must be imported as a JSON array.");
        }
        VectorBuilder elements = vector.setArray(row);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            readItem(source, elements, vector.addElement(row));
        }
    }

    private void readItem(Source source, VectorBuilder vector, int row) {
        JsonToken token = source.parser.currentToken();
        if (form.type() == ScalarType.JSON) {
            readJson(source, vector, row);
            return;
        }
        if (token == JsonToken.START_ARRAY || token == JsonToken.VALUE_NULL) {
            throw bad(
                    source.line,
                    token == JsonToken.VALUE_NULL
                            ? "An array cannot have a null element."
                            : "Array specified for non-repeated field.");
        }
        if ((token == JsonToken.START_OBJECT) == (fields.length == 0)) {
            throw bad(
                    source.line,
                    fields.length == 0
                            ? "JSON object specified for non-record field."
                            : "Flat value specified for record field.");
        }
        if (fields.length > 0) {
            readObject(source, vector.setStruct(row), row);
        } else if (unseen || !readPlain(source.parser, vector, row)) {
            vector.set(row, readScalar(source.parser.getString(), source.line));
        }
    }

    private boolean readPlain(JsonParser parser, VectorBuilder vector, int row) {
        char[] text = parser.getStringCharacters();
        int from = parser.getStringOffset();
        return PlainValues.read(form, text, from, from + parser.getStringLength(), vector, row);
    }

    private Object readScalar(String text, Line line) {
        checkUnicode(text, line);
        Object value = unseen ? null : form.read(text);
        if (value == null) {
            throw bad(line, BadRow.unparsed(text, form));
        }
        return value;
    }

    private void checkUnicode(String text, Line line) {
        if (!isUnicode(text)) {
            throw bad(line, "The text has half of a surrogate pair, which is no character.");
        }
    }

    private static boolean isUnicode(String text) {
        try {
            return Utf8.encodedLength(text) >= 0;
        } catch (IllegalArgumentException unpaired) {
            return false;
        }
    }

    private void readJson(Source source, VectorBuilder vector, int row) {
        CanonicalJson canonical = source.canonical;
        String text;
        if (canonical == null) {
            text = readJson(source.parser, source.line);
        } else {
            canonical.read(source.parser);
            if (vector.setAscii(row, canonical.text(), 0, canonical.length())) {
                return;
            }
            text = new String(canonical.text(), 0, canonical.length());
        }
        checkUnicode(text, source.line);
        vector.set(row, text);
    }

    private String readJson(JsonParser parser, Line line) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren().finishToken();
        try {
            return JsonText.canonical(
                    line.text().substring(start, (int) parser.currentLocation().getCharOffset()));
        } catch (CoppiceException e) {
            throw bad(line, e.text());
        }
    }

    private BadRow bad(Line line, String problem) {
        return new BadRow(line.number(), path, problem);
    }
}
