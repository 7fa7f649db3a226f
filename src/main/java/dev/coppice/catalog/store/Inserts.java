package dev.coppice.catalog.store;

/** A repository extends this to add rows that come with their ids, which its {@code save} would take for updates. */
public interface Inserts<T> {
    /** Fails if a row has the same id. */
    void insert(T row);

    /** Replaces any row with the same id. */
    void upsert(T row);
}
