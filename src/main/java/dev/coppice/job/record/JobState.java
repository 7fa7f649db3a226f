package dev.coppice.job.record;

public enum JobState {
    PENDING,
    RUNNING,
    DONE
}
