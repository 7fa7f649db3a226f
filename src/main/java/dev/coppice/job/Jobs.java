package dev.coppice.job;

import com.google.common.collect.Lists;
import dev.coppice.access.Access;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.result.Work;
import dev.coppice.execution.script.ScriptRunner;
import dev.coppice.history.Faults;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Submission;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.session.ConnectionProperties;
import dev.coppice.session.DryRunSession;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts, finds and stops jobs for the console and the API, and checks who may do so. */
public final class Jobs {
    private static final int MAX_RECORDED_TEXT = 1 << 20;

    private final JobRunner runner;
    private final JobHistory history;
    private final Sessions sessions;
    private final ScriptRunner scripts;

    public Jobs(JobRunner runner, JobHistory history, Sessions sessions, ScriptRunner scripts) {
        this.runner = runner;
        this.history = history;
        this.sessions = sessions;
        this.scripts = scripts;
    }

    /** Starts a statement or a script. A fault in its text fails the job, and is not thrown here. */
    public Job query(JobOptions options, QueryRequest request) {
        return start(options, JobType.QUERY, request.sql(), request.defaultDataset(), (session, children) -> {
            if (request.maximumBytesBilled() != null) {
                session.billing().limitJob(request.maximumBytesBilled());
            }
            return scripts.run(request, session, children);
        });
    }

    /** Starts a job that has no SQL. The summary is its line in history. */
    public Job start(JobOptions options, JobType type, String summary, Work work) {
        return start(options, type, summary, null, work);
    }

