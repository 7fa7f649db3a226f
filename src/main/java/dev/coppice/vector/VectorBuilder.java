package dev.coppice.vector;

import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StorageForm;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A vector builder gathers a column's values in the order of its rows. The latest row may be set again, and one that is
 * passed over is NULL.
 */
public final class VectorBuilder {
    private static final VectorBuilder[] NO_MEMBERS = {};
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};
    private static final int[] NO_OFFSETS = {0};
    private static final @Nullable Object[] NO_OBJECTS = {};
    private static final byte[] NO_BYTES = {};
    private static final int SPARE_BYTES = 8 << 20;

    private enum Form {
        LONGS,
        DOUBLES,
        BINARIES,
        NUMERICS,
        OBJECTS,
        LISTS,
        STRUCTS
    }

    private final Type type;
    private final Form form;
    private final int likelyRows;
    private final VectorBuilder[] members;
    private final BitSet nulls = new BitSet();
    private long[] longs = NO_LONGS;
    private double[] doubles = NO_DOUBLES;
    private int[] offsets = NO_OFFSETS;
    private @Nullable Object[] objects = NO_OBJECTS;
    private byte[] bytes = NO_BYTES;
    private int capacity;

    /** The row after the last that was set. */
    private int size;

    public VectorBuilder(Type type, int likelyRows) {
        this.type = type;
        this.likelyRows = likelyRows;
        if (type instanceof ArrayType array) {
            this.form = Form.LISTS;
            this.members = new VectorBuilder[] {new VectorBuilder(array.element(), likelyRows)};
        } else if (type instanceof StructType struct) {
            this.form = Form.STRUCTS;
            this.members = struct.fields().stream()
                    .map(field -> new VectorBuilder(field.type(), likelyRows))
                    .toArray(VectorBuilder[]::new);
        } else {
            this.form = type == ScalarType.NUMERIC ? Form.NUMERICS : formOf(((ScalarType) type).storageForm());
            this.members = NO_MEMBERS;
        }
    }

    private static Form formOf(StorageForm stored) {
        return switch (stored) {
            case LONGS -> Form.LONGS;
            case DOUBLES -> Form.DOUBLES;
            case BINARIES -> Form.BINARIES;
            case OBJECTS -> Form.OBJECTS;
        };
    }

    /** Whether the latest row has a value. */
    public boolean has(int row) {
        return size > row;
    }

    private void start(int row) {
        if (row >= capacity) {
            resize(Math.max(likelyRows, 2 * row + 1));
        }
        if (row > size) {
            passTo(row);
        }
        size = row + 1;
    }

    private void passTo(int row) {
        nulls.set(size, row);
        if (form == Form.BINARIES || form == Form.LISTS) {
            Arrays.fill(offsets, size, row + 1, offsets[size]);
        }
    }

    private void resize(int rows) {
        capacity = rows;
        switch (form) {
            case LONGS -> longs = Arrays.copyOf(longs, rows);
            case DOUBLES -> doubles = Arrays.copyOf(doubles, rows);
            case BINARIES, LISTS -> offsets = Arrays.copyOf(offsets, rows + 1);
            case NUMERICS -> bytes = Arrays.copyOf(bytes, Math.multiplyExact(rows, Vector.Numerics.WIDTH));
            case OBJECTS -> objects = Arrays.copyOf(objects, rows);
            case STRUCTS -> {}
        }
    }

    /** NULL, or a scalar in the Java class of its type. */
    public void set(int row, @Nullable Object value) {
        if (value == null) {
            drop(row);
            return;
        }
        switch (form) {
            case LONGS -> setLong(row, ((ScalarType) type).toLong(value));
            case DOUBLES -> setDouble(row, (Double) value);
            case BINARIES -> setBytes(row, 0, Vector.Binaries.bytesOf(value));
            case NUMERICS -> {
                BigInteger units = ((BigDecimal) value)
                        .setScale(Decimals.scale(ScalarType.NUMERIC))
                        .unscaledValue();
                setNumeric(row, units.shiftRight(Long.SIZE).longValueExact(), units.longValue());
            }
            case OBJECTS -> {
                start(row);
                objects[row] = value;
            }
            case LISTS, STRUCTS -> throw new IllegalArgumentException("Not a scalar: " + type);
        }
    }

    public void setLong(int row, long value) {
        start(row);
        longs[row] = value;
    }

    public void setDouble(int row, double value) {
        start(row);
        doubles[row] = value;
    }

    /** The halves of its billionths. */
    public void setNumeric(int row, long high, long low) {
        start(row);
        int at = row * Vector.Numerics.WIDTH;
        ByteBuffer.wrap(bytes).putLong(at, high).putLong(at + Long.BYTES, low);
    }

    /** Makes the row a struct, and returns its fields, whose same row is then to be set. */
    public VectorBuilder[] setStruct(int row) {
        start(row);
        return members;
    }

    /** Makes the row an empty array, and returns where its elements go. */
    public VectorBuilder setArray(int row) {
        start(row);
        offsets[row + 1] = offsets[row];
        return members[0];
    }

    /** Where the elements go of the array that the row has, which is an empty one if it had none. */
    public VectorBuilder continueArray(int row) {
        return has(row) ? members[0] : setArray(row);
    }

    /** Lengthens the row's array by one, and returns the row of the elements that is then to be set. */
    public int addElement(int row) {
        return offsets[row + 1]++;
    }

    /** Adds to the bytes that the row has so far, if any. */
    public void append(int row, byte[] more) {
        setBytes(row, has(row) ? offsets[row + 1] - offsets[row] : 0, more);
    }

    public void setBytes(int row, byte[] data, int from, int length) {
        byte[] target = reserve(row, length);
        System.arraycopy(data, from, target, offsets[row], length);
    }

    private void setBytes(int row, int kept, byte[] more) {
        byte[] target = reserve(row, kept + more.length);
        System.arraycopy(more, 0, target, offsets[row] + kept, more.length);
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
        start(row);
        int end = Math.addExact(offsets[row], length);
        offsets[row + 1] = end;
        if (end > bytes.length) {
            // Room for the other rows too if they are like those so far, within reason.
            long likely = (long) end * offsets.length / (row + 1) * 9 / 8;
            long most = Math.min(8L * end, 3L * end / 2 + SPARE_BYTES);
            bytes = Arrays.copyOf(bytes, (int) Math.min(likely, most));
        }
        return bytes;
    }

    /** Forgets this row and any after it, so that others can take their place. */
    public void drop(int row) {
        if (has(row)) {
            for (VectorBuilder member : members) {
                member.drop(form == Form.LISTS ? offsets[row] : row);
            }
            if (form == Form.OBJECTS) {
                Arrays.fill(objects, row, size, null);
            }
            nulls.clear(row, size);
            size = row;
        }
    }

    public Vector build(int rows) {
        if (rows != capacity) {
            resize(rows);
        }
        if (rows > size) {
            passTo(rows);
        }
        return switch (form) {
            case LONGS -> new Vector.Longs((ScalarType) type, longs, nulls);
            case DOUBLES -> new Vector.Doubles(doubles, nulls);
            case BINARIES -> new Vector.Binaries((ScalarType) type, bytes, offsets, nulls);
            case NUMERICS -> new Vector.Numerics(bytes, nulls);
            case OBJECTS -> new Vector.Objects(objects);
            case LISTS -> new Vector.Lists(offsets, members[0].build(offsets[rows]), nulls);
            case STRUCTS ->
                new Vector.Structs(
                        Stream.of(members).map(field -> field.build(rows)).toList(), nulls);
        };
    }
}
