package dev.coppice.history;

public enum JobState {
    PENDING,
    RUNNING,
    DONE
}
