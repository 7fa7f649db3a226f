package dev.coppice.storage;

/** How rows are cut into files, and files into blocks. */
public final class FileShape {
    /** A file is one row group, and this is about what DuckDB likes to give one thread at a time. */
    public static final int MAX_ROWS = 131_072;

    /** Before compression. A file ends with the row that takes it past this. */
    public static final int MAX_BYTES = 32 << 20;

    private static final int BLOCKS = 16;
    private static final int SMALLEST_BLOCK = 128;
    private static final int LARGEST_BLOCK = 8192;

    private FileShape() {}

    /** Wide rows get more blocks, since a block is what the writer and a reader must hold at once. */
    static int blocks(int rows, long bytes, boolean clustered) {
        return Math.max(blocks(rows, clustered), (int) Math.min(rows, bytes / (MAX_BYTES / BLOCKS)));
    }

    /** How many equal blocks a file has. Small ones pay only where the order lets a filter skip most of them. */
    public static int blocks(int rows, boolean clustered) {
        int fewest = (rows + LARGEST_BLOCK - 1) / LARGEST_BLOCK;
        return clustered ? Math.max(fewest, Math.min(BLOCKS, rows / SMALLEST_BLOCK)) : fewest;
    }
}
