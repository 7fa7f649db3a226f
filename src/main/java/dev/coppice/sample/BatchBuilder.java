package dev.coppice.sample;

import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Builds batches a value at a time, in the order of the columns and then of the rows. */
final class BatchBuilder {
    private final Values[] columns;
    private int column;
    private int rows;

    /** One column so far. For text, each number is where that row's text ends. */
    private static final class Values {
        final ScalarType type;
        final BitSet nulls = new BitSet();
        long[] numbers = new long[64];
        byte[] text = {};
        int textLength;

        Values(Type type) {
            this.type = (ScalarType) type;
        }

        Vector take(int rows) {
            BitSet taken = (BitSet) nulls.clone();
            nulls.clear();
            if (type != ScalarType.STRING) {
                return new Vector.Longs(type, Arrays.copyOf(numbers, rows), taken);
            }
            int[] offsets = new int[rows + 1];
            for (int row = 0; row < rows; row++) {
                offsets[row + 1] = (int) numbers[row];
            }
            textLength = 0;
            return new Vector.Binaries(type, Arrays.copyOf(text, offsets[rows]), offsets, taken);
        }
    }

    BatchBuilder(List<Type> types) {
        this.columns = types.stream().map(Values::new).toArray(Values[]::new);
    }

    BatchBuilder number(long value) {
        Values values = columns[column];
        if (rows == values.numbers.length) {
            values.numbers = Arrays.copyOf(values.numbers, 2 * rows);
        }
        values.numbers[rows] = value;
        if (++column == columns.length) {
            column = 0;
            rows++;
        }
        return this;
    }

    BatchBuilder numberIf(boolean present, long value) {
        return present ? number(value) : none();
    }

    BatchBuilder none() {
        columns[column].nulls.set(rows);
        return endText();
    }

    BatchBuilder text(byte[] utf8) {
        return append(utf8).endText();
    }

    BatchBuilder textIf(boolean present, byte[] utf8) {
        return present ? text(utf8) : none();
    }

    BatchBuilder append(byte[] utf8) {
        Values values = columns[column];
        if (values.textLength + utf8.length > values.text.length) {
            values.text = Arrays.copyOf(values.text, 2 * (values.textLength + utf8.length));
        }
        System.arraycopy(utf8, 0, values.text, values.textLength, utf8.length);
        values.textLength += utf8.length;
        return this;
    }

    BatchBuilder endText() {
        return number(columns[column].textLength);
    }

    /** The rows since the last batch. */
    Batch take() {
        int size = rows;
        rows = 0;
        return new Batch(
                size, Stream.of(columns).map(values -> values.take(size)).toList());
    }
}
