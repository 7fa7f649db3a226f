package dev.coppice.job;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.common.Progress;
import dev.coppice.execution.result.JobRows;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Failure;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.metadata.User;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Shows a job's state as it changes, and lets callers wait for its end. One from history has only its record. */
public final class Job {
    private final Progress progress;
    private final CountDownLatch done = new CountDownLatch(1);
    private final CountDownLatch announced = new CountDownLatch(1);
    private volatile JobRecord record;
    private volatile @Nullable Outcome outcome;

    Job(JobRecord record, Progress progress) {
        this.record = record;
        this.progress = progress;
        if (record.state() == JobState.DONE) {
            wakeAll();
        }
    }

    public JobRecord record() {
        return record;
    }

    public Progress progress() {
        return progress;
    }

    /** The pruning and the profile of a job that succeeded. Only recent jobs still have them. */
    public Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    public JobRows rows() {
        return new JobRows(record, outcome().map(Outcome::written).orElse(null));
    }

    /** Waits until it is done or the time is up, and returns its record either way. */
    public JobRecord await(Duration timeout) {
        return recordAfter(done, timeout);
    }

    /** Waits until its record has its statement's type, or it is done, or the time is up. A queued job is not waited for. */
    public JobRecord awaitStatementType(Duration timeout) {
        return recordAfter(announced, timeout);
    }

    @SuppressWarnings("CheckReturnValue") // The record tells whether the time ran out.
    private JobRecord recordAfter(CountDownLatch event, Duration timeout) {
        Uninterruptibles.awaitUninterruptibly(event, timeout);
        return record;
    }

    /** Waits for its end, and throws its failure. */
    public JobRecord join() {
        Uninterruptibles.awaitUninterruptibly(done);
        Failure failure = record.failure();
        if (failure != null) {
            throw failure.toException();
        }
        return record;
    }

    /** Anyone but its owner and the admins gets only its record as it stands. */
    Job seenBy(User user) {
        JobRecord now = record;
        JobRecord shown = now.seenBy(user);
        if (shown == now) {
            return this;
        }
        Job copy = new Job(shown, progress);
        copy.wakeAll();
        return copy;
    }

    void update(JobRecord changed) {
        record = changed;
    }

    void announce(String statementType) {
        record = record.withStatementType(statementType);
        announced.countDown();
    }

    void markQueued() {
        announced.countDown();
    }

    void finish(JobRecord last, @Nullable Outcome result, Runnable beforeWaking) {
        outcome = result;
        record = last;
        try {
            beforeWaking.run();
        } finally {
            wakeAll();
        }
    }

    private void wakeAll() {
        announced.countDown();
        done.countDown();
    }
}
