package dev.coppice.execution.read;

import com.google.common.collect.Comparators;
import dev.coppice.access.Access;
import dev.coppice.access.Reopening;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.LruCache;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.execution.result.Results;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps the Storage API's read sessions. No client closes one, so a user's newer ones push out those longest unused. */
public final class ReadSessions implements AutoCloseable {
    private static final Duration LIFETIME = Duration.ofHours(6);

    /** For each user. A large session counts as several. */
    private static final int MAX_SESSIONS = 2000;

    private final Sessions sessions;
    private final StoredRows stored;
    private final ReadPlanner planner;
    private final ExecutorService workers;
    private final Map<String, LruCache<String, OpenRead>> byUser = new ConcurrentHashMap<>();

    /** Those that ended during a commit, when no file can be released. */
    private final Queue<OpenRead> ended = new ConcurrentLinkedQueue<>();

    /** @param stackBytes what a thread needs to walk a plan */
    public ReadSessions(Sessions sessions, Results results, QueryPlanner queries, StoredRows stored, long stackBytes) {
        this.sessions = sessions;
        this.stored = stored;
        this.planner = new ReadPlanner(sessions.catalog(), results, queries, stored);
        this.workers = Executors.newFixedThreadPool(
                2 * Runtime.getRuntime().availableProcessors(), Threads.named("reads", stackBytes));
    }

    /** For {@link StreamReader#advance}. Readers take turns on them, and none waits there for its client. */
    public Executor workers() {
        return workers;
    }

    public OpenRead create(User user, ReadRequest request, WireFormat format, Progress progress) {
        try (Session session = sessions.open(user, request.project(), null, progress)) {
            session.authorize(Permission.READ_SESSIONS_CREATE, request.project());
            session.snapshot().project(request.project());
            ReadPlan plan = planner.plan(request, session);
            Instant expires =
                    Comparators.min(session.now().plus(LIFETIME), plan.hold().until());
            OpenRead read = new OpenRead(UUID.randomUUID().toString(), user, request.project(), expires, format, plan);
            byUser.computeIfAbsent(user.name(), name -> new LruCache<>(MAX_SESSIONS))
                    .put(read.id(), read, weightOf(request, plan))
                    .forEach(ReadSessions::release);
            return read;
        }
    }

    /** One for about each 16 KB of the heap. */
    private static long weightOf(ReadRequest request, ReadPlan plan) {
        long parts = plan.blocks().size() / 256
                + plan.fields().size() / 64
                + request.restriction().length() / 1024;
        return Math.min(MAX_SESSIONS / 8, 1 + parts);
    }

    /** The user's own session, if they still have every right that it relied on. */
    public OpenRead get(User user, String id) {
        OpenRead read = Optional.ofNullable(byUser.get(user.name()))
                .flatMap(own -> own.find(id))
                .filter(found -> found.owner().is(user) && sessions.now().isBefore(found.expires()))
                .orElseThrow(() -> new CoppiceException(
                        Reason.NOT_FOUND,
                        "Not found: Read session " + id
                                + ". A session is its creator's, and lasts for six hours, or until"
                                + " the server stops or newer ones need the room. Create another."));
        Access access =
                new Access(sessions.accounts().current(user), sessions.catalog().snapshot());
        access.check(Permission.READ_SESSIONS_CREATE, read.project());
        read.plan().needs().forEach(need -> need.check(access));
        read.plan().hold().check();
        return read;
    }

    /**
     * @param caller is asked before each piece, and throws if their token has gone
     * @param offset how many of the stream's rows to leave out
     */
    public StreamReader read(Supplier<User> caller, OpenRead session, BlockRange stream, long offset) {
        return new StreamReader(stored, session, stream, offset, () -> get(caller.get(), session.id()));
    }

    public void keepClosed(Snapshot before, Snapshot after) {
        if (!byUser.isEmpty() && Reopening.isPossible(before, after)) {
            ended.addAll(
                    removeIf(read -> Reopening.opens(read.owner(), read.plan().needs(), before, after)));
        }
    }

    /** Frees what has expired. */
    public void cleanUp() {
        for (OpenRead read = ended.poll(); read != null; read = ended.poll()) {
            release(read);
        }
        Instant now = sessions.now();
        endIf(read -> !now.isBefore(read.expires()));
    }

    /** Ends the sessions that a project has, and those that read from it. */
    public void forget(ProjectId project) {
        endIf(read -> read.project().equals(project)
                || read.plan().needs().stream()
                        .anyMatch(need -> need.resource().projectId().equals(project)));
    }

    public void forget(User owner) {
        endIf(read -> read.owner().is(owner));
    }

    public void clear() {
        endIf(read -> true);
    }

    private void endIf(Predicate<OpenRead> test) {
        removeIf(test).forEach(ReadSessions::release);
    }

    private List<OpenRead> removeIf(Predicate<OpenRead> test) {
        return byUser.values().stream()
                .flatMap(own -> own.removeIf(test).stream())
                .toList();
    }

    private static void release(OpenRead read) {
        read.plan().hold().close();
    }

    @Override
    public void close() {
        Threads.drain(workers);
        clear();
    }
}
