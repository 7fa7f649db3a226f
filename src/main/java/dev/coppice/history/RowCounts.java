package dev.coppice.history;

/** What a DML statement did. */
public record RowCounts(long inserted, long updated, long deleted) {

    public long affected() {
        return inserted + updated + deleted;
    }
}
