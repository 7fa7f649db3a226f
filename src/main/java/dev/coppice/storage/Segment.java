package dev.coppice.storage;

import java.util.List;

/**
 * Some rows, as a {@link Strip} for each column. The last column is each row's weight, which is about its bytes before
 * any packing, so that rows can be cut into files of a size in any order.
 *
 * @param weight of all its rows
 */
record Segment(int rows, long weight, List<byte[]> strips) {
    private static final int OBJECT_BYTES = 24;

    static Segment of(List<Cells> columns) {
        Cells weights = columns.get(columns.size() - 1);
        return new Segment(
                weights.size(), weights.sum(), columns.stream().map(Strip::pack).toList());
    }

    long memoryBytes() {
        long bytes = 3 * OBJECT_BYTES;
        for (byte[] strip : strips) {
            bytes += OBJECT_BYTES + strip.length;
        }
        return bytes;
    }
}
