package dev.coppice.engine.duckdb;

import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.WindowCall;
import org.jspecify.annotations.Nullable;

/**
 * A bound on what a window function copies into one chunk of rows, from the values that it has been given. A value reaches
 * only the rows of its own partition whose frames hold it. Partitions with one hash count as one.
 */
final class WindowCopies {
    static final int BUCKETS = 1 << 14;

    private final double frameRows;
    private final int[] rows = new int[BUCKETS];
    private final int[] largest = new int[BUCKETS];
    private long allRows;
    private long largestOfAll;
    private long allBytes;
    private long byPartitions;

    WindowCopies(WindowCall.@Nullable Frame frame) {
        frameRows = frame != null && frame.rows() ? reach(frame.start()) + 1 + reach(frame.end()) : GuardSql.CHUNK_ROWS;
    }

    private static double reach(WindowCall.Bound bound) {
        if (bound.offset() instanceof Expr.Literal literal && literal.value() instanceof Long offset) {
            return (double) offset;
        }
        return bound.edge() == WindowCall.Edge.CURRENT_ROW ? 0 : GuardSql.CHUNK_ROWS;
    }

    void add(int bucket, int bytes) {
        byPartitions -= (long) rows[bucket] * largest[bucket];
        rows[bucket] = Math.min(rows[bucket] + 1, GuardSql.CHUNK_ROWS);
        largest[bucket] = Math.max(largest[bucket], bytes);
        byPartitions += (long) rows[bucket] * largest[bucket];
        allRows++;
        allBytes += bytes;
        largestOfAll = Math.max(largestOfAll, bytes);
    }

    long bytes() {
        long byChunk = largestOfAll * Math.min(allRows, GuardSql.CHUNK_ROWS);
        return Math.min(Math.min(byChunk, byPartitions), (long) (allBytes * frameRows));
    }
}
