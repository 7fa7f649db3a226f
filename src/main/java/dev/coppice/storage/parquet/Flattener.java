package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.type.RowLimit;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A flattener turns a batch into {@link FlatColumn flat columns}, and refuses rows that a table cannot hold. After the
 * table's own columns comes one for each decimal that it is clustered by, since a decimal's stored bytes are not in its
 * order, and then the rows' weights.
 */
public final class Flattener {
    /** An array's element may take one byte here, but takes dozens while its page is made. */
    private static final int ELEMENT_WEIGHT = 8;

    private final List<Column> columns;
    private final List<Integer> decimalKeys = new ArrayList<>();
    private final List<Integer> keys = new ArrayList<>();

    public Flattener(List<Column> columns, List<Integer> clustering) {
        this.columns = columns;
        for (int id : clustering) {
            int place = placeOf(id, columns);
            Type type = columns.get(place).type();
            if (type == ScalarType.NUMERIC || type == ScalarType.BIGNUMERIC) {
                keys.add(columns.size() + decimalKeys.size());
                decimalKeys.add(place);
            } else {
                keys.add(place);
            }
        }
    }

    public static int placeOf(int columnId, List<Column> columns) {
        return columns.stream().map(Column::id).toList().indexOf(columnId);
    }

    /** The columns that give the clustering order. */
    public List<Integer> keys() {
        return keys;
    }

    public List<FlatColumn> flatten(Batch batch) {
        List<FlatColumn> flat = new ArrayList<>();
        long[] elements = new long[batch.size()];
        for (int place = 0; place < columns.size(); place++) {
            Column column = columns.get(place);
            Vector vector = batch.columns().get(place);
            flat.add(
                    ValueTree.holds(column.type())
                            ? ValueTree.of(column, vector, elements)
                            : scalars(column, vector, batch.size()));
        }
        long[] weights = weigh(flat, batch.size());
        RowLimit.checkStored(Longs.max(weights));
        Arrays.setAll(weights, row -> weights[row] + ELEMENT_WEIGHT * elements[row]);
        for (int place : decimalKeys) {
            ScalarType type = (ScalarType) columns.get(place).type();
            flat.add(ScalarCells.decimalKeys(type, batch.columns().get(place), batch.size()));
        }
        flat.add(FlatColumn.ofNumbers(weights, new BitSet()));
        return flat;
    }

    private static FlatColumn scalars(Column column, Vector vector, int size) {
        FlatColumn cells = ScalarCells.of((ScalarType) column.type(), vector, size);
        if (column.required() && !cells.nulls().isEmpty()) {
            throw missing(column);
        }
        return cells;
    }

    static CoppiceException missing(Column column) {
        return CoppiceException.invalidQuery("Required field " + column.name() + " cannot be null");
    }

    /** A column of nothing but NULLs weighs a bit for each, so that a wide and sparse table gets no tiny files. */
    private static long[] weigh(List<FlatColumn> columns, int size) {
        List<FlatColumn> filled =
                columns.stream().filter(cells -> !cells.isAllNull()).toList();
        long[] weights = new long[size];
        Arrays.fill(weights, (columns.size() - filled.size() + Byte.SIZE - 1) / Byte.SIZE);
        filled.forEach(cells -> weigh(cells, weights));
        return weights;
    }

    /** A NULL weighs one, and anything else what it takes in a page before encoding. */
    private static void weigh(FlatColumn cells, long[] weights) {
        if (cells.hasBytes()) {
            long[] lengths = cells.numbers();
            for (int row = 0; row < weights.length; row++) {
                weights[row] += Integer.BYTES + lengths[row];
            }
        } else {
            for (int row = 0; row < weights.length; row++) {
                weights[row] += Long.BYTES;
            }
        }
        BitSet nulls = cells.nulls();
        for (int row = nulls.nextSetBit(0); row >= 0; row = nulls.nextSetBit(row + 1)) {
            weights[row] += 1 - (cells.hasBytes() ? Integer.BYTES + cells.length(row) : Long.BYTES);
        }
    }
}
