package dev.coppice.storage.parquet;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A row selection is some rows, in any order. Whatever is done to them is done a column at a time, so that only one
 * column is ever unpacked, and it stays in the processor's cache.
 *
 * @param columns gives the cells of a column, whose last is the rows' weights
 * @param order each row's place in its columns
 * @param isInOrder whether each row's place is known to be its own number
 */
public record RowSelection(IntFunction<FlatColumn> columns, int width, int[] order, boolean isInOrder) {

    public static RowSelection of(List<Segment> segments) {
        return inOrder(
                column -> PackedColumn.unpack(segments, column),
                segments.get(0).packedColumns().size(),
                segments.stream().mapToInt(Segment::rows).sum());
    }

    public static RowSelection ofBatches(List<List<FlatColumn>> batches) {
        return inOrder(
                column -> FlatColumn.concat(Lists.transform(batches, batch -> batch.get(column))),
                batches.get(0).size(),
                batches.stream().mapToInt(batch -> batch.get(0).size()).sum());
    }

    private static RowSelection inOrder(IntFunction<FlatColumn> columns, int width, int size) {
        return new RowSelection(columns, width, firstRows(size), true);
    }

    static int[] firstRows(int count) {
        int[] rows = new int[count];
        for (int row = 0; row < count; row++) {
            rows[row] = row;
        }
        return rows;
    }

    public int size() {
        return order.length;
    }

    /** In the cells' own order. */
    public FlatColumn column(int column) {
        return columns.apply(column);
    }

    /** What one of its columns has for some of its rows, as a copy. */
    FlatColumn cellsOf(FlatColumn column, int from, int to) {
        return isInOrder ? column.range(from, to) : column.select(order, from, to);
    }

    /** Rows that tie keep their order. */
    public RowSelection sortedBy(List<FlatColumn> keys) {
        return new RowSelection(columns, width, RowSorter.sort(order, keys), isInOrder && keys.isEmpty());
    }

    public RowSelection sortedByColumns(List<Integer> keys) {
        return sortedBy(keys.stream().map(this::column).toList());
    }

    public RowSelection range(int from, int to) {
        return new RowSelection(columns, width, Arrays.copyOfRange(order, from, to), isInOrder && from == 0);
    }

    long weight() {
        return cellsOf(column(width - 1), 0, size()).sum();
    }

    /** By column id, the bytes of the largest value, if that is not small. */
    public Map<Integer, Integer> largeValues(List<Column> named) {
        Map<Integer, Integer> sizes = new HashMap<>();
        if (Longs.max(column(width - 1).numbers()) > DataFile.SMALL_VALUE_BYTES) {
            for (int place = 0; place < named.size(); place++) {
                FlatColumn cells = column(place);
                long largest = cells.hasBytes() ? Longs.max(cells.numbers()) : 0;
                if (largest > DataFile.SMALL_VALUE_BYTES) {
                    sizes.put(named.get(place).id(), (int) largest);
                }
            }
        }
        return sizes;
    }

    /** Where each part ends, if it ends with the row that takes it to either limit, or with the last. */
    public int[] ends(int mostRows, long mostWeight) {
        long[] weights = column(width - 1).numbers();
        IntStream.Builder ends = IntStream.builder();
        long weight = 0;
        for (int row = 0, start = 0; row < size(); row++) {
            weight += weights[order[row]];
            if (weight >= mostWeight || row + 1 - start == mostRows || row + 1 == size()) {
                start = row + 1;
                weight = 0;
                ends.add(start);
            }
        }
        return ends.build().toArray();
    }

    /** A segment for each part. */
    public List<Segment> pack(int... ends) {
        byte[][][] packedColumns = new byte[ends.length][width][];
        List<Segment> packed = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            FlatColumn cells = column(column);
            for (int part = 0; part < ends.length; part++) {
                FlatColumn some = cellsOf(cells, part == 0 ? 0 : ends[part - 1], ends[part]);
                packedColumns[part][column] = PackedColumn.pack(some);
                if (column == width - 1) {
                    packed.add(new Segment(some.size(), some.sum(), List.of(packedColumns[part])));
                }
            }
        }
        return packed;
    }
}
