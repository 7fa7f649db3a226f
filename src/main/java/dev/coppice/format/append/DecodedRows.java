package dev.coppice.format.append;

import dev.coppice.format.read.BadRow;
import dev.coppice.vector.Batch;
import dev.coppice.vector.VectorBuilder;
import java.util.BitSet;
import java.util.stream.Stream;

/**
 * An append's rows in all of a table's columns, with NULL for whatever they lack. A bad row's values mean nothing.
 *
 * @param stated the places of the columns that the writer's schema has
 */
public record DecodedRows(Batch batch, BitSet stated, BadRows bad) {
    public interface Reader {
        /** Sets a row of the columns' vectors, or throws a {@code BadRow}. */
        void read(VectorBuilder[] vectors, int row);
    }

    public static DecodedRows read(WriterFields fields, int count, Allowance allowance, Reader reader) {
        allowance.spend(count * fields.width());
        VectorBuilder[] vectors = fields.columns().stream()
                .map(column -> new VectorBuilder(column.type(), count))
                .toArray(VectorBuilder[]::new);
        BadRows bad = new BadRows();
        for (int row = 0; row < count; row++) {
            try {
                reader.read(vectors, row);
            } catch (BadRow fault) {
                bad.add(row, fault);
            }
        }
        Batch batch = new Batch(
                count, Stream.of(vectors).map(vector -> vector.build(count)).toList());
        return new DecodedRows(batch, fields.stated(), bad);
    }
}
