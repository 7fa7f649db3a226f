package dev.coppice.history;

public enum JobType {
    QUERY,
    LOAD,
    COPY,
    EXTRACT
}
