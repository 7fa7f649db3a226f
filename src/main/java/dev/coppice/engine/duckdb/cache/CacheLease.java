package dev.coppice.engine.duckdb.cache;

import com.google.common.collect.Lists;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Table;
import dev.coppice.storage.footer.FileSplit;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.storage.scan.SplitCache;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** One query's use of the scan cache. The files that it was given stay until it is closed. */
public final class CacheLease implements AutoCloseable {
    private final CacheEntries entries;
    private final Consumer<Miss> misses;
    private final List<CacheFile> held = new ArrayList<>();
    private final List<Miss> smallMisses = new ArrayList<>();
    private boolean served;
    private boolean damaged;

    /**
     * Asks for some columns of splits of files with one schema.
     *
     * @param inOrder whether the rows must come in the order of the splits
     * @param skipsByItself whether the scan's filters rule out the other blocks of those files as quickly as a list would
     */
    public record Wanted(
            Table table, List<FileSplit> splits, List<Column> columns, boolean inOrder, boolean skipsByItself) {}

    /**
     * Tells of splits that had to be read from Parquet.
     *
     * @param replacedBytes the size of the file that has the needed columns of the scan's other splits, if there is one
     */
    record Miss(Table table, List<FileSplit> splits, List<Column> columns, long replacedBytes) {}

    CacheLease(CacheEntries entries, Consumer<Miss> misses) {
        this.entries = entries;
        this.misses = misses;
    }

    public synchronized Optional<SplitCache.Hit> find(Wanted wanted) {
        List<FileSplit> splits = wanted.splits;
        CacheFile file = entries.find(wanted.table.id().toString(), Lists.transform(splits, FileSplit::file))
                .filter(found -> wanted.columns.stream().allMatch(found::holds))
                .orElse(null);
        if (file == null || !entries.acquire(file)) {
            miss(new Miss(wanted.table, splits, wanted.columns, 0));
            return Optional.empty();
        }
        held.add(file);
        Optional<SplitCache.Hit> hit = file.select(wanted);
        List<FileSplit> missed = hit.map(SplitCache.Hit::missed).orElse(List.of());
        if (!missed.isEmpty()) {
            miss(new Miss(wanted.table, missed, wanted.columns, file.bytes()));
            if (wanted.inOrder
                    && !splits.subList(splits.size() - missed.size(), splits.size())
                            .equals(missed)) {
                return Optional.empty();
            }
        }
        served |= hit.isPresent();
        return hit;
    }

    /** A small table is worth a file only where it is read beside one that has one. */
    private void miss(Miss miss) {
        if (miss.table.isPast()) {
            // The cache is filled from the present alone.
            return;
        }
        if (miss.table.files().rows() > FileShape.MAX_ROWS) {
            misses.accept(miss);
        } else {
            smallMisses.add(miss);
        }
    }

    public synchronized boolean hasServed() {
        return served;
    }

    /** Whether the query might not have failed without the cache. Files that may be damaged go when it is closed. */
    public synchronized boolean isSuspectIn(CoppiceException failure) {
        if (!served || !(failure.getCause() instanceof SQLException cause)) {
            return false;
        }
        damaged = failure.reason() == Reason.INVALID || failure.reason() == Reason.INTERNAL_ERROR;
        if (damaged) {
            LoggerFactory.getLogger(CacheLease.class).warn("Dropping a part of the scan cache: {}", cause.toString());
        }
        return failure.reason() != Reason.STOPPED && failure.reason() != Reason.RESOURCES_EXCEEDED;
    }

    @Override
    public synchronized void close() {
        held.forEach(file -> entries.release(file, damaged));
        held.clear();
        if (served) {
            smallMisses.forEach(misses);
        }
        smallMisses.clear();
    }
}
