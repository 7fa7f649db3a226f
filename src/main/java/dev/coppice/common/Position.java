package dev.coppice.common;

/** Locates a character in SQL text by its line and column. Both numbers count from 1. */
public record Position(int line, int column) {
    public static final Position START = new Position(1, 1);

    /** The white space after which a text begins here. */
    public String padding() {
        return "\n".repeat(line - 1) + " ".repeat(column - 1);
    }

    @Override
    public String toString() {
        return "[" + line + ":" + column + "]";
    }
}
