package dev.coppice.session;

import com.google.common.collect.Comparators;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.User;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * This is what BigQuery calls a session: the temporary tables, variables and transaction that a client keeps from job
 * to job. It lends them to the {@link Session} of one job at a time.
 */
public final class ClientSession {
    private static final Duration MAX_IDLE = Duration.ofHours(24);
    private static final Duration MAX_AGE = Duration.ofDays(7);
    /** How long its transaction keeps others waiting while no job runs in it. */
    private static final Duration MAX_IDLE_WITH_LOCKS = Duration.ofMinutes(5);

    private final String id = UUID.randomUUID().toString().replace("-", "");
    private final Sessions shared;
    private final User owner;
    private final ProjectId project;
    private final Instant created;
    private final SessionState state;
    private volatile SessionState.Summary summary;
    private Instant lastUsed;
    private @Nullable Progress running;
    private boolean ended;

    ClientSession(Sessions shared, User owner, ProjectId project) {
        this.shared = shared;
        this.owner = owner;
        this.project = project;
        this.created = shared.now();
        this.lastUsed = created;
        this.state = SessionState.ofRun(shared, owner, project);
        this.summary = state.pause(shared.catalog());
    }

    public String id() {
        return id;
    }

    public User owner() {
        return owner;
    }

    public boolean isOwnedBy(User user) {
        return owner.identity().equals(user.identity());
    }

    public ProjectId project() {
        return project;
    }

    public Instant created() {
        return created;
    }

    public synchronized Instant lastUsed() {
        return running == null ? lastUsed : shared.now();
    }

    public Instant expires() {
        return expiry(created, lastUsed());
    }

    public static Instant expiry(Instant created, Instant lastUsed) {
        return Comparators.min(lastUsed.plus(MAX_IDLE), created.plus(MAX_AGE));
    }

    synchronized void suspendIfIdle() {
        if (running == null && !ended && !shared.now().isBefore(lastUsed.plus(MAX_IDLE_WITH_LOCKS))) {
            state.committer().current().ifPresent(Transaction::suspend);
        }
    }

    boolean hasExpired() {
        return !shared.now().isBefore(expires());
    }

    /** As its last job left it. */
    public boolean inTransaction() {
        return summary.transaction() != null;
    }

    /** As its last job left it. */
    public @Nullable String queryLabel() {
        return summary.locals().queryLabel();
    }

    SessionState.Summary summary() {
        return summary;
    }

    /** For the job that has claimed it. */
    SessionState state() {
        return state;
    }

    /** @param room the bytes that its variables and functions may take */
    synchronized void claim(Progress job, long room) {
        if (ended) {
            throw ClientSessions.expired(id);
        }
        if (running != null) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "Resources exceeded during query execution: Concurrent jobs in the same session are not allowed."
                            + " Wait for the job that runs in session " + id + ", or cancel it.");
        }
        running = job;
        state.locals().limit(room);
    }

    /** Takes it back from the job that claimed it, however that has ended. A transaction stays open. */
    public void release() {
        synchronized (this) {
            running = null;
            lastUsed = shared.now();
            if (!ended) {
                summary = state.pause(shared.catalog());
                return;
            }
        }
        state.end(shared.catalog());
    }

    /** A job that runs in it is stopped, unless it is the caller, and its release then does the rest. */
    void end(@Nullable Progress caller) {
        Progress job;
        synchronized (this) {
            ended = true;
            job = running;
        }
        if (job == null) {
            state.end(shared.catalog());
        } else if (job != caller) {
            job.stop(new CoppiceException(Reason.STOPPED, "Job execution was cancelled: Its session was terminated"));
        }
    }
}
