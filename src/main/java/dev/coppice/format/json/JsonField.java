package dev.coppice.format.json;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.format.json.JsonLines.Line;
import dev.coppice.format.read.BadRow;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads one field of some JSON lines as a column's values. Threads may share it. */
final class JsonField {
    private final String path;
    private final Column column;
    private final ValueFormat form;
    private final List<JsonField> fields;
    private final boolean unseen;
    private final Map<String, Integer> places = new HashMap<>();

    /** @param unseen whether it is STRING only because detection met no value in it */
    JsonField(String path, Column column, ValueFormat form, List<JsonField> fields, boolean unseen) {
        this.path = path;
        this.column = column;
        this.form = form;
        this.fields = fields;
        this.unseen = unseen;
        for (int place = 0; place < fields.size(); place++) {
            places.put(fields.get(place).column.name(), place);
            places.put(Names.fold(fields.get(place).column.name()), place);
        }
    }

    Column column() {
        return column;
    }

    /** The values of its fields, from the object that the parser has just entered. */
    @Nullable
    Object[] readObject(JsonParser parser, Line line, boolean ignoreUnknown) {
        @Nullable Object[] values = new Object[fields.size()];
        int likely = 0;
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            parser.nextToken();
            Integer place = placeOf(key, likely);
            if (place == null && !ignoreUnknown) {
                String unknown = Ascii.truncate(path.isEmpty() ? key : path + "." + key, 300, "...");
                throw new BadRow(
                        line.number(),
                        unknown,
                        "No such field: " + unknown + ". Set ignore_unknown_values to leave it out.");
            }
            if (place == null) {
                parser.skipChildren();
            } else if (values[place] != null) {
                throw fields.get(place).bad(line, "Multiple definitions of field.");
            } else {
                values[place] = fields.get(place).read(parser, line, ignoreUnknown);
                likely = place + 1;
            }
        }
        for (int place = 0; place < values.length; place++) {
            if (values[place] == null) {
                values[place] = fields.get(place).absent(line);
            }
        }
        return values;
    }

    /** Most files give the fields in the same order on each line. */
    private @Nullable Integer placeOf(String key, int likely) {
        if (likely < fields.size() && fields.get(likely).column.name().equals(key)) {
            return likely;
        }
        Integer place = places.get(key);
        place = place == null ? places.get(Names.fold(key)) : place;
        return place == null ? places.get(Names.fold(ColumnNames.clean(key))) : place;
    }

    private @Nullable Object absent(Line line) {
        if (column.required()) {
            throw bad(line, "Missing required field.");
        }
        return column.type() instanceof ArrayType ? List.of() : null;
    }

    private @Nullable Object read(JsonParser parser, Line line, boolean ignoreUnknown) {
        // As in BigQuery, a JSON column is NULL only where its key is missing.
        if (parser.currentToken() == JsonToken.VALUE_NULL && column.type() != ScalarType.JSON) {
            return null;
        }
        if (!(column.type() instanceof ArrayType)) {
            return readItem(parser, line, ignoreUnknown);
        }
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            throw bad(line, "Repeated field must be imported as a JSON array.");
        }
        List<Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            elements.add(readItem(parser, line, ignoreUnknown));
        }
        return Collections.unmodifiableList(elements);
    }

    private Object readItem(JsonParser parser, Line line, boolean ignoreUnknown) {
        JsonToken token = parser.currentToken();
        if (form.type() == ScalarType.JSON) {
            return readJson(parser, line);
        }
        if (token == JsonToken.START_ARRAY || token == JsonToken.VALUE_NULL) {
            throw bad(
                    line,
                    token == JsonToken.VALUE_NULL
                            ? "An array cannot have a null element."
                            : "Array specified for non-repeated field.");
        }
        if ((token == JsonToken.START_OBJECT) == fields.isEmpty()) {
            throw bad(
                    line,
                    fields.isEmpty()
                            ? "JSON object specified for non-record field."
                            : "Flat value specified for record field.");
        }
        if (!fields.isEmpty()) {
            return Values.list(readObject(parser, line, ignoreUnknown));
        }
        if (!isUnicode(parser.getString())) {
            throw bad(line, "The text has half of a surrogate pair, which is no character.");
        }
        Object value = unseen ? null : form.read(parser.getString());
        if (value == null) {
            throw bad(line, BadRow.unparsed(parser.getString(), form));
        }
        return value;
    }

    private static boolean isUnicode(String text) {
        try {
            return Utf8.encodedLength(text) >= 0;
        } catch (IllegalArgumentException unpaired) {
            return false;
        }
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
