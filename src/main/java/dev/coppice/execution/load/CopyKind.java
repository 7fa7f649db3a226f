package dev.coppice.execution.load;

/** Says what kind of table a copy job makes. The names are the API's. */
public enum CopyKind {
    COPY,
    /** A copy of a snapshot. */
    RESTORE,
    CLONE,
    SNAPSHOT
}
