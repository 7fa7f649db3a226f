package dev.coppice.execution.read;

/** A stream is a session's blocks from one place up to another, so the session need remember none. */
public record BlockRange(int from, int to) {
    public int size() {
        return to - from;
    }
}
