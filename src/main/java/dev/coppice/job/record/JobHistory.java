package dev.coppice.job.record;

import dev.coppice.catalog.Database;
import dev.coppice.catalog.Documents;
import dev.coppice.model.Micros;
import dev.coppice.model.ProjectId;
import dev.coppice.model.Reason;
import dev.coppice.model.Values;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The records of jobs, in the catalog's database. A record is queued and written within a second, so that a query does
 * not wait for it; a job that changes data has its record written through.
 */
public final class JobHistory {
    public static final int MAX_JOBS = 50_000;
    public static final Duration MAX_AGE = Duration.ofDays(180);

    private static final int PAGE = 500;

    private final Database database;
    private final Clock clock;
    private final Map<JobId, JobRecord> unwritten = new ConcurrentHashMap<>();

    public JobHistory(Database database, Clock clock) {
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
        database.transactDurably(sql -> write(job));
        unwritten.remove(job.id());
    }

    public synchronized void withdraw(JobId id) {
        unwritten.remove(id);
        database.sql()
                .sql("DELETE FROM job WHERE project = ? AND id = ?")
                .params(id.project().project(), id.id())
                .update();
    }

    public Optional<JobRecord> find(JobId id) {
        return Optional.ofNullable(unwritten.get(id))
                .or(() -> read(database.sql()
                                .sql("SELECT document FROM job WHERE project = ? AND id = ?")
                                .params(id.project().project(), id.id()))
                        .stream()
                        .findFirst());
    }

    /** Newest first, read a page at a time as the stream is. */
    public Stream<JobRecord> list(ProjectId project, JobFilter filter) {
        return list(project, filter, filter.parentId() == null ? "parent_id IS NULL" : "parent_id = :parent");
    }

    /** Like {@link #list}, with scripts' statements among the jobs. */
    public Stream<JobRecord> listWithChildren(ProjectId project, JobFilter filter) {
        return list(project, filter, "TRUE");
    }

    private Stream<JobRecord> list(ProjectId project, JobFilter filter, String parentage) {
        flush();
        return Stream.iterate(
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
                .filter(filter::passes);
    }

    private List<JobRecord> page(ProjectId project, JobFilter filter, String parentage, long before) {
        return read(database.sql()
                .sql("SELECT document FROM job WHERE project = :project AND " + parentage
                        + " AND user_name = COALESCE(:user, user_name) AND created >= :from AND created < :before"
                        + " ORDER BY created DESC FETCH FIRST " + PAGE + " ROWS WITH TIES")
                .param("project", project.project())
                .param("parent", filter.parentId())
                .param("user", filter.user())
                .param("from", Micros.of(filter.from()))
                .param("before", before));
    }

    public synchronized void flush() {
        List<JobRecord> jobs = List.copyOf(unwritten.values());
        if (!jobs.isEmpty()) {
            database.transact(sql -> jobs.forEach(this::write));
            jobs.forEach(job -> unwritten.remove(job.id(), job));
        }
    }

    /** Forgets the oldest jobs, past either limit. */
    public void trim() {
        long tooMany = database.sql()
                .sql("SELECT created FROM job ORDER BY created DESC LIMIT 1 OFFSET " + MAX_JOBS)
                .query(Long.class)
                .optional()
                .orElse(0L);
        long tooOld = Micros.of(clock.instant().minus(MAX_AGE));
        database.sql()
                .sql("DELETE FROM job WHERE created <= ?")
                .param(Math.max(tooMany, tooOld))
                .update();
    }

    /** So that a later project of the same id does not inherit them. */
    public synchronized void forget(ProjectId project) {
        flush();
        database.transactDurably(sql -> sql.sql("DELETE FROM job WHERE project = ?")
                .param(project.project())
                .update());
    }

    private void write(JobRecord job) {
        database.sql()
                .sql("MERGE INTO job VALUES (?, ?, ?, ?, ?, ?, ?)")
                .params(Values.list(
                        job.id().project().project(),
                        job.id().id(),
                        job.submission().parentId(),
                        job.submission().user(),
                        Micros.of(job.created()),
                        job.state() == JobState.DONE,
                        Documents.write(job)))
                .update();
    }

    private static List<JobRecord> read(JdbcClient.StatementSpec query) {
        return query.query((row, index) -> Documents.read(row.getString(1), JobRecord.class))
                .list();
    }
}
