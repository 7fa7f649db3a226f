package dev.coppice.storage.parquet;

import java.util.List;

/**
 * A segment holds some rows, as a {@link PackedColumn} for each column. The last column is each row's weight, which is
 * about its bytes before any packing, so that rows can be cut into files of a size in any order.
 *
 * @param weight of all its rows
 */
public record Segment(int rows, long weight, List<byte[]> packedColumns) {
    private static final int OBJECT_BYTES = 24;

    public static Segment of(List<FlatColumn> columns) {
        FlatColumn weights = columns.get(columns.size() - 1);
        return new Segment(
                weights.size(),
                weights.sum(),
                columns.stream().map(PackedColumn::pack).toList());
    }

    public long memoryBytes() {
        long bytes = 3 * OBJECT_BYTES;
        for (byte[] packedColumn : packedColumns) {
            bytes += OBJECT_BYTES + packedColumn.length;
        }
        return bytes;
    }
}
