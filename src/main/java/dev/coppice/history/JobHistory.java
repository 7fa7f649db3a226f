package dev.coppice.history;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.store.Documents;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.type.Micros;
import dev.coppice.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The records of jobs, in the catalog's database. A record is queued and written within a second, so that a query does
 * not wait for it; a job that changes data has its record written through.
 */
public final class JobHistory {
    public static final int MAX_JOBS = 50_000;
    public static final Duration MAX_AGE = Duration.ofDays(180);

    /** A longer record counts as one job for each of these, which bounds the history's bytes too. */
    private static final int CHARACTERS_PER_JOB = 4096;

    private static final int PAGE = 500;
    private static final Comparator<JobRecord> NEWEST_FIRST = Comparator.comparing(JobRecord::created)
            .reversed()
            .thenComparing(job -> job.id().id());

    private final Database database;
    private final Clock clock;
    private final Map<JobId, JobRecord> unwritten = new ConcurrentHashMap<>();

    private final int maxJobs;

    /** How many jobs were written since they were last counted, which reads them all. */
    private final AtomicLong uncounted;

    /** What a user has in history. Scripts' statements are a share of their own. */
    private record Share(String user, boolean statements) {}

    private record Entry(JobId id, Share share, int weight) {}

    public JobHistory(Database database, Clock clock) {
        this(database, clock, MAX_JOBS);
    }

    JobHistory(Database database, Clock clock, int maxJobs) {
        this.maxJobs = maxJobs;
        this.uncounted = new AtomicLong(maxJobs);
        this.database = database;
        this.clock = clock;
        Failure interrupted = new Failure(
                Reason.STOPPED,
                "The server stopped while the job was running. Each of its changes was made whole or not at all.",
                null);
        read(database.sql().sql("SELECT document FROM job WHERE NOT done"))
                .forEach(job -> save(job.failed(interrupted, clock.instant())));
        flush();
    }

    public void save(JobRecord job) {
        unwritten.put(job.id(), job);
    }

    public synchronized void saveDurably(JobRecord job) {
        if (database.fault().isPresent()) {
            save(job);
            return;
        }
        database.transactDurably(sql -> write(job));
        unwritten.remove(job.id());
    }

    public synchronized void withdraw(JobId id) {
        unwritten.remove(id);
        delete(List.of(id));
    }

    public Optional<JobRecord> find(JobId id) {
        return Optional.ofNullable(unwritten.get(id))
                .or(() -> read(database.sql()
                                .sql("SELECT document FROM job WHERE project = ? AND id = ?")
                                .params(id.project().project(), id.id()))
                        .stream()
                        .findFirst());
    }

    /** Newest first and then by id, read a page at a time as the stream is. */
    public Stream<JobRecord> list(ProjectId project, JobFilter filter) {
        return list(project, filter, false);
    }

    /** Like {@link #list}, with scripts' statements among the jobs. */
    public Stream<JobRecord> listWithChildren(ProjectId project, JobFilter filter) {
        return list(project, filter, true);
    }

    /** It writes nothing, so it works on a full disk. */
    private Stream<JobRecord> list(ProjectId project, JobFilter filter, boolean withChildren) {
        String parentage =
                withChildren ? "TRUE" : filter.parentId() == null ? "parent_id IS NULL" : "parent_id = :parent";
        Map<JobId, JobRecord> queued = Map.copyOf(unwritten);
        Stream<JobRecord> written = Stream.iterate(
                        page(project, filter, parentage, Micros.of(filter.to()) + 1),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.of()
                                : page(
                                        project,
                                        filter,
                                        parentage,
                                        Micros.of(page.get(page.size() - 1).created())))
                .flatMap(List::stream)
                .filter(job -> !queued.containsKey(job.id()));
        List<JobRecord> waiting = queued.values().stream()
                .filter(job -> job.id().project().equals(project) && filter.selects(job))
                .filter(job -> withChildren || Objects.equals(job.submission().parentId(), filter.parentId()))
                .sorted(NEWEST_FIRST)
                .toList();
        return Streams.stream(Iterators.mergeSorted(List.of(waiting.iterator(), written.iterator()), NEWEST_FIRST))
                .filter(filter::passes);
    }

