package dev.coppice.format.csv;

import com.google.common.base.CharMatcher;
import dev.coppice.format.option.WriteOptions;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.ValueJson;
import dev.coppice.type.ValueText;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes rows as lines of CSV. NULL is an empty field, and empty text is a pair of quotes. */
public final class CsvLines {
    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    private final Schema schema;
    private final WriteOptions options;
    private final CharMatcher special;

    public CsvLines(Schema schema, WriteOptions options) {
        this.schema = schema;
        this.options = options;
        // A spreadsheet, or detection, may split at any of the usual delimiters.
        this.special = CharMatcher.anyOf("\"\r\n,;\t|" + options.delimiter()).precomputed();
    }

    public String header() {
        StringJoiner line = new StringJoiner(options.delimiter());
        schema.columns().stream().map(Column::name).forEach(name -> line.add(field(ScalarType.STRING, name)));
        return line.toString();
    }

    public String line(List<@Nullable Object> row) {
        StringJoiner line = new StringJoiner(options.delimiter());
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            line.add(value == null ? "" : field(schema.columns().get(i).type(), value));
        }
        return line.toString();
    }

    private String field(Type type, Object value) {
        String text = type instanceof ScalarType ? ValueText.display(type, value) : ValueJson.of(type, value);
        if (options.forSpreadsheet() && !(value instanceof Number) && beginsLikeFormula(text)) {
            text = "'" + text;
        }
        return needsQuotes(text) ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    private static boolean beginsLikeFormula(String text) {
        return text.chars().dropWhile(c -> c == ' ').limit(1).anyMatch(c -> FORMULA_STARTS.indexOf(c) >= 0);
    }

    /** Readers drop spaces around a bare field, and a byte order mark before the first. */
    private boolean needsQuotes(String text) {
        return text.isEmpty()
                || special.matchesAnyOf(text)
                || text.charAt(0) == '\uFEFF'
                || text.strip().length() < text.length();
    }
}
