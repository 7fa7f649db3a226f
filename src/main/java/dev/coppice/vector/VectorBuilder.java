package dev.coppice.vector;

import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Gathers a column's values, with no object for each where its type needs none. The latest row may be set again. */
public final class VectorBuilder {
    private final Type type;
    private final Kind kind;
    private final BitSet nulls = new BitSet();
    private final long[] longs;
    private final double[] doubles;
    private final int[] offsets;
    private final @Nullable Object[] objects;
    private byte[] bytes = {};

    private enum Kind {
        LONGS,
        DOUBLES,
        TEXT,
        OBJECTS
    }

    public VectorBuilder(Type type, int mostRows) {
        this.type = type;
        this.kind = kindOf(type);
        this.longs = new long[kind == Kind.LONGS ? mostRows : 0];
        this.doubles = new double[kind == Kind.DOUBLES ? mostRows : 0];
        this.offsets = new int[kind == Kind.TEXT ? mostRows + 1 : 0];
        this.objects = new Object[kind == Kind.OBJECTS ? mostRows : 0];
    }

    private static Kind kindOf(Type type) {
        if (!(type instanceof ScalarType scalar)) {
            return Kind.OBJECTS;
        }
        return switch (scalar) {
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> Kind.LONGS;
            case FLOAT64 -> Kind.DOUBLES;
            case STRING -> Kind.TEXT;
            case BYTES, JSON, NUMERIC, BIGNUMERIC, INTERVAL -> Kind.OBJECTS;
        };
    }

    /** In the Java class of its type. */
    public void set(int row, @Nullable Object value) {
        if (value == null) {
            nulls.set(row);
        }
        switch (kind) {
            case LONGS -> setLong(row, value == null ? 0 : Vector.Longs.encode((ScalarType) type, value));
            case DOUBLES -> setDouble(row, value == null ? 0 : (Double) value);
            case TEXT -> {
                byte[] utf8 = (value == null ? "" : (String) value).getBytes(StandardCharsets.UTF_8);
                System.arraycopy(utf8, 0, reserve(row, utf8.length), offsets[row], utf8.length);
            }
            case OBJECTS -> objects[row] = value;
        }
    }

    public void setLong(int row, long value) {
        longs[row] = value;
    }

    public void setDouble(int row, double value) {
        doubles[row] = value;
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
        return switch (kind) {
            case LONGS ->
                new Vector.Longs((ScalarType) type, rows == longs.length ? longs : Arrays.copyOf(longs, rows), nulls);
            case DOUBLES -> new Vector.Doubles(rows == doubles.length ? doubles : Arrays.copyOf(doubles, rows), nulls);
            case TEXT -> new Vector.Binaries(ScalarType.STRING, bytes, Arrays.copyOf(offsets, rows + 1), nulls);
            case OBJECTS -> Vector.of(type, Arrays.asList(objects).subList(0, rows));
        };
    }
}
