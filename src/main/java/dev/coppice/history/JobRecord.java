package dev.coppice.history;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.User;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records a job for history: what was asked, when it ran, and how it ended.
 *
 * @param result the table that has its rows: its destination, or an anonymous one that lasts for a day at most
 * @param childJobs how many statements a script has run
 * @param transactionId the multi-statement transaction that it was part of
 */
public record JobRecord(
        Submission submission,
        Instant created,
        @Nullable Instant started,
        @Nullable Instant ended,
        Report report,
        @Nullable TableId result,
        int childJobs,
        @Nullable Failure failure,
        @Nullable String transactionId) {

    public static JobRecord pending(Submission submission, Instant now) {
        return new JobRecord(submission, now, null, null, Report.NONE, null, 0, null, null);
    }

    public JobId id() {
        return submission.id();
    }

    public JobState state() {
        if (ended != null) {
            return JobState.DONE;
        }
        return started == null ? JobState.PENDING : JobState.RUNNING;
    }

    /** The table that it wrote or defined, or else the one that has its rows. */
    public @Nullable TableId destination() {
        Effect effect = report.effect();
        return effect != null && effect.target() instanceof TableId target ? target : result;
    }

    /** From its start to its end, or zero until it has both. */
    public Duration elapsed() {
        return started == null || ended == null ? Duration.ZERO : Duration.between(started, ended);
    }

    /** As this user may see it. An error can quote a row's value, and a script can build a statement from one. */
    public JobRecord seenBy(User user) {
        if (user.admin() || submission.isBy(user)) {
            return this;
        }
        Failure hidden = failure == null
                ? null
                : new Failure(failure.reason(), "Only the job's owner can see why it failed.", null);
        Submission shown = submission.parentId() == null
                ? submission
                : submission.withText("-- A statement of the script " + submission.parentId());
        return new JobRecord(
                shown, created, started, ended, report.withNotes(List.of()), result, childJobs, hidden, transactionId);
    }

    public JobRecord running(Instant now) {
        return new JobRecord(submission, created, now, null, report, null, childJobs, null, transactionId);
    }

    public JobRecord withStatementType(String type) {
        return new JobRecord(
                submission, created, started, ended, Report.of(type), result, childJobs, failure, transactionId);
    }

    public JobRecord withAnotherChild() {
        return new JobRecord(
                submission, created, started, ended, report, result, childJobs + 1, failure, transactionId);
    }

    public JobRecord inTransaction(String id) {
        return new JobRecord(submission, created, started, ended, report, result, childJobs, failure, id);
    }

    /** For a statement that changed something in a transaction. */
    public JobRecord within(Effect.TransactionState state) {
        Effect effect = report.effect();
        Report changed = effect == null ? report : report.withEffect(effect.within(state));
        return new JobRecord(submission, created, started, ended, changed, result, childJobs, failure, transactionId);
    }

    /** Whether what it did holds only if a transaction is yet committed. */
    boolean awaitsCommit() {
        Effect effect = report.effect();
        return transactionId != null && effect != null && effect.transaction() == Effect.TransactionState.OPEN;
    }

    public JobRecord succeeded(Report finalReport, @Nullable TableId rows, Instant now) {
        return new JobRecord(submission, created, started, now, finalReport, rows, childJobs, null, transactionId);
    }

    public JobRecord failed(Failure why, Instant now) {
        return new JobRecord(
                submission, created, started == null ? now : started, now, report, null, childJobs, why, transactionId);
    }
}
