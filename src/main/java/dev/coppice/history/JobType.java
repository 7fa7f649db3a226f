package dev.coppice.history;

/** Tells whether a job runs SQL, loads files, copies tables or extracts a table to a file. */
public enum JobType {
    QUERY,
    LOAD,
    COPY,
    EXTRACT
}