    /** Gives the user's job of this key, if it runs or has succeeded. Otherwise it starts one, with the options given. */
    public Job once(JobOptions options, String idempotencyKey, Function<JobOptions, Job> start) {
        for (int attempt = 1; ; attempt++) {
            String name = options.user().identity() + "\n" + attempt + "\n" + idempotencyKey;
            JobId id = JobId.of(options.project(), UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)));
            Optional<Job> started = startIfAbsent(options, id, start);
            if (started.isPresent()) {
                return started.get();
            }
            Job earlier = get(options.user(), id);
            if (earlier.record().failure() == null) {
                return earlier;
            }
        }
    }

    /** Starts a job under this id. Gives nothing if there is one already, however that has ended. */
    public Optional<Job> startIfAbsent(JobOptions options, JobId id, Function<JobOptions, Job> start) {
        if (runner.find(id).isPresent()) {
            return Optional.empty();
        }
        try {
            return Optional.of(start.apply(options.withId(id.id())));
        } catch (CoppiceException refusal) {
            // The same request may have come twice at once.
            if (runner.find(id).isEmpty()) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    private Job start(JobOptions options, JobType type, String text, @Nullable DatasetId defaultDataset, Work work) {
        checkMayRun(options.user(), options.project());
        JobId id = options.id() == null ? JobId.random(options.project()) : new JobId(options.project(), options.id());
        // Text past the parser's limit is refused there, and history has no use for all of it.
        String kept = text.length() > MAX_RECORDED_TEXT ? text.substring(0, MAX_RECORDED_TEXT) : text;
        Submission submission = new Submission(
                id,
                null,
                options.user().name(),
                options.user().identity(),
                type,
                kept,
                defaultDataset,
                options.labels(),
                options.configuration(),
                null,
                null);
        return runner.start(submission, options, (session, children) -> {
            ScriptRunner.connect(session, options.connection());
            return work.run(session, children);
        });
    }

    /** What a run would give and cost. It reads no rows and changes nothing, and throws the run's own errors. */
    public Outcome dryRun(User user, ProjectId project, QueryRequest request) {
        return dryRun(JobOptions.of(user, project), request);
    }

    public Outcome dryRun(JobOptions options, QueryRequest request) {
        checkMayRun(options.user(), options.project());
        return closing(
                sessions.openDryRun(options.user(), options.project(), request.defaultDataset(), options.connection()),
                session -> estimate(options, request, session));
    }

    /** A dry run that answers at once, with a note, where it would have to wait for the sample. */
    public Outcome validate(JobOptions options, QueryRequest request) {
        return inValidator(options, request.defaultDataset(), session -> estimate(options, request, session));
    }

    private Outcome estimate(JobOptions options, QueryRequest request, DryRunSession session) {
        ScriptRunner.connect(session, options.connection());
        Outcome outcome = scripts.estimate(request, session);
        return outcome.withReport(outcome.report().withNotes(session.notes().list()));
    }

    /** For work that needs a session and is no job, on the caller's thread. */
    public <T> T inSession(User user, ProjectId project, Function<Session, T> work) {
        checkMayRun(user, project);
        return closing(sessions.open(user, project, null, new Progress()), work);
    }

    /** The same for work that only analyzes, and must not wait for the sample. */
    public <T> T inValidator(JobOptions options, @Nullable DatasetId defaultDataset, Function<DryRunSession, T> work) {
        checkMayRun(options.user(), options.project());
        return closing(
                sessions.openValidator(options.user(), options.project(), defaultDataset, options.connection()), work);
    }

    /** For showing things as a client session sees them, for as long as the user can use it. */
    public JobOptions asSeenIn(@Nullable String sessionId, User user, ProjectId project) {
        return JobOptions.of(user, project).withConnection(sessions.clients().ifUsable(user, project, sessionId));
    }

    /** For a job that cannot name a session: in the one that a table of {@code _SESSION} implies, if any does. */
    JobOptions inImpliedSession(JobOptions options, Stream<TableId> tables) {
        return tables.flatMap(table -> sessions.implied(options.user(), table).stream())
                .findFirst()
                .map(client -> options.withConnection(ConnectionProperties.inSession(client.id())))
                .orElse(options);
    }

    private static <S extends Session, T> T closing(S session, Function<S, T> work) {
        try (session) {
            return work.apply(session);
        } catch (StackOverflowError e) {
            throw Faults.explain(e);
        }
    }

    /** A user's own job, or anyone's for those who may list all. Its rows stay its owner's alone. */
    public Job get(User user, JobId id) {
        return get(user, id, Permission.JOBS_LIST_ALL).seenBy(user);
    }

    /** Asks it to stop, and returns without waiting. */
    public Job cancel(User user, JobId id) {
        Job job = get(user, id, Permission.JOBS_UPDATE);
        if (job.record().state() != JobState.DONE) {
            job.progress().stop(JobRunner.stopped("User requested cancellation"));
        }
        return job.seenBy(user);
    }

    /** Removes a finished job and its statements from history. Having run it is not enough, and the audit list says who did. */
    public void delete(User user, JobId id) {
        access(user).check(Permission.JOBS_DELETE, id.project());
        JobRecord job = get(user, id, Permission.JOBS_DELETE).record();
        if (job.submission().parentId() != null) {
            throw CoppiceException.invalid(id.describe() + " is part of a script. Delete its parent job, "
                    + job.submission().parentId() + ".");
        }
        if (job.state() != JobState.DONE) {
            throw CoppiceException.invalid(id.describe() + " cannot be deleted until it is done");
        }
        sessions.catalog().commit(draft -> draft.audit(user, "Deleted " + id.describe()));
        runner.forget(id);
    }

    private Job get(User user, JobId id, Permission forOthers) {
        Job job = runner.find(id)
                .orElseThrow(() -> new CoppiceException(Reason.NOT_FOUND, "Not found: " + id.describe()));
        if (!job.record().submission().isBy(user)) {
            access(user).check(forOthers, id.project());
        }
        return job;
    }

    /** Newest first, and only the user's own unless they may list all. */
    public Stream<JobRecord> list(User user, ProjectId project, JobFilter filter) {
        boolean all = access(user).allows(Permission.JOBS_LIST_ALL, project);
        return history.list(project, all ? filter : filter.ofUser(user)).map(job -> job.seenBy(user));
    }

    /** A script's statements, in the order in which they ran. */
    public List<JobRecord> children(User user, JobId script) {
        return Lists.reverse(list(user, script.project(), JobFilter.ALL.ofParent(script.id()))
                .toList());
    }

    public void checkMayRun(User user, ProjectId project) {
        Access access = access(user);
        access.check(Permission.JOBS_CREATE, project);
        access.snapshot().project(project);
    }

    public Access access(User user) {
        return new Access(sessions.accounts().current(user), sessions.catalog().snapshot());
    }
}
