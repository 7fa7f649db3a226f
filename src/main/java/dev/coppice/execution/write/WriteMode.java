package dev.coppice.execution.write;

/** What to do with the rows that a destination has already. The names are the API's. */
public enum WriteMode {
    /** Fail if there are any. */
    WRITE_EMPTY,
    WRITE_APPEND,
    /** Replace the rows and the schema. */
    WRITE_TRUNCATE,
    /** Replace the rows, and keep the schema. */
    WRITE_TRUNCATE_DATA
}
