package dev.coppice.sql.editor;

/**
 * Offers one text that could be typed at the cursor, and says what kind of thing it is.
 *
 * @param text as it must be written, with any backticks that it needs
 * @param detail a column's type, and otherwise empty
 */
public record Suggestion(String text, Kind kind, String detail) {
    public enum Kind {
        COLUMN,
        ALIAS,
        /** Also a project or a dataset, on the way to a table. */
        TABLE,
        FUNCTION,
        KEYWORD
    }
}
