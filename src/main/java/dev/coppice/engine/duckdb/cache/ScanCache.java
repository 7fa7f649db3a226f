package dev.coppice.engine.duckdb.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.TableId;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import dev.coppice.storage.Storage;
import dev.coppice.storage.footer.FileSchema;
import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the rows of often read Parquet files in DuckDB's own format, which it reads two or three times as fast. Those
 * files never change, so nothing here is ever stale, and any of it may be thrown away. One thread fills it.
 */
public final class ScanCache implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScanCache.class);

    /** One file takes about a minute to write at most, and the files that it is made from wait as long to be deleted. */
    private static final long LARGEST_FILE_BYTES = 8L << 30;

    /** Filling shares the engine's memory with queries, which must not fail for it. */
    private static final int MEMORY_SHARE = 8;

    private static final long MOST_MEMORY_BYTES = 256 << 20;

    /** The cache is emptied when the disk has less than this left. */
    private static final long LEAST_FREE_BYTES = 2L << 30;

    private static final Duration REST_AFTER_REFUSAL = Duration.ofSeconds(5);
    private static final Duration REST_AFTER_FAILURE = Duration.ofMinutes(10);

    private record Subject(TableId table, FileSchema schema) {}

    private final DuckDb engine;
    private final Storage storage;
    private final Catalog catalog;
    private final long capacity;
    private final CacheEntries entries;
    private final CacheWriter writer;
    private final Progress progress = new Progress();
    private final ExecutorService filler = Executors.newSingleThreadExecutor(Threads.named("scan-cache", 0));
    private final Set<Subject> queued = ConcurrentHashMap.newKeySet();
    private final Cache<Subject, Demand> demands =
            Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();
    private final Cache<Subject, Duration> resting = Caffeine.newBuilder()
            .expireAfter(Expiry.writing((Subject subject, Duration rest) -> rest))
            .executor(Runnable::run)
            .build();

    /** @param capacity in bytes of disk; 0 turns it off */
    public ScanCache(DuckDb engine, Storage storage, Catalog catalog, Clock clock, long capacity) {
        this.engine = engine;
        this.storage = storage;
        this.catalog = catalog;
        this.capacity = capacity;
        this.entries = new CacheEntries(capacity, clock);
        this.writer = new CacheWriter(engine, storage, progress);
        filler.execute(this::restore);
    }

    private void restore() {
        File[] files = engine.directory().cache().toFile().listFiles();
        for (File file : Objects.requireNonNullElse(files, new File[0])) {
            try {
                entries.restore(CacheFile.open(engine, file.toPath()));
            } catch (SQLException | RuntimeException e) {
                LOG.debug("Could not open {}. Deleted: {}", file, file.delete(), e);
            }
        }
        entries.makeRoom(0, null);
    }

    public CacheLease lease() {
        return new CacheLease(entries, this::note);
    }

    private void note(CacheLease.Miss miss) {
        Table table = miss.table();
        Subject subject = new Subject(table.id(), miss.splits().get(0).footer().schema());
        if (capacity == 0 || resting.getIfPresent(subject) != null) {
            return;
        }
        Demand demand = demands.get(subject, key -> new Demand());
        demand.add(miss.splits(), miss.columns());
        if (demand.outweighs(miss.replacedBytes()) && queued.add(subject)) {
            try {
                filler.execute(() -> meet(demand, subject));
            } catch (RejectedExecutionException closed) {
                queued.remove(subject);
            }
        }
    }

    private void meet(Demand demand, Subject subject) {
        try {
            if (!fill(subject.table, subject.schema, file -> demand.wants(file.path()), demand::wants)) {
                resting.put(subject, REST_AFTER_REFUSAL);
            }
        } catch (SQLException | IOException | RuntimeException e) {
            resting.put(subject, REST_AFTER_FAILURE);
            if (!progress.isStopped()) {
                LOG.warn("Could not copy {} to the scan cache: {}", subject.table, e.toString());
            }
        } finally {
            demands.invalidate(subject);
            queued.remove(subject);
        }
    }

    /** Caches all that it can of a table, whatever its size and its use. It returns after all earlier filling has. */
    public void fill(Table table) {
        Threads.join(CompletableFuture.runAsync(
                () -> table.files().stream().map(storage::schema).distinct().forEach(schema -> {
                    try {
                        fill(table.id(), schema, file -> true, column -> true);
                    } catch (SQLException | IOException e) {
                        throw new IllegalStateException(e);
                    }
                }),
                filler));
    }

    /** False if there was nothing to add, or no room for it. */
    private boolean fill(TableId id, FileSchema schema, Predicate<DataFile> wantsFile, Predicate<Column> wantsColumn)
            throws SQLException, IOException {
        progress.check();
        try (Lease lease = catalog.lease()) {
            Table table = lease.snapshot().findTable(id).orElse(null);
            if (table == null) {
                return false;
            }
            List<DataFile> files = table.files().stream()
                    .filter(file -> storage.schema(file) == schema)
                    .toList();
            Optional<CacheFile> old = entries.find(table.id().toString(), files);
            Selection selection = Selection.of(
                    storage,
                    files,
                    schema,
                    wantsFile.or(
                            file -> old.filter(cached -> cached.holds(file)).isPresent()),
                    wantsColumn.or(
                            column -> old.filter(cached -> cached.holds(column)).isPresent()),
                    new Selection.Limits(
                            Math.min(capacity / 2, LARGEST_FILE_BYTES),
                            Math.min(engine.memoryLimit() / MEMORY_SHARE, MOST_MEMORY_BYTES)));
            if (selection.isEmpty()
                    || old.filter(selection::addsNothingTo).isPresent()
                    || freeBytes() < 2 * (LEAST_FREE_BYTES + selection.bytes())
                    || !entries.makeRoom(selection.bytes(), old.orElse(null))) {
                return false;
            }
            LOG.debug(
                    "Caching {} columns of {} files of {}",
                    selection.columns().size(),
                    selection.files().size(),
                    id);
            CacheFile written = writer.write(table.id().toString(), selection);
            // NULLs have no logical size, and even a file of one row takes a few of DuckDB's blocks.
            if (!entries.makeRoom(written.bytes(), old.orElse(null))) {
                written.delete();
                throw new IOException("The cache has no room for its " + written.bytes() + " bytes");
            }
            entries.add(written, files);
            LOG.debug("Cached {}", id);
            return true;
        }
    }

    private long freeBytes() {
        return engine.directory().root().toFile().getUsableSpace();
    }

    /** Deletes the files that are no longer wanted. */
    public void sweep() {
        if (entries.isEmpty()) {
            return;
        }
        if (freeBytes() < LEAST_FREE_BYTES) {
            entries.retireAll();
        }
        entries.retireStale(catalog.snapshot()
                .allTables()
                .collect(Collectors.toMap(table -> table.id().toString(), Table::files, (first, second) -> first)));
        for (CacheFile file : entries.removeRetired()) {
            try {
                file.delete();
            } catch (SQLException | IOException e) {
                LOG.warn("Could not delete a file of the scan cache: {}", e.toString());
            }
        }
    }

    /** DuckDB forgets an interrupt that comes between statements, so it is repeated. */
    @Override
    public void close() {
        filler.shutdown();
        progress.stop(new CoppiceException(Reason.STOPPED, "Coppice is shutting down"));
        while (!Uninterruptibles.awaitTerminationUninterruptibly(filler, Duration.ofMillis(20))) {
            writer.interrupt();
        }
    }
}
