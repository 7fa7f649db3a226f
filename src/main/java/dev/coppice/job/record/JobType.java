package dev.coppice.job.record;

public enum JobType {
    QUERY,
    LOAD,
    COPY,
    EXTRACT
}
