package dev.coppice.job;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.LruCache;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Effect.TransactionState;
import dev.coppice.history.Failure;
import dev.coppice.history.Faults;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.Submission;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the unfinished and the recent jobs, and puts each change of their state on record. */
final class JobRegister {
    private final JobHistory history;
    private final Supplier<Instant> clock;
    private final List<Consumer<JobRecord>> listeners = new CopyOnWriteArrayList<>();
    private final Map<JobId, Job> unfinished = new ConcurrentHashMap<>();
    private final LruCache<JobId, Job> recent = new LruCache<>(500);
    private final LruCache<JobId, Job> recentStatements = new LruCache<>(500);

    record Ending(JobRecord record, @Nullable Outcome outcome) {}

    JobRegister(JobHistory history, Supplier<Instant> clock) {
        this.history = history;
        this.clock = clock;
    }

    /** @param namedByClient whether its id may have been used before */
    Job add(Submission submission, Progress progress, boolean namedByClient) {
        JobId id = submission.id();
        Job job = new Job(JobRecord.pending(submission, clock.get()), progress);
        if (unfinished.putIfAbsent(id, job) != null
                || (namedByClient && history.find(id).isPresent())) {
            unfinished.remove(id, job);
            throw new CoppiceException(Reason.DUPLICATE, "Already Exists: " + id.describe());
        }
        return job;
    }

    /** For one that was refused after all. */
    void remove(JobId id) {
        unfinished.remove(id);
    }

    Optional<Job> find(JobId id) {
        return Optional.ofNullable(unfinished.get(id))
                .or(() -> recent.find(id))
                .or(() -> recentStatements.find(id))
                .or(() -> history.find(id).map(record -> new Job(record, new Progress())));
    }

    List<Job> unfinished() {
        return List.copyOf(unfinished.values());
    }

    void onDone(Consumer<JobRecord> listener) {
        listeners.add(listener);
    }

    /** History keeps their records. */
    void forgetFinished(Predicate<JobRecord> test) {
        List.of(recent, recentStatements).forEach(jobs -> jobs.removeIf(job -> test.test(job.record())));
    }

    /** Does the job's work. It counts as running until {@link #finish}. */
    Ending attempt(Job job, Supplier<Outcome> work) {
        job.update(job.record().running(clock.get()));
        history.save(job.record());
        try {
            job.progress().check();
            Outcome outcome = work.get();
            return new Ending(job.record().succeeded(outcome.report(), outcome.rows(), clock.get()), outcome);
        } catch (RuntimeException | Error e) {
            return new Ending(job.record().failed(Failure.of(Faults.explain(e)), clock.get()), null);
        }
    }

    void finish(Job job, Ending ending, TransactionPart part) {
        JobRecord record = part.mark(ending.record);
        history.save(record);
        (record.submission().parentId() == null ? recent : recentStatements).put(record.id(), job, 1);
        listeners.forEach(listener -> listener.accept(record));
        unfinished.remove(record.id());
        // Before its client hears of the end, and can end the transaction.
        job.finish(record, ending.outcome, () -> part.follow(record, this::settle));
    }

    /** Tells the record of a statement what became of its transaction. */
    private void settle(JobId id, TransactionState state) {
        find(id).ifPresent(statement -> {
            statement.update(statement.record().within(state));
            history.save(statement.record());
        });
    }
}
