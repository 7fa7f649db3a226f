package dev.coppice.job;

import com.google.common.collect.Comparators;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Work;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.Report;
import dev.coppice.history.Submission;
import dev.coppice.job.JobRegister.Ending;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.session.ClientSession;
import dev.coppice.session.QueryLabel;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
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
    private final JobRegister register;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Threads.named("job-timer", 0));
    private final ReadWriteLock admission = new ReentrantReadWriteLock();
    private final JobQueue workers = new JobQueue(MAX_RUNNING, MAX_QUEUED, Threads.named("job", STACK_BYTES));

    public JobRunner(Sessions sessions, JobHistory history) {
        this.sessions = sessions;
        this.history = history;
        this.register = new JobRegister(history, sessions::now);
        timer.setRemoveOnCancelPolicy(true);
        // The timer's thread is woken for each alarm that is the earliest. With this before them, few are.
        timer.scheduleWithFixedDelay(() -> {}, 1, 1, TimeUnit.MINUTES);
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
        Job job = register.add(submission, new Progress(), options.id() != null);
        ClientSession client = claim(job, options);
        Duration timeout = options.timeout();
        Duration limit = timeout == null ? MAX_TIME : Comparators.min(Comparators.max(timeout, MIN_TIME), MAX_TIME);
        Runnable task = () -> run(job, options, client, limit, work);
        job.progress().idleThrough(wait -> workers.idle(wait, job.progress()));
        job.progress().onStop(() -> {
            // One that is still queued need not wait for its turn to fail.
            if (workers.remove(task)) {
                Ending ending = register.attempt(job, () -> Outcome.of(Report.NONE));
                release(client);
                register.finish(job, ending, new TransactionPart());
            }
        });
        history.save(job.record());
        if (!workers.offer(task)) {
            // It leaves no record, so that the client can send it again under the same id.
            history.withdraw(id);
            register.remove(id);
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
            register.remove(pending.id());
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
        return register.find(id);
    }

    public void onDone(Consumer<JobRecord> listener) {
        register.onDone(listener);
    }

    public int unfinishedJobs() {
        return register.unfinished().size();
    }

    /** Stops a project's jobs, and forgets that it had any. */
    public void forget(ProjectId project) {
        List<Job> running = register.unfinished().stream()
                .filter(job -> job.record().id().project().equals(project))
                .toList();
        running.forEach(job -> job.progress().stop(stopped("The project was shut down")));
        running.forEach(job -> job.await(Duration.ofSeconds(5)));
        register.forgetFinished(job -> job.id().project().equals(project));
        history.forget(project);
    }

    /** Forgets a finished job, and its statements. */
    void forget(JobId id) {
        history.forget(id);
        register.forgetFinished(job -> job.id().equals(id) || job.submission().isPartOf(id));
    }

    /** Stops every job, runs the action once all have ended, and forgets them. New jobs wait meanwhile. */
    public void reset(Runnable action) {
        admission.writeLock().lock();
        try {
            List<Job> running = register.unfinished();
            running.forEach(job -> job.progress().stop(stopped("The server was reset")));
            for (Job job : running) {
                if (job.await(Duration.ofSeconds(30)).state() != JobState.DONE) {
                    throw new CoppiceException(
                            Reason.RESOURCE_IN_USE,
                            "Nothing was reset, since " + job.record().id().describe() + " has not stopped yet");
                }
            }
            action.run();
            register.forgetFinished(job -> true);
            history.clear();
        } finally {
            admission.writeLock().unlock();
        }
    }

    /** Stops the jobs of a user who has been removed, whether they run or wait. */
    public void stopJobsOf(User user) {
        register.unfinished().stream()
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
        Ending ending = register.attempt(job, () -> {
            try (Session session = sessions.open(
                    options.user(),
                    submission.id().project(),
                    submission.defaultDataset(),
                    job.progress(),
                    beforeCommit,
                    client)) {
                session.attributeTo(submission.id());
                session.access().check(Permission.JOBS_CREATE, session.project());
                Outcome outcome = part.watch(
                        session, () -> work.run(session, new StatementJobs(register, job, options.labels(), session)));
                List<String> notes = session.notes().list();
                return notes.isEmpty()
                        ? outcome
                        : outcome.withReport(outcome.report().withNotes(notes));
            }
        });
        alarm.cancel(false);
        release(client);
        try {
            if (committed.get()) {
                history.saveDurably(part.mark(ending.record()));
            }
        } finally {
            register.finish(job, ending, part);
        }
    }

    @Override
    public void close() {
        workers.refuseMore();
        register.unfinished().forEach(job -> job.progress().stop(stopped("The server is shutting down")));
        workers.drain();
        timer.shutdownNow();
        // Their rollbacks go on record.
        sessions.clients().endAll();
        history.flush();
    }
}
