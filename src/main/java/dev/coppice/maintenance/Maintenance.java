package dev.coppice.maintenance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.TableId;
import dev.coppice.engine.Engine;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.session.OpenTransactions;
import dev.coppice.storage.Storage;
import dev.coppice.storage.file.DamagedFileException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Re-clusters tables in the background, and frees the files of what has expired. */
public final class Maintenance implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);
    private static final Duration PAUSE = Duration.ofSeconds(2);

    /** More writes tend to follow a write, so a table is left alone this long, unless files pile up. */
    static final Duration QUIET = Duration.ofSeconds(10);

    private static final int PILE = 64;
    private static final Duration REST_AFTER_FAILURE = Duration.ofMinutes(10);

    /** Small partitions are rewritten together, in one query and one commit, up to this size. */
    private static final long STEP_BYTES = 256 << 20;

    private record Place(UUID table, PartitionId partition) {}

    private final Catalog catalog;
    private final Clock clock;
    private final Reclusterer reclusterer;
    private final Progress progress = new Progress();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("maintenance", 0));
    private final Cache<Place, Instant> restsUntil =
            Caffeine.newBuilder().maximumSize(10L * Partitioning.MAX_PARTITIONS).build();

    /** Starts at once, on a thread of its own. */
    public Maintenance(Catalog catalog, Storage storage, Engine engine, OpenTransactions transactions, Clock clock) {
        this.catalog = catalog;
        this.clock = clock;
        this.reclusterer = new Reclusterer(catalog, storage, engine, transactions);
        timer.scheduleWithFixedDelay(this::catchUp, PAUSE.toMillis(), PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Returns once nothing is due. Tables take turns, a step at a time. */
    public synchronized void catchUp() {
        try {
            catalog.dropExpired();
            for (boolean worked = true; worked; ) {
                worked = false;
                for (Table table : catalog.snapshot().allTables().toList()) {
                    progress.check();
                    worked |= !due(table).isEmpty() && step(table.id());
                }
            }
        } catch (RuntimeException e) {
            report("the catalog", e);
        }
    }

    private boolean step(TableId id) {
        try (Lease lease = catalog.lease()) {
            Table table = lease.snapshot().findTable(id).orElse(null);
            List<Partition> parts = table == null ? List.of() : due(table);
            if (table == null || parts.isEmpty()) {
                return false;
            }
            try {
                LOG.debug("Re-clustering {}", id);
                reclusterer.rewrite(table, parts, progress);
            } catch (DamagedFileException e) {
                rest(table, e.file().partition());
                report(id, e);
            } catch (RuntimeException | OutOfMemoryError e) {
                parts.forEach(part -> rest(table, part.id()));
                report(id, e);
            }
            LOG.debug("Done with {}", id);
            return true;
        }
    }

    /** The next step's work, as the files to rewrite in each partition. */
    private List<Partition> due(Table table) {
        if (!table.definition().isWritable() || table.id().datasetId().isTemporary()) {
            return List.of();
        }
        Instant now = clock.instant();
        List<Partition> parts = new ArrayList<>();
        long bytes = 0;
        for (Partition partition : table.files().partitions()) {
            List<DataFile> files = Disorder.filesToRewrite(table.layout(), partition);
            if (files.isEmpty() || isResting(table, partition.id(), now)) {
                continue;
            }
            if (files.size() >= PILE || !partition.written().plus(QUIET).isAfter(now)) {
                parts.add(new Partition(partition.id(), files));
                bytes += parts.get(parts.size() - 1).logicalBytes();
            }
            if (bytes >= STEP_BYTES) {
                break;
            }
        }
        return parts;
    }

    private void rest(Table table, PartitionId partition) {
        restsUntil.put(new Place(table.key(), partition), clock.instant().plus(REST_AFTER_FAILURE));
    }

    private boolean isResting(Table table, PartitionId partition, Instant now) {
        Instant until = restsUntil.getIfPresent(new Place(table.key(), partition));
        return until != null && now.isBefore(until);
    }

    private void report(Object subject, Throwable failure) {
        if (!timer.isShutdown()) {
            LOG.warn("Could not maintain {}, and will try again: {}", subject, failure.toString());
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        progress.stop(new CoppiceException(Reason.STOPPED, "Coppice is shutting down"));
        Threads.drain(timer);
    }
}
