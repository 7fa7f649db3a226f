package dev.coppice.sql.editor;

/**
 * Something that could be typed at the cursor.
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
