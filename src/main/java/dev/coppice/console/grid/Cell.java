package dev.coppice.console.grid;

import dev.coppice.console.Formats;
import dev.coppice.model.Names;
import dev.coppice.model.ScalarType;
import dev.coppice.model.text.ValueText;
import org.jspecify.annotations.Nullable;

/** One value as the grid shows it. */
public record Cell(String text, Kind kind) {
    static final Cell BLANK = new Cell("", Kind.TEXT);
    private static final int MAX_LENGTH = 10_000;

    public enum Kind {
        TEXT,
        NUMBER,
        /** Words that stand where there is no value, which must not look like a value. */
        ABSENT
    }

    public static Cell of(ScalarType type, @Nullable Object value) {
        if (value == null) {
            return absent("null");
        }
        return new Cell(
                Formats.shorten(ValueText.display(type, value), MAX_LENGTH), type.isNumber() ? Kind.NUMBER : Kind.TEXT);
    }

    static Cell absent(String words) {
        return new Cell(words, Kind.ABSENT);
    }

    public String style() {
        return Names.fold(kind.name());
    }
}
