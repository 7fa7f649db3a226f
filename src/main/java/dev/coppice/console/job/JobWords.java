package dev.coppice.console.job;

import dev.coppice.common.Names;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ResourceId;
import dev.coppice.console.Formats;
import dev.coppice.history.Effect;
import dev.coppice.history.Failure;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.history.RowCounts;
import dev.coppice.history.Transferred;

/** What the console says of a job. Templates have it as {@code words}. */
final class JobWords {

    public static String icon(JobRecord job) {
        if (job.state() != JobState.DONE) {
            return "clock";
        }
        return job.failure() == null ? "ok" : "alert";
    }

    public static String state(JobRecord job) {
        Failure failure = job.failure();
        if (failure != null) {
            return failure.reason() == Reason.STOPPED ? "cancelled" : "failed";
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

    /** What a job that has no rows to show did. */
    public static String effect(JobRecord job) {
        Report report = job.report();
        Effect effect = report.effect();
        Transferred moved = report.transferred();
        RowCounts counts = report.rowCounts();
        if (moved != null
                && (effect == null
                        || report.statementType().equals("EXPORT_DATA")
                        || job.submission().type() == JobType.EXTRACT)) {
            return "Exported " + Formats.count(moved.rows(), "row") + " to " + Formats.count(moved.files(), "file")
                    + ".";
        }
        if (effect == null) {
            return "This statement succeeded.";
        }
        String name =
                effect.target().toString().substring(effect.target().toString().lastIndexOf('.') + 1);
        if (moved != null) {
            return "Wrote " + Formats.count(moved.rows(), "row") + " to " + name + ".";
        }
        if (counts != null && effect.operation() == Effect.Operation.WRITE) {
            return "This statement " + changes(counts) + " " + name + ".";
        }
        if (job.result() != null) {
            return "The results are in " + name + ".";
        }
        String kind = kind(effect.target(), report.statementType());
        return "This statement "
                + switch (effect.operation()) {
                    case CREATE -> "created a new " + kind + " named " + name + ".";
                    case REPLACE -> "replaced the " + kind + " named " + name + ".";
                    case ALTER -> "altered the " + kind + " named " + name + ".";
                    case DROP -> "dropped the " + kind + " named " + name + ".";
                    case SKIP -> "left the " + kind + " named " + name + " as it was.";
                    case WRITE -> "wrote to the " + kind + " named " + name + ".";
                };
    }

    private static String changes(RowCounts counts) {
        String rows = Formats.count(counts.affected(), "row");
        if (counts.affected() > 0 && counts.affected() == counts.inserted()) {
            return "added " + rows + " to";
        }
        return counts.affected() > 0 && counts.affected() == counts.deleted()
                ? "removed " + rows + " from"
                : "modified " + rows + " in";
    }

    private static String kind(ResourceId target, String statementType) {
        String described = target.describe();
        return statementType.endsWith("_VIEW") ? "view" : Names.fold(described.substring(0, described.indexOf(' ')));
    }
}
