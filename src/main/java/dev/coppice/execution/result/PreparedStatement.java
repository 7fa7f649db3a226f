package dev.coppice.execution.result;

import java.util.function.Supplier;

/**
 * A prepared statement has been analyzed and checked by the code that a run and a dry run share. The job's mode then calls
 * one of its two methods, once.
 */
public final class PreparedStatement {
    private final Supplier<Outcome> estimate;
    private final Supplier<Outcome> run;

    public PreparedStatement(Supplier<Outcome> estimate, Supplier<Outcome> run) {
        this.estimate = estimate;
        this.run = run;
    }

    /** For a statement that only commits, where the session's committer makes all the difference. */
    public static PreparedStatement of(Supplier<Outcome> either) {
        return new PreparedStatement(either, either);
    }

    /** What a run would give and cost. It reads no rows. */
    public Outcome estimate() {
        return estimate.get();
    }

    public Outcome run() {
        return run.get();
    }
}
