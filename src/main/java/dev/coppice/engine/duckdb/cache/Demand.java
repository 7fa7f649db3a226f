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

    private final Set<Integer> columns = new HashSet<>();
    private final Set<String> paths = new HashSet<>();
    private int misses;
    private long lostBytes;

    synchronized void add(List<FileSplit> splits, List<Column> needed) {
        misses++;
        lostBytes += MISS_BYTES;
        needed.forEach(column -> columns.add(column.id()));
        for (FileSplit split : splits) {
            paths.add(split.file().path());
            lostBytes += split.approximateBytes(needed);
        }
    }

    /** @param replacedBytes the size of a file that serves these scans in part, whose writing would be done again */
    synchronized boolean outweighs(long replacedBytes) {
        return misses >= LEAST_MISSES && lostBytes >= replacedBytes;
    }

    synchronized boolean wants(Column column) {
        return columns.contains(column.id());
    }

    synchronized boolean wants(String path) {
        return paths.contains(path);
    }
}
