package dev.coppice.engine.duckdb.cache;

import dev.coppice.metadata.Column;
import dev.coppice.storage.footer.FileSplit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Counts what scans of one table's files of one schema have wanted of the cache in vain. */
final class Demand {
    /** A table that is read once is no sign of more to come. */
    private static final int LEAST_MISSES = 2;

    /** What a scan of Parquet costs however little it reads, as bytes that it could have read. */
    private static final long MISS_BYTES = 1 << 20;

    /** A scan of this much is felt, and the cache saves it most of its time. */
    private static final long LARGE_SCAN_BYTES = 8 << 20;

    /** Copying a table takes about as long as this many readings of it. */
    private static final int READINGS_PER_COPY = 10;

    private final Set<Integer> columns = new HashSet<>();
    private final Set<String> paths = new HashSet<>();
    private int misses;
    private long lostBytes;
    private boolean hasLargeScan;

    synchronized void add(List<FileSplit> splits, List<Column> needed) {
        misses++;
        long bytes = 0;
        needed.forEach(column -> columns.add(column.id()));
        for (FileSplit split : splits) {
            paths.add(split.file().path());
            bytes += split.approximateBytes(needed);
        }
        lostBytes += MISS_BYTES + bytes;
        hasLargeScan |= bytes >= LARGE_SCAN_BYTES;
    }

    /** @param replacedBytes the size of a file that serves these scans in part, whose writing would be done again */
    synchronized boolean outweighs(long replacedBytes) {
        return misses >= LEAST_MISSES && lostBytes >= replacedBytes;
    }

    /** Otherwise it can wait for a lull: small scans gain little, and lose more while a processor is copying. */
    synchronized boolean isUrgent(long tableBytes) {
        return hasLargeScan || lostBytes >= READINGS_PER_COPY * tableBytes;
    }

    synchronized boolean wants(Column column) {
        return columns.contains(column.id());
    }

    synchronized boolean wants(String path) {
        return paths.contains(path);
    }
}
