package dev.coppice.console.grid;

import dev.coppice.console.Formats;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import org.jspecify.annotations.Nullable;

/**
 * Gives the text that the grid shows for one value, shortened if it is very long.
 *
 * @param absent whether the text is words that stand where there is no value, and so must not look like one
 */
public record Cell(String text, boolean absent) {
    static final Cell BLANK = new Cell("", false);
    static final int MAX_LENGTH = 10_000;

    public static Cell of(ScalarType type, @Nullable Object value) {
        return value == null
                ? standIn("null")
                : new Cell(Formats.shorten(ValueText.display(type, value), MAX_LENGTH), false);
    }

    static Cell standIn(String words) {
        return new Cell(words, true);
    }
}
