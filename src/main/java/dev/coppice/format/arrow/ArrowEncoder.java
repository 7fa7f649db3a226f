package dev.coppice.format.arrow;

import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StorageForm;
import dev.coppice.type.Type;
import dev.coppice.vector.RowRange;
import dev.coppice.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Writes record batches of {@link ArrowFields}, straight from the rows' vectors. Not thread-safe. */
public final class ArrowEncoder {
    private final List<Column> columns;
    private final BatchMessage message;

    /** Some of a vector's rows. */
    private record Run(Vector vector, int from, int to) {
        int size() {
            return to - from;
        }

        int[] offsets() {
            return vector instanceof Vector.Lists lists ? lists.offsets() : ((Vector.Binaries) vector).offsets();
        }

        int contents() {
            return offsets()[to] - offsets()[from];
        }

        Run elements() {
            return new Run(((Vector.Lists) vector).elements(), offsets()[from], offsets()[to]);
        }

        Run field(int place) {
            return new Run(((Vector.Structs) vector).fields().get(place), from, to);
        }
    }

    /** @param codec null for none */
    public ArrowEncoder(List<Column> columns, @Nullable BufferCodec codec) {
        this.columns = columns;
        this.message = new BatchMessage(codec);
    }

    /** One IPC message with all the rows, in parts that are good until the next call. */
    public List<ByteBuffer> encode(List<RowRange> rows) {
        for (int i = 0; i < columns.size(); i++) {
            int place = i;
            addColumn(
                    columns.get(place),
                    each(rows, range -> new Run(range.batch().columns().get(place), range.from(), range.to())));
        }
        return message.finish(RowRange.rowsIn(rows));
    }

    private static <T> List<Run> each(List<T> sources, Function<T, Run> change) {
        return sources.stream().map(change).toList();
    }

    private static int sum(List<Run> runs, ToIntFunction<Run> measure) {
        return runs.stream().mapToInt(measure).sum();
    }

    /** A field that cannot be NULL has an empty value where its struct is. */
    private void addColumn(Column column, List<Run> runs) {
        add(column, column.type(), !column.required() && !(column.type() instanceof ArrayType), runs);
    }

    private void add(Column column, Type type, boolean nullable, List<Run> runs) {
        int count = sum(runs, Run::size);
        BitSet valid = nullable ? nullsOf(runs) : new BitSet();
        message.addNode(count, valid.cardinality());
        int marked = valid.isEmpty() ? 0 : count;
        valid.flip(0, marked);
        addBits(valid, marked);
        if (type instanceof ScalarType scalar) {
            addValues(column, scalar, runs, count);
        } else if (type instanceof ArrayType array) {
            addOffsets(runs, count);
            add(column, array.element(), true, each(runs, Run::elements));
        } else {
            for (int i = 0; i < column.fields().size(); i++) {
                int place = i;
                addColumn(column.fields().get(place), each(runs, run -> run.field(place)));
            }
        }
    }

    private static BitSet nullsOf(List<Run> runs) {
        BitSet all = new BitSet();
        int start = 0;
        for (Run run : runs) {
            BitSet nulls = run.vector.nulls();
            for (int row = nulls.nextSetBit(run.from); row >= 0 && row < run.to; row = nulls.nextSetBit(row + 1)) {
                all.set(start + row - run.from);
            }
            start += run.size();
        }
        return all;
    }

    private static BitSet truthsOf(List<Run> runs) {
        BitSet all = new BitSet();
        int at = 0;
        for (Run run : runs) {
            long[] values = ((Vector.Longs) run.vector).values();
            for (int row = run.from; row < run.to; row++, at++) {
                if (values[row] != 0) {
                    all.set(at);
                }
            }
        }
        all.andNot(nullsOf(runs));
        return all;
    }

    private void addBits(BitSet bits, int count) {
        int length = (count + Byte.SIZE - 1) / Byte.SIZE;
        message.addBuffer(length, out -> out.put(Arrays.copyOf(bits.toByteArray(), length)));
    }

    private void addOffsets(List<Run> runs, int count) {
        message.addBuffer((count + 1) * Integer.BYTES, out -> {
            int end = 0;
            out.putInt(end);
            for (Run run : runs) {
                int[] offsets = run.offsets();
                int shift = end - offsets[run.from];
                for (int row = run.from; row < run.to; row++) {
                    out.putInt(offsets[row + 1] + shift);
                }
                end += run.contents();
            }
        });
    }

    private void addValues(Column column, ScalarType type, List<Run> runs, int count) {
        if (type == ScalarType.BOOL) {
            addBits(truthsOf(runs), count);
        } else if (type.storageForm() == StorageForm.BINARIES) {
            addOffsets(runs, count);
            message.addBuffer(
                    sum(runs, Run::contents),
                    out -> runs.forEach(run ->
                            out.put(((Vector.Binaries) run.vector).data(), run.offsets()[run.from], run.contents())));
        } else {
            FixedValues values = new FixedValues(column, type);
            message.addBuffer(
                    count * values.width(), out -> runs.forEach(run -> values.put(run.vector, run.from, run.to, out)));
        }
    }
}
