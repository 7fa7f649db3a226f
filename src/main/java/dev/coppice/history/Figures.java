package dev.coppice.history;

/**
 * Counts the bytes that a statement processed, read and was billed for.
 *
 * @param bytesProcessed by BigQuery's rule, over the partitions that it would keep and the clustered blocks that we keep
 * @param bytesAtMost the same after partition pruning alone, which is what predicts a bill
 * @param bytesRead compressed bytes handed to the engine; 0 before a run
 * @param bytesBilled the bytes processed, with BigQuery's rounding and minimum
 */
public record Figures(long bytesProcessed, long bytesAtMost, long bytesRead, long bytesBilled, long partitions) {
    public static final Figures NONE = new Figures(0, 0, 0, 0, 0);

    private static final long MEBIBYTE = 1 << 20;
    private static final long MINIMUM_PER_TABLE = 10 * MEBIBYTE;
    private static final double DOLLARS_PER_BYTE = 6.25 / (1L << 40);

    public static Figures of(long bytesProcessed, long bytesAtMost, long partitions, int tables) {
        return new Figures(bytesProcessed, bytesAtMost, 0, billed(bytesProcessed, tables), partitions);
    }

    private static long billed(long bytes, int tables) {
        long rounded = (bytes + MEBIBYTE - 1) / MEBIBYTE * MEBIBYTE;
        return bytes == 0 ? 0 : Math.max(rounded, Math.max(1, tables) * MINIMUM_PER_TABLE);
    }

    public Figures withBytesRead(long bytes) {
        return new Figures(bytesProcessed, bytesAtMost, bytes, bytesBilled, partitions);
    }

    public Figures plus(Figures other) {
        return new Figures(
                bytesProcessed + other.bytesProcessed,
                bytesAtMost + other.bytesAtMost,
                bytesRead + other.bytesRead,
                bytesBilled + other.bytesBilled,
                partitions + other.partitions);
    }

    /** The most that BigQuery would charge, at its on-demand rate. */
    public double dollars() {
        return Math.max(bytesBilled, billed(bytesAtMost, 1)) * DOLLARS_PER_BYTE;
    }
}
