package dev.coppice.history;

/** Counts the rows that a DML statement inserted, updated and deleted. */
public record RowCounts(long inserted, long updated, long deleted) {

    public long affected() {
        return inserted + updated + deleted;
    }
}
