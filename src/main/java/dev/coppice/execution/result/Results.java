package dev.coppice.execution.result;

import dev.coppice.access.Access;
import dev.coppice.access.Reopening;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.LruCache;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.Build;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.AnonymousTables;
import dev.coppice.session.NameResolver;
import dev.coppice.session.Session;
import dev.coppice.session.VirtualTables;
import dev.coppice.storage.Storage;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Keeps the anonymous tables that hold queries' rows. They last for a day, or until the server stops or newer ones need the
 * room.
 */
public final class Results implements VirtualTables, AnonymousTables, AutoCloseable {
    public static final Duration LIFETIME = Dataset.ANONYMOUS_LIFETIME;

    private static final int MAX_RESULTS = 10_000;
    private static final long MAX_DISK_BYTES = 20L << 30;
    private static final long MAX_MEMORY_BYTES = Runtime.getRuntime().maxMemory() / 16;
    private static final long MAX_BYTES_IN_MEMORY_EACH = MAX_MEMORY_BYTES / 16;

    private final Storage storage;
    private final StoredRows stored;
    private final Clock clock;
    private final LruCache<TableId, Result> all = new LruCache<>(MAX_RESULTS);
    private final LruCache<TableId, Result> inMemory = new LruCache<>(MAX_MEMORY_BYTES);

    /** Moves old results to disk off the query's path. Only if it falls behind does the query do so itself. */
    private final ExecutorService spills = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(16),
            Threads.named("results", 0),
            new ThreadPoolExecutor.CallerRunsPolicy());

    public Results(Storage storage, StoredRows stored, Clock clock) {
        this.storage = storage;
        this.stored = stored;
        this.clock = clock;
    }

    /** One bound serves for both the count and the disk. A huge result is still kept, at the cost of half the others. */
    private static long weightOf(Result result) {
        return Math.min(MAX_RESULTS / 2, 1 + result.bytesOnDisk() / (MAX_DISK_BYTES / MAX_RESULTS));
    }

    /** Runs the query, and keeps its rows. */
    public Result store(Schema schema, QueryExecution query, Session session) {
        boolean ordered = query.sorts();
        return query.runOnCluster(() -> buildOf(schema), work -> ScratchTable.gather(storage, schema, work))
                .map(table -> keep(schema, ordered, new Result.OnDisk(table), session))
                .orElseGet(() -> query.inAnyOrder().read(rows -> store(schema, ordered, rows, session)));
    }

    private static Build buildOf(Schema schema) {
        return new Build(
                schema,
                Layout.PLAIN,
                UnaryOperator.identity(),
                rows -> rows.map(batch -> OutputArrays.settle(batch, schema)));
    }

    /** Reads the rows to their end, closes them, and keeps them. */
    public Result store(Schema schema, RowStream rows, Session session) {
        return store(schema, true, rows, session);
    }

    private Result store(Schema schema, boolean ordered, RowStream rows, Session session) {
        List<Batch> head = new ArrayList<>();
        long bytes = 0;
        Result.Rows kept = new Result.InMemory(head);
        try (rows) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                head.add(OutputArrays.settle(batch, schema));
                bytes += BatchSizes.of(batch);
                if (bytes > MAX_BYTES_IN_MEMORY_EACH) {
                    RowStream whole = RowStream.concat(List.of(() -> RowStream.of(head), () -> rows::next));
                    kept = new Result.OnDisk(ScratchTable.write(storage, schema, whole, session.progress()));
                    break;
                }
            }
        }
        Result result = keep(schema, ordered, kept, session);
        if (kept instanceof Result.InMemory) {
            inMemory.put(result.id(), result, bytes)
                    .forEach(evicted -> spills.execute(() -> evicted.moveToDisk(storage)));
        }
        return result;
    }

    private Result keep(Schema schema, boolean ordered, Result.Rows rows, Session session) {
        TableId id = TableId.ofResult(session.user().anonymousDataset(session.project()));
        Result result = new Result(
                id,
                session.user(),
                schema,
                ordered,
                session.accessControl().takeReads(),
                rows,
                stored,
                clock.instant().plus(LIFETIME));
        all.put(id, result, weightOf(result)).forEach(this::discard);
        return result;
    }

    /** The result, if it has not expired, and the user may still read it. */
    public Result get(TableId id, Access access) {
        Result result = find(id).orElseThrow(() -> expired(id));
        result.checkReadable(access);
        return result;
    }

    private static CoppiceException expired(TableId id) {
        return new CoppiceException(
                Reason.NOT_FOUND, "Not found: " + id.describe() + ". The query's results have expired: run it again.");
    }

    /** The same for a statement that reads it, and so relies on all that it did. */
    public Result get(TableId id, Session session) {
        Result result = get(id, session.access());
        result.needs().forEach(session.accessControl()::relyOn);
        return result;
    }

    /** Its rows as files, which last as long as it does. */
    public Table filesOf(Result result) {
        result.moveToDisk(storage);
        inMemory.remove(result.id());
        Table table = result.asTable();
        if (!(table.definition() instanceof Definition.Scratch)) {
            throw expired(result.id());
        }
        return table;
    }

    public Optional<Result> find(TableId id) {
        return all.find(id).filter(result -> result.isAlive(clock.instant()));
    }

    @Override
    public Optional<Table> find(List<String> path, NameResolver paths, Session session) {
        return TableId.isResultName(path.get(path.size() - 1))
                        && paths.table(path).isResult()
                ? Optional.of(get(paths.table(path), session).asTable())
                : Optional.empty();
    }

    @Override
    public Optional<Table> find(TableId id, Access access) {
        return id.isResult() ? Optional.of(get(id, access).asTable()) : Optional.empty();
    }

    /** Frees what has expired. */
    public void cleanUp() {
        Instant now = clock.instant();
        discardIf(result -> !result.isAlive(now));
    }

    /** Deletes the results that a project has, and those that were read from it. */
    public void forget(ProjectId project) {
        discardIf(result -> result.id().projectId().equals(project)
                || result.needs().stream()
                        .anyMatch(need -> need.resource().projectId().equals(project)));
    }

    public void clear() {
        discardIf(result -> true);
    }

    public void forget(Result result) {
        all.remove(result.id());
        discard(result);
    }

    public void forget(User owner) {
        discardIf(result -> result.owner().is(owner));
    }

    public void keepClosed(Snapshot before, Snapshot after) {
        if (Reopening.isPossible(before, after)) {
            discardIf(result -> Reopening.opens(result.owner(), result.needs(), before, after));
        }
    }

    private void discardIf(Predicate<Result> test) {
        all.removeIf(test).forEach(this::discard);
    }

    private void discard(Result result) {
        inMemory.remove(result.id());
        result.delete();
    }

    @Override
    public void close() {
        Threads.drain(spills);
    }
}
