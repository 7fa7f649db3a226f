package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
import dev.coppice.metadata.Column;
import dev.coppice.type.RowLimit;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A flattener turns a batch into {@link FlatColumn flat columns}, and refuses rows that a table cannot hold. After the
 * table's own columns comes one for each decimal that it is clustered by, since a decimal's stored bytes are not in its
 * order, and then the rows' weights.
 */
public final class Flattener {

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
        long[] weights = new long[batch.size()];
        for (int place = 0; place < columns.size(); place++) {
            FlatColumn cells = cells(columns.get(place), batch.columns().get(place), batch.size());
            weigh(cells, weights);
            flat.add(cells);
        }
        RowLimit.checkStored(Longs.max(weights));
        for (int place : decimalKeys) {
            ScalarType type = (ScalarType) columns.get(place).type();
            flat.add(ValueBytes.decimalKeys(type, batch.columns().get(place), batch.size()));
        }
        flat.add(FlatColumn.ofNumbers(weights, new BitSet()));
        return flat;
    }

    private static FlatColumn cells(Column column, Vector vector, int size) {
        FlatColumn cells;
        if (vector instanceof Vector.Longs longs) {
            cells = FlatColumn.ofNumbers(longs.values(), longs.nulls());
        } else if (vector instanceof Vector.Binaries binaries) {
            cells = FlatColumn.ofBytes(binaries.data(), binaries.offsets(), binaries.nulls());
        } else if (vector instanceof Vector.Doubles doubles) {
            long[] bits = new long[size];
            for (int row = 0; row < size; row++) {
                bits[row] = Double.doubleToLongBits(doubles.values()[row]);
            }
            cells = FlatColumn.ofNumbers(bits, doubles.nulls());
        } else if (vector instanceof Vector.Numerics numerics) {
            int[] offsets = IntStream.rangeClosed(0, size)
                    .map(row -> row * Vector.Numerics.WIDTH)
                    .toArray();
            cells = FlatColumn.ofBytes(numerics.data(), offsets, numerics.nulls());
        } else {
            cells = ValueBytes.of(column, vector, size);
        }
        if (column.required() && !cells.nulls().isEmpty()) {
            throw ValueBytes.missing(column);
        }
        return cells;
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
