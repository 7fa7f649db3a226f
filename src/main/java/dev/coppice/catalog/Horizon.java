package dev.coppice.catalog;

/**
 * Gives a commit for the readers of tables, and one for the readers of their history. The two are apart so that a long
 * write does not keep the old files whose space it needs.
 */
record Horizon(long present, long past) {
    static final Horizon NEVER = new Horizon(Long.MAX_VALUE, Long.MAX_VALUE);

    boolean hasReached(Horizon other) {
        return present >= other.present && past >= other.past;
    }

    Horizon earlier(Horizon other) {
        return new Horizon(Math.min(present, other.present), Math.min(past, other.past));
    }
}
