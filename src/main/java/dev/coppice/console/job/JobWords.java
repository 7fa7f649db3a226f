package dev.coppice.console.job;

import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;
import dev.coppice.console.Formats;
import dev.coppice.history.Effect;
import dev.coppice.history.Failure;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Placement;
import org.jspecify.annotations.Nullable;

/** What the console says of a job. Templates have it as {@code words}. */
final class JobWords {

    public static String icon(JobRecord job) {
        if (job.state() != JobState.DONE) {
            return "clock";
        }
        if (isRolledBack(job)) {
            return "warning";
        }
        return job.failure() == null ? "ok" : "alert";
    }

    public static String state(JobRecord job) {
        Failure failure = job.failure();
        if (failure != null) {
            return failure.reason() == Reason.STOPPED ? "cancelled" : "failed";
        }
        if (isRolledBack(job)) {
            return "rolled back";
        }
        return job.state() == JobState.DONE
                ? "complete"
                : Names.fold(job.state().name());
    }

    public static String type(JobRecord job) {
        return switch (job.submission().type()) {
            case QUERY -> job.childJobs() > 0 ? "Script" : "Query";
            case LOAD -> "Load";
            case COPY -> "Copy";
            case EXTRACT -> "Export";
        };
    }

    public static String engine(Placement placement) {
        return placement.isSpark() ? "Spark" : "Embedded";
    }

    /** "Query complete (0.8 sec elapsed, 275.2 MB processed)". */
    public static String status(JobRecord job) {
        String status = type(job) + " " + state(job);
        if (job.state() != JobState.DONE || job.failure() != null) {
            return status;
        }
        String cost = job.report().cacheHit()
                ? "cached"
                : Formats.bytes(job.report().figures().bytesProcessed()) + " processed";
        return status + " (" + Formats.duration(job.elapsed()) + " elapsed"
                + (job.submission().type() == JobType.QUERY ? ", " + cost : "") + ")";
    }

    public static String effect(JobRecord job) {
        return EffectWords.of(job);
    }

    public static boolean isRolledBack(JobRecord job) {
        Effect effect = job.report().effect();
        return effect != null && effect.transaction() == Effect.TransactionState.ROLLED_BACK;
    }

    /** The table that it wrote or defined, or else the anonymous one that has its rows. */
    public static @Nullable TableId destination(JobRecord job) {
        Effect effect = job.report().effect();
        return effect != null && effect.target() instanceof TableId table ? table : job.result();
    }
}
