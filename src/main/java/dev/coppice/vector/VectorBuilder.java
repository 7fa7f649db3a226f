package dev.coppice.vector;

import dev.coppice.type.ScalarType;
import dev.coppice.type.StorageForm;
import dev.coppice.type.Type;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A vector builder gathers a column's values in the order of its rows. The latest row may be set again. */
public final class VectorBuilder {
    private final Type type;
    private final StorageForm form;
    private final BitSet nulls = new BitSet();
    private long[] longs = {};
    private double[] doubles = {};
    private int[] offsets = {};
    private @Nullable Object[] objects = {};
    private byte[] bytes = {};

    public VectorBuilder(Type type, int mostRows) {
        this.type = type;
        this.form = type instanceof ScalarType scalar ? scalar.storageForm() : StorageForm.OBJECTS;
        growTo(mostRows);
    }

    /** Makes room for so many rows in all. */
    public void growTo(int mostRows) {
        switch (form) {
            case LONGS -> longs = Arrays.copyOf(longs, mostRows);
            case DOUBLES -> doubles = Arrays.copyOf(doubles, mostRows);
            case BINARIES -> offsets = Arrays.copyOf(offsets, mostRows + 1);
            case OBJECTS -> objects = Arrays.copyOf(objects, mostRows);
        }
    }

    /** In the Java class of its type. */
    public void set(int row, @Nullable Object value) {
        if (value == null) {
            nulls.set(row);
        }
        switch (form) {
            case LONGS -> setLong(row, value == null ? 0 : ((ScalarType) type).toLong(value));
            case DOUBLES -> setDouble(row, value == null ? 0 : (Double) value);
            case BINARIES -> setBytes(row, 0, Vector.Binaries.bytesOf(value));
            case OBJECTS -> objects[row] = value;
        }
    }

    public void setLong(int row, long value) {
        longs[row] = value;
    }

    public void setDouble(int row, double value) {
        doubles[row] = value;
    }

    /** Adds to the bytes that the row has so far, if any. */
    public void append(int row, byte[] more) {
        setBytes(row, Math.max(0, offsets[row + 1] - offsets[row]), more);
    }

    private void setBytes(int row, int kept, byte[] more) {
        System.arraycopy(more, 0, reserve(row, kept + more.length), offsets[row] + kept, more.length);
    }

    /** Whether it was ASCII. If not, the row must be set again. */
    public boolean setAscii(int row, char[] text, int from, int to) {
        byte[] target = reserve(row, to - from);
        int shift = offsets[row] - from;
        int bits = 0;
        for (int i = from; i < to; i++) {
            bits |= text[i];
            target[shift + i] = (byte) text[i];
        }
        return bits <= Byte.MAX_VALUE;
    }

    private byte[] reserve(int row, int length) {
        int end = Math.addExact(offsets[row], length);
        offsets[row + 1] = end;
        if (end > bytes.length) {
            // Room for the other rows too if they are like those so far, within reason.
            long likely = (long) end * offsets.length / (row + 1) * 9 / 8;
            bytes = Arrays.copyOf(bytes, (int) Math.min(likely, 8L * end));
        }
        return bytes;
    }

    /** Forgets that a row was NULL, so that another can take its place. */
    public void drop(int row) {
        nulls.clear(row);
    }

    public Vector build(int rows) {
        return switch (form) {
            case LONGS ->
                new Vector.Longs((ScalarType) type, rows == longs.length ? longs : Arrays.copyOf(longs, rows), nulls);
            case DOUBLES -> new Vector.Doubles(rows == doubles.length ? doubles : Arrays.copyOf(doubles, rows), nulls);
            case BINARIES -> new Vector.Binaries((ScalarType) type, bytes, Arrays.copyOf(offsets, rows + 1), nulls);
            case OBJECTS -> Vector.of(type, Arrays.asList(objects).subList(0, rows));
        };
    }
}
