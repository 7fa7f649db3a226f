package dev.coppice.common;

/** A place in SQL text. Both numbers count from 1. */
public record Position(int line, int column) {

    @Override
    public String toString() {
        return "[" + line + ":" + column + "]";
    }
}
