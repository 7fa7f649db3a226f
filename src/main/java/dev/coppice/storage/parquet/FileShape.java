package dev.coppice.storage.parquet;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.stream.IntStream;

/** A file shape says how rows are cut into files, and files into blocks. */
public final class FileShape {
    /** A file is one row group, and this is about what DuckDB likes to give one thread at a time. */
    public static final int MAX_ROWS = 131_072;

    /** Before compression. A file ends with the row that takes it past this. */
    public static final int MAX_BYTES = 32 << 20;

    /** More would save a selective query little, for files over 15% larger than DuckDB's own. */
    private static final int CLUSTERED_BLOCKS = 32;

    private static final int SMALLEST_BLOCK = 128;
    private static final int LARGEST_CLUSTERED_BLOCK = 2048;
    private static final int LARGEST_BLOCK = 8192;
    private static final int BLOCK_BYTES = 2 << 20;

    /** DuckDB reads so many rows at a time, and keeps them as a dictionary's numbers only if one page has them all. */
    private static final int VECTOR_ROWS = 2048;

    private FileShape() {}

    public static boolean isFull(long rows, long bytes) {
        return rows >= MAX_ROWS || bytes >= MAX_BYTES;
    }

    /** How many blocks a file has. Small ones pay only where the order lets a filter skip most. */
    public static int blocks(int rows, boolean clustered) {
        int fewest = IntMath.divide(rows, clustered ? LARGEST_CLUSTERED_BLOCK : LARGEST_BLOCK, RoundingMode.CEILING);
        return clustered ? Math.max(fewest, Math.min(CLUSTERED_BLOCKS, rows / SMALLEST_BLOCK)) : fewest;
    }

    /**
     * Where each block starts, and then where the last ends. Wide rows get more blocks, since a block is what the writer and
     * a reader must hold at once.
     */
    static int[] blockBounds(int rows, long bytes, boolean clustered) {
        int blocks = Math.max(blocks(rows, clustered), (int) Math.min(rows, bytes / BLOCK_BYTES));
        int size = IntMath.divide(rows, blocks, RoundingMode.CEILING);
        int aligned = VECTOR_ROWS * IntMath.divide(size, VECTOR_ROWS, RoundingMode.CEILING);
        boolean aligns = size > (clustered ? VECTOR_ROWS - VECTOR_ROWS / CLUSTERED_BLOCKS : VECTOR_ROWS);
        int count = aligns ? IntMath.divide(rows, aligned, RoundingMode.CEILING) : blocks;
        return IntStream.rangeClosed(0, count)
                .map(block -> aligns ? Math.min(rows, block * aligned) : (int) ((long) rows * block / blocks))
                .toArray();
    }
}
