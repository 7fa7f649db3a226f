package dev.coppice.common;

/** Locates a character in SQL text by its line and column. Both numbers count from 1. */
public record Position(int line, int column) {

    @Override
    public String toString() {
        return "[" + line + ":" + column + "]";
    }
}
