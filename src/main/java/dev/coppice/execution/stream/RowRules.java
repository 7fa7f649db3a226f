package dev.coppice.execution.stream;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.write.LimitedValues;
import dev.coppice.format.append.BadRows;
import dev.coppice.format.read.BadRow;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds an append's values to their columns' modes and type parameters, and notes each row that breaks them. */
record RowRules(int size, BadRows bad) {
    /** The values as the column stores them. */
    Vector apply(Column column, Vector vector) {
        Vector whole = withModes(column, column.name(), vector, new BitSet(), IntUnaryOperator.identity());
        if (!LimitedValues.hasLimits(column)) {
            return whole;
        }
        @Nullable Object[] fitted = new Object[size];
        for (int row = 0; row < size; row++) {
            try {
                fitted[row] = LimitedValues.fit(column, whole.get(row));
            } catch (CoppiceException e) {
                bad.add(row, new BadRow(0, e.text()));
            }
        }
        return Vector.of(column.type(), Arrays.asList(fitted));
    }

    /** Refuses the rows that lie outside a decorator's partition, with which a stream could never be committed. */
    static void checkPartition(Table table, String label, Batch rows) {
        Partitioning partitioning = table.layout().partitioning();
        if (partitioning == null || table.layout().isByIngestionTime()) {
            return;
        }
        PartitionId named = table.partitionNamed(label);
        Column column = table.schema().column(partitioning.columnId());
        Vector keys = rows.columns().get(table.schema().columns().indexOf(column));
        BadRows bad = new BadRows();
        for (int row = 0; row < rows.size(); row++) {
            if (!partitioning.partitionOfValue(keys.get(row)).equals(named)) {
                bad.add(
                        row,
                        new BadRow(0, column.name(), "The value is outside the destination partition " + label + "."));
            }
        }
        bad.check();
    }

    /**
     * Refuses NULL where a value is required, and makes a missing array an empty one.
     *
     * @param absent the values whose struct is NULL itself
     * @param rowOf the row that each of the values is in
     */
    private Vector withModes(Column column, String path, Vector vector, BitSet absent, IntUnaryOperator rowOf) {
        if (column.required()) {
            vector.nulls().stream()
                    .filter(index -> !absent.get(index))
                    .forEach(index -> bad.add(rowOf.applyAsInt(index), new BadRow(0, path, "Missing required field.")));
        }
        if (vector instanceof Vector.Lists lists) {
            IntUnaryOperator outer = element -> rowOf.applyAsInt(listOf(element, lists.offsets()));
            return new Vector.Lists(
                    lists.offsets(),
                    withModes(column.withRequired(false), path, lists.elements(), new BitSet(), outer),
                    absent);
        }
        if (vector instanceof Vector.Structs structs) {
            List<Vector> fields = new ArrayList<>();
            for (Column field : column.fields()) {
                Vector values = structs.fields().get(fields.size());
                fields.add(withModes(field, path + "." + field.name(), values, structs.nulls(), rowOf));
            }
            return new Vector.Structs(fields, structs.nulls());
        }
        return vector;
    }

    /** The last list that starts no later than the element. */
    private static int listOf(int element, int[] offsets) {
        int low = 0;
        for (int high = offsets.length - 1; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (offsets[middle] <= element) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