    private List<JobRecord> page(ProjectId project, JobFilter filter, String parentage, long before) {
        List<JobRecord> page = read(database.sql()
                .sql("SELECT document FROM job WHERE project = :project AND " + parentage
                        + " AND user_name = COALESCE(:user, user_name) AND created >= :from AND created < :before"
                        + " ORDER BY created DESC FETCH FIRST " + PAGE + " ROWS WITH TIES")
                .param("project", project.project())
                .param("parent", filter.parentId())
                .param("user", filter.user() == null ? null : filter.user().identity())
                .param("from", Micros.of(filter.from()))
                .param("before", before));
        return page.stream().sorted(NEWEST_FIRST).toList();
    }

    /** While the catalog has no room for them, the records stay queued. */
    public synchronized void flush() {
        List<JobRecord> jobs = List.copyOf(unwritten.values());
        if (!jobs.isEmpty() && database.fault().isEmpty()) {
            database.transact(sql -> jobs.forEach(this::write));
            jobs.forEach(job -> unwritten.remove(job.id(), job));
        }
    }

    /** Forgets the jobs that are too old, and, each time that a tenth of the limit has been added, those past the limit. */
    public void trim() {
        if (database.fault().isPresent()) {
            unwritten.values().stream()
                    .sorted(NEWEST_FIRST)
                    .skip(maxJobs / 10)
                    .filter(job -> job.state() == JobState.DONE)
                    .forEach(job -> unwritten.remove(job.id(), job));
            return;
        }
        delete(database.sql()
                .sql("SELECT project, id FROM job WHERE created <= ?")
                .param(Micros.of(clock.instant().minus(MAX_AGE)))
                .query((row, index) -> idOf(row))
                .list());
        if (uncounted.get() >= maxJobs / 10) {
            uncounted.set(0);
            delete(surplus());
        }
    }

    /** The largest share loses its oldest job first, so that nobody's flood pushes out the jobs of others. */
    private List<JobId> surplus() {
        Map<Share, Deque<Entry>> shares = new HashMap<>();
        Multiset<Share> weights = HashMultiset.create();
        for (Entry entry : finished()) {
            shares.computeIfAbsent(entry.share, share -> new ArrayDeque<>()).add(entry);
            weights.add(entry.share, entry.weight);
        }
        List<JobId> ids = new ArrayList<>();
        while (weights.size() > maxJobs) {
            Share largest = Collections.max(weights.elementSet(), Comparator.comparingInt(weights::count));
            Entry oldest = Objects.requireNonNull(shares.get(largest)).removeLast();
            weights.remove(largest, oldest.weight);
            ids.add(oldest.id);
        }
        return ids;
    }

    /** Newest first. */
    private List<Entry> finished() {
        return database.sql()
                .sql("SELECT project, id, user_name, parent_id IS NOT NULL, LENGTH(document)"
                        + " FROM job USE INDEX (job_by_time) WHERE done ORDER BY created DESC")
                .query((row, index) ->
                        new Entry(idOf(row), new Share(row.getString(3), row.getBoolean(4)), weight(row.getInt(5))))
                .list();
    }

    private static JobId idOf(ResultSet row) throws SQLException {
        return new JobId(new ProjectId(row.getString(1)), row.getString(2));
    }

    private static int weight(int characters) {
        return 1 + characters / CHARACTERS_PER_JOB;
    }

    /** A page at a time, so that commits need not wait long. */
    private void delete(List<JobId> ids) {
        for (List<JobId> page : Lists.partition(ids, PAGE)) {
            database.transact(sql -> page.forEach(id -> sql.sql("DELETE FROM job WHERE project = ? AND id = ?")
                    .params(id.project().project(), id.id())
                    .update()));
        }
    }

    /** So that a later project of the same id does not inherit them. */
    public synchronized void forget(ProjectId project) {
        unwritten.keySet().removeIf(id -> id.project().equals(project));
        database.transactDurably(sql -> sql.sql("DELETE FROM job WHERE project = ?")
                .param(project.project())
                .update());
    }

    private void write(JobRecord job) {
        String document = Documents.write(job);
        uncounted.addAndGet(weight(document.length()));
        database.sql()
                .sql("MERGE INTO job VALUES (?, ?, ?, ?, ?, ?, ?)")
                .params(Values.list(
                        job.id().project().project(),
                        job.id().id(),
                        job.submission().parentId(),
                        job.submission().ownerIdentity(),
                        Micros.of(job.created()),
                        job.state() == JobState.DONE,
                        document))
                .update();
    }

    private static List<JobRecord> read(JdbcClient.StatementSpec query) {
        return query.query((row, index) -> Documents.read(row.getString(1), JobRecord.class))
                .list();
    }
}
