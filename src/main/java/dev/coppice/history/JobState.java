package dev.coppice.history;

/** Tells how far a job has got. A job that has failed is {@link #DONE} too. */
public enum JobState {
    PENDING,
    RUNNING,
    DONE
}
