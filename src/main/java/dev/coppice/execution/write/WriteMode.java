package dev.coppice.execution.write;

/** Says what a write does with the rows that its destination has already. The names are the API's. */
public enum WriteMode {
    /** Fail if there are any. */
    WRITE_EMPTY,
    WRITE_APPEND,
    /** Replace the rows and the schema. */
    WRITE_TRUNCATE,
    /** Replace the rows, and keep the schema. */
    WRITE_TRUNCATE_DATA
}
