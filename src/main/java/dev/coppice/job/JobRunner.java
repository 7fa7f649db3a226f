package dev.coppice.job;

import com.google.common.collect.Comparators;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.LruCache;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.result.ChildJobs;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Work;
import dev.coppice.history.Effect.TransactionState;
import dev.coppice.history.Failure;
import dev.coppice.history.Faults;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.history.Submission;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.session.ClientSession;
import dev.coppice.session.QueryLabel;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Takes each job through its life: pending in the queue, running, done and recorded. */
public final class JobRunner implements AutoCloseable {
    public static final int MAX_RUNNING = 32;
    public static final int MAX_QUEUED = 1000;
    public static final Duration MAX_TIME = Duration.ofHours(6);

    /**
     * BigQuery lets a quick job outlive its timeout. Its reference for JobConfiguration.jobTimeoutMs says that it "attempts
     * to stop the job, but might not always succeed in canceling it before the job completes", and in a recorded run it
     * counted 100 million rows under a timeout of 1 ms. It names no floor, so the length of this one is our choice.
     */
    private static final Duration MIN_TIME = Duration.ofSeconds(2);

    /** Plans are walked by recursion, and a long chain of operators makes a deep one. */
    public static final long STACK_BYTES = 64L << 20;

    private final Sessions sessions;
    private final JobHistory history;
    private final List<Consumer<JobRecord>> listeners = new CopyOnWriteArrayList<>();
    private final Map<JobId, Job> unfinished = new ConcurrentHashMap<>();
    private final LruCache<JobId, Job> recent = new LruCache<>(500);
    private final LruCache<JobId, Job> recentStatements = new LruCache<>(500);
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Threads.named("job-timer", 0));
    private final ReadWriteLock admission = new ReentrantReadWriteLock();
    private final JobQueue workers = new JobQueue(MAX_RUNNING, MAX_QUEUED, Threads.named("job", STACK_BYTES));

    public JobRunner(Sessions sessions, JobHistory history) {
        this.sessions = sessions;
        this.history = history;
        timer.setRemoveOnCancelPolicy(true);
    }

    Job start(Submission submission, JobOptions options, Work work) {
        admission.readLock().lock();
        try {
            return admit(submission, options, work);
        } finally {
            admission.readLock().unlock();
        }
    }

    private Job admit(Submission submission, JobOptions options, Work work) {
        JobId id = submission.id();
        Job job = new Job(JobRecord.pending(submission, sessions.now()), new Progress());
        // An id that the client chose may have been used before.
        if (unfinished.putIfAbsent(id, job) != null
                || (options.id() != null && history.find(id).isPresent())) {
            unfinished.remove(id, job);
            throw new CoppiceException(Reason.DUPLICATE, "Already Exists: " + id.describe());
        }
        ClientSession client = claim(job, options);
        Duration timeout = options.timeout();
        Duration limit = timeout == null ? MAX_TIME : Comparators.min(Comparators.max(timeout, MIN_TIME), MAX_TIME);
        Runnable task = () -> run(job, options, client, limit, work);
        job.progress().idleThrough(wait -> workers.idle(wait, job.progress()));
        job.progress().onStop(() -> {
            // One that is still queued need not wait for its turn to fail.
            if (workers.remove(task)) {
                Ending ending = attempt(job, () -> Outcome.of(Report.NONE));
                release(client);
                finish(job, ending.record, null);
            }
        });
        history.save(job.record());
        if (!workers.offer(task)) {
            // It leaves no record, so that the client can send it again under the same id.
            history.withdraw(id);
            unfinished.remove(id);
            release(client);
            if (client != null && options.connection().createSession()) {
                sessions.clients().end(options.user(), client.id());
            }
            throw workers.full();
        }
        if (workers.isWaiting(task)) {
            job.markQueued();
        }
        return job;
    }

    /** Reserves the job's client session, and puts that and its query label on record. A refused job leaves none. */
    private @Nullable ClientSession claim(Job job, JobOptions options) {
        JobRecord pending = job.record();
        try {
            String asked = options.connection().variables().get(QueryLabel.NAME);
            Map<String, String> labels = QueryLabel.addTo(options.labels(), asked);
            ClientSession client =
                    sessions.claim(options.user(), options.project(), options.connection(), job.progress());
            if (client != null && asked == null) {
                labels = QueryLabel.addTo(labels, client.queryLabel());
            }
            job.update(JobRecord.pending(
                    pending.submission().inSession(client == null ? null : client.id(), labels), pending.created()));
            return client;
        } catch (RuntimeException e) {
            unfinished.remove(pending.id());
            throw e;
        }
    }

    /** Comes before the job is seen to be done, since its client may send the next one at once. */
    private static void release(@Nullable ClientSession client) {
        try {
            if (client != null) {
                client.release();
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(JobRunner.class).warn("A session's tables stay until the next start", e);
        }
    }

    Optional<Job> find(JobId id) {
        return Optional.ofNullable(unfinished.get(id))
                .or(() -> recent.find(id))
                .or(() -> recentStatements.find(id))
                .or(() -> history.find(id).map(record -> new Job(record, new Progress())));
    }

    public void onDone(Consumer<JobRecord> listener) {
        listeners.add(listener);
    }

    public int unfinishedJobs() {
        return unfinished.size();
    }

    /** Stops a project's jobs, and forgets that it had any. */
    public void forget(ProjectId project) {
        List<Job> running = unfinished.values().stream()
                .filter(job -> job.record().id().project().equals(project))
                .toList();
        running.forEach(job -> job.progress().stop(stopped("The project was shut down")));
        running.forEach(job -> job.await(Duration.ofSeconds(5)));
        List.of(recent, recentStatements)
                .forEach(
                        jobs -> jobs.removeIf(job -> job.record().id().project().equals(project)));
        history.forget(project);
    }

    /** Forgets a finished job, and its statements. */
    void forget(JobId id) {
        history.forget(id);
        recent.remove(id);
        recentStatements.removeIf(job -> job.record().submission().isPartOf(id));
    }

    /** Stops every job, runs the action once all have ended, and forgets them. New jobs wait meanwhile. */
    public void reset(Runnable action) {
        admission.writeLock().lock();
        try {
            List<Job> running = List.copyOf(unfinished.values());
            running.forEach(job -> job.progress().stop(stopped("The server was reset")));
            for (Job job : running) {
                if (job.await(Duration.ofSeconds(30)).state() != JobState.DONE) {
                    throw new CoppiceException(
                            Reason.RESOURCE_IN_USE,
                            "Nothing was reset, since " + job.record().id().describe() + " has not stopped yet");
                }
            }
            action.run();
            List.of(recent, recentStatements).forEach(jobs -> jobs.removeIf(job -> true));
            history.clear();
        } finally {
            admission.writeLock().unlock();
        }
    }

    /** Stops the jobs of a user who has been removed, whether they run or wait. */
    public void stopJobsOf(User user) {
        unfinished.values().stream()
                .filter(job -> job.record().submission().isBy(user))
                .toList()
                .forEach(job -> job.progress().stop(stopped("Its user was removed")));
    }

    static CoppiceException stopped(String cause) {
        return new CoppiceException(Reason.STOPPED, "Job execution was cancelled: " + cause);
    }

    private void run(Job job, JobOptions options, @Nullable ClientSession client, Duration limit, Work work) {
        Submission submission = job.record().submission();
        Future<?> alarm = timer.schedule(
                () -> job.progress().stop(stopped("Job timed out after " + limit.toSeconds() + " sec")),
                limit.toMillis(),
                TimeUnit.MILLISECONDS);
        AtomicBoolean committed = new AtomicBoolean();
        // With its record on the disk first, a job that is sent again after a crash cannot take effect twice.
        Runnable beforeCommit = () -> {
            if (!committed.getAndSet(true)) {
                history.flush();
            }
        };
        TransactionPart part = new TransactionPart();
        Ending ending = attempt(job, () -> {
            try (Session session = sessions.open(
                    options.user(),
                    submission.id().project(),
                    submission.defaultDataset(),
                    job.progress(),
                    beforeCommit,
                    client)) {
                session.access().check(Permission.JOBS_CREATE, session.project());
                Outcome outcome =
                        part.watch(session, () -> work.run(session, new Children(job, options.labels(), session)));
                List<String> notes = session.notes().list();
                return notes.isEmpty()
                        ? outcome
                        : outcome.withReport(outcome.report().withNotes(notes));
            }
        });
        alarm.cancel(false);
        release(client);
        JobRecord record = part.mark(ending.record);
        try {
            if (committed.get()) {
                history.saveDurably(record);
            }
        } finally {
            finish(job, record, ending.outcome);
            part.follow(record, this::settle);
        }
    }

    /** Tells the record of a statement what became of its transaction. */
    private void settle(JobId id, TransactionState state) {
        find(id).ifPresent(statement -> {
            statement.update(statement.record().within(state));
            history.save(statement.record());
        });
    }

    private final class Children implements ChildJobs {
        private final Job parent;
        private final Map<String, String> labels;
        private final Session session;

        private @Nullable JobId last;

        Children(Job parent, Map<String, String> labels, Session session) {
            this.labels = labels;
            this.parent = parent;
            this.session = session;
        }

        @Override
        public JobId parent() {
            return parent.record().id();
        }

        @Override
        public void announce(String statementType) {
            parent.announce(statementType);
        }

        @Override
        public @Nullable JobId last() {
            return last;
        }

        @Override
        public Outcome run(ScriptPlace place, Supplier<Outcome> statement) {
            session.access().check(Permission.JOBS_CREATE, session.project());
            Submission script = parent.record().submission();
            JobId id = JobId.random(script.id().project());
            Submission submission = new Submission(
                    id,
                    script.id().id(),
                    script.user(),
                    script.owner(),
                    JobType.QUERY,
                    place.text(),
                    script.defaultDataset(),
                    QueryLabel.addTo(labels, session.locals().queryLabel()),
                    "",
                    place,
                    script.sessionId());
            Job child = new Job(JobRecord.pending(submission, sessions.now()), parent.progress());
            parent.update(parent.record().withAnotherChild());
            unfinished.put(id, child);
            TransactionPart part = new TransactionPart();
            Ending ending = attempt(child, () -> part.watch(session, statement));
            finish(child, part.mark(ending.record), ending.outcome);
            part.follow(child.record(), JobRunner.this::settle);
            last = id;
            child.join();
            return Objects.requireNonNull(ending.outcome);
        }
    }

    private record Ending(JobRecord record, @Nullable Outcome outcome) {}

    private Ending attempt(Job job, Supplier<Outcome> work) {
        job.update(job.record().running(sessions.now()));
        history.save(job.record());
        try {
            job.progress().check();
            Outcome outcome = work.get();
            return new Ending(job.record().succeeded(outcome.report(), outcome.rows(), sessions.now()), outcome);
        } catch (RuntimeException | Error e) {
            return new Ending(job.record().failed(Failure.of(Faults.explain(e)), sessions.now()), null);
        }
    }

    private void finish(Job job, JobRecord record, @Nullable Outcome outcome) {
        history.save(record);
        (record.submission().parentId() == null ? recent : recentStatements).put(record.id(), job);
        listeners.forEach(listener -> listener.accept(record));
        unfinished.remove(record.id());
        job.finish(record, outcome);
    }

    @Override
    public void close() {
        workers.refuseMore();
        unfinished.values().forEach(job -> job.progress().stop(stopped("The server is shutting down")));
        workers.drain();
        timer.shutdownNow();
        // Their rollbacks go on record.
        sessions.clients().endAll();
        history.flush();
    }
}
