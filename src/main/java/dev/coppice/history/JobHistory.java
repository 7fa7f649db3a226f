package dev.coppice.history;

import com.google.common.base.Preconditions;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.JobRepository.Entry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps the records of jobs in the catalog's database. A record is queued and written within a second, so that a query does
 * not wait for it; a job that changes data has its record written through.
 */
public final class JobHistory {
    public static final int MAX_JOBS = 50_000;
    public static final Duration MAX_AGE = Duration.ofDays(180);

    private static final Comparator<JobRecord> NEWEST_FIRST = Comparator.comparing(JobRecord::created)
            .reversed()
            .thenComparing(job -> job.id().id());

    private final Database database;
    private final JobRepository rows;
    private final Clock clock;
    private final Instant opened;
    private final Map<JobId, JobRecord> unwritten = new ConcurrentHashMap<>();

    private final int maxJobs;

    /** How many jobs were written since they were last counted, which reads them all. */
    private final AtomicLong uncounted;

    /** What a user has in history. Scripts' statements are a share of their own. */
    private record Share(String user, boolean statements) {}

    public JobHistory(Database database, Clock clock) {
        this(database, clock, MAX_JOBS);
    }

    JobHistory(Database database, Clock clock, int maxJobs) {
        this.maxJobs = maxJobs;
        this.uncounted = new AtomicLong(maxJobs);
        this.database = database;
        this.rows = database.repository(JobRepository.class);
        this.clock = clock;
        this.opened = clock.instant();
        failUnfinished();
    }

    private void failUnfinished() {
        Failure interrupted = new Failure(
                Reason.STOPPED,
                "The server stopped while the job was running. Each of its changes was made whole or not at all.",
                null);
        Set<String> scopes = new HashSet<>();
        for (JobRow row : rows.findUnfinished()) {
            JobRecord job = row.toRecord();
            save(job.failed(interrupted, opened));
            scopes.add(job.submission().transactionScope());
        }
        if (!scopes.isEmpty()) {
            rows.findInTransactions().stream()
                    .map(JobRow::toRecord)
                    .filter(job -> job.awaitsCommit()
                            && scopes.contains(job.submission().transactionScope()))
                    .forEach(job -> save(job.within(Effect.TransactionState.UNKNOWN)));
        }
        flush();
    }

    /** A transaction that an earlier process left open, with no job that could have committed it, went with that process. */
    private JobRecord read(JobRow row) {
        JobRecord job = row.toRecord();
        return job.awaitsCommit() && job.created().isBefore(opened.truncatedTo(ChronoUnit.MICROS))
                ? job.within(Effect.TransactionState.ROLLED_BACK)
                : job;
    }

    public void save(JobRecord job) {
        unwritten.put(job.id(), job);
    }

    /** The queued records go with it, so that a COMMIT is never on record without the statements that it settled. */
    public synchronized void saveDurably(JobRecord job) {
        save(job);
        if (!database.isEphemeral()) {
            writeQueued(database::transactDurably);
        }
    }

    public synchronized void withdraw(JobId id) {
        unwritten.remove(id);
        delete(List.of(id));
    }

    public Optional<JobRecord> find(JobId id) {
        return Optional.ofNullable(unwritten.get(id)).or(() -> rows.findById(id).map(this::read));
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
        Map<JobId, JobRecord> queued = Map.copyOf(unwritten);
        Stream<JobRecord> written = Stream.iterate(
                        page(project, filter, withChildren, filter.to().plus(1, ChronoUnit.MICROS)),
                        page -> !page.isEmpty(),
                        page -> page.size() < JobRepository.PAGE
                                ? List.of()
                                : page(
                                        project,
                                        filter,
                                        withChildren,
                                        page.get(page.size() - 1).created()))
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

    private List<JobRecord> page(ProjectId project, JobFilter filter, boolean withChildren, Instant before) {
        String owner = filter.user() == null ? null : filter.user().identity();
        List<JobRow> page = withChildren
                ? rows.pageOfAll(project.project(), owner, filter.from(), before)
                : rows.pageOfChildren(filter.parentId(), project.project(), owner, filter.from(), before);
        return page.stream().map(this::read).sorted(NEWEST_FIRST).toList();
    }

    public synchronized void flush() {
        writeQueued(database::transact);
    }

    /** While the catalog has no room for them, the records stay queued. */
    private void writeQueued(Consumer<Runnable> transaction) {
        List<JobRecord> jobs = List.copyOf(unwritten.values());
        if (!jobs.isEmpty() && database.fault().isEmpty()) {
            transaction.accept(() ->
                    jobs.stream().filter(job -> unwritten.containsKey(job.id())).forEach(this::write));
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
        delete(Lists.transform(rows.findCreatedBy(clock.instant().minus(MAX_AGE)), Entry::jobId));
        if (uncounted.get() >= maxJobs / 10) {
            uncounted.set(0);
            delete(surplus());
        }
    }

    /** The largest share loses its oldest job first, so that nobody's flood pushes out the jobs of others. */
    private List<JobId> surplus() {
        Map<Share, Deque<Entry>> shares = new HashMap<>();
        Multiset<Share> weights = HashMultiset.create();
        for (Entry entry : rows.findFinished()) {
            Share share = new Share(entry.owner(), entry.child());
            shares.computeIfAbsent(share, absent -> new ArrayDeque<>()).add(entry);
            weights.add(share, entry.weight());
        }
        List<JobId> ids = new ArrayList<>();
        while (weights.size() > maxJobs) {
            Share largest = Collections.max(weights.elementSet(), Comparator.comparingInt(weights::count));
            Entry oldest = Objects.requireNonNull(shares.get(largest)).removeLast();
            weights.remove(largest, oldest.weight());
            ids.add(oldest.jobId());
        }
        return ids;
    }

    /** A page at a time, so that commits need not wait long. */
    private void delete(List<JobId> ids) {
        for (List<JobId> page : Lists.partition(ids, JobRepository.PAGE)) {
            database.transact(() -> page.forEach(rows::deleteById));
        }
    }

    /** So that a later project of the same id does not inherit them. */
    public synchronized void forget(ProjectId project) {
        unwritten.keySet().removeIf(id -> id.project().equals(project));
        database.transactDurably(() -> rows.deleteOfProject(project.project()));
    }

    /** With its statements. */
    public synchronized void forget(JobId id) {
        database.transactDurably(() -> rows.deleteWithChildren(id.project().project(), id.id()));
        unwritten
                .values()
                .removeIf(job -> job.id().equals(id) || job.submission().isPartOf(id));
    }

    /** Only for an ephemeral server, since it goes round the catalog's checksum, which a later start would compare. */
    public void clear() {
        Preconditions.checkState(database.isEphemeral());
        // This cuts short a flush that is under way.
        unwritten.clear();
        synchronized (this) {
            if (rows.count() > 0) {
                database.transact(rows::truncate);
            }
        }
    }

    private void write(JobRecord job) {
        JobRow row = JobRow.of(job);
        uncounted.addAndGet(row.weight());
        rows.merge(row.values());
    }
}
