package dev.coppice.session;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the live client sessions, and says who may use and end them. They are held in memory alone. */
public final class ClientSessions {
    public static final int MAX_PER_USER = 1000;
    static final long MAX_BYTES = 10L << 20;
    static final long MAX_BYTES_PER_USER = 100L << 20;

    private final Map<String, ClientSession> live = new ConcurrentHashMap<>();

    /** Reserves the session that a job asks for, if any, until {@link ClientSession#release}. */
    @Nullable
    ClientSession claim(Sessions shared, User user, ProjectId project, ConnectionProperties connection, Progress job) {
        if (!connection.hasSession()) {
            return null;
        }
        String id = connection.sessionId();
        ClientSession session = id == null ? create(shared, user, project) : get(user, project, id);
        long others = ownedBy(user)
                .filter(other -> other != session)
                .mapToLong(other -> other.summary().size())
                .sum();
        session.claim(job, Math.min(MAX_BYTES, MAX_BYTES_PER_USER - others));
        return session;
    }

    private synchronized ClientSession create(Sessions shared, User user, ProjectId project) {
        if (ownedBy(user).count() >= MAX_PER_USER) {
            throw new CoppiceException(
                    Reason.QUOTA_EXCEEDED,
                    "Quota exceeded: A user may have " + MAX_PER_USER + " sessions. INFORMATION_SCHEMA.SESSIONS_BY_USER"
                            + " lists them, and CALL BQ.ABORT_SESSION('id') ends one.");
        }
        ClientSession session = new ClientSession(shared, user, project);
        live.put(session.id(), session);
        return session;
    }

    /** Only its owner may use a session, and only in its project. */
    ClientSession get(User user, ProjectId project, String id) {
        ClientSession session = find(id).orElseThrow(() -> expired(id));
        if (!session.isOwnedBy(user)) {
            throw new CoppiceException(Reason.ACCESS_DENIED, "Access Denied: Session " + id + " is another user's.");
        }
        if (!session.project().equals(project)) {
            throw CoppiceException.invalid(
                    "Session " + id + " is in project " + session.project() + ", so its jobs must run there");
        }
        return session;
    }

    /** Empty once it has ended or expired. It checks no permission. */
    public Optional<ClientSession> find(String id) {
        return Optional.ofNullable(live.get(id)).filter(session -> !session.hasExpired());
    }

    /** For showing things as a session sees them: in that one if the user can still use it there, or else in none. */
    public ConnectionProperties ifUsable(User user, ProjectId project, @Nullable String id) {
        return Optional.ofNullable(id)
                .flatMap(this::find)
                .filter(session -> session.isOwnedBy(user) && session.project().equals(project))
                .map(session -> ConnectionProperties.inSession(session.id()))
                .orElse(ConnectionProperties.NONE);
    }

    /** It checks no permission. */
    public Stream<ClientSession> all() {
        return live.values().stream().filter(session -> !session.hasExpired());
    }

    Stream<ClientSession> ownedBy(User user) {
        return all().filter(session -> session.isOwnedBy(user));
    }

    static CoppiceException expired(String id) {
        return CoppiceException.invalid("Session " + id + " has expired and is no longer available.");
    }

    /** Ends the caller's own session, or anyone's if they may update its project's jobs. */
    void abort(String id, Session caller) {
        ClientSession session = find(id).orElseThrow(() -> expired(id));
        if (!session.isOwnedBy(caller.user())) {
            caller.access().check(Permission.JOBS_UPDATE, session.project());
        }
        end(session, caller.progress());
    }

    /** Does nothing unless it is the user's, and live. */
    public void end(User user, String id) {
        endWhere(session -> session.id().equals(id) && session.isOwnedBy(user));
    }

    /** Ends those that have expired, and takes the locks from transactions that have been left idle. */
    public void sweep() {
        live.values().forEach(ClientSession::suspendIfIdle);
        endWhere(ClientSession::hasExpired);
    }

    public void endAllOf(User user) {
        endWhere(session -> session.isOwnedBy(user));
    }

    public void endAllIn(ProjectId project) {
        endWhere(session -> session.project().equals(project));
    }

    /** Rolls back every session and drops its temporary tables. One with a job does so once that has stopped. */
    public void endAll() {
        endWhere(session -> true);
    }

    private void endWhere(Predicate<ClientSession> test) {
        live.values().stream().filter(test).toList().forEach(session -> end(session, null));
    }

    private void end(ClientSession session, @Nullable Progress caller) {
        if (live.remove(session.id(), session)) {
            session.end(caller);
        }
    }
}
