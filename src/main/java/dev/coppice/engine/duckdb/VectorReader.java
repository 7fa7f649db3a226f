package dev.coppice.engine.duckdb;

import dev.coppice.model.ArrayType;
import dev.coppice.model.Bytes;
import dev.coppice.model.Interval;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.model.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one of DuckDB's vectors in place, for as long as its chunk lives. */
final class VectorReader {
    /** A string is its length, then either its bytes, if there are no more than this, or a pointer. */
    private static final int INLINE_BYTES = 12;

    private final Type type;
    private final int size;
    private final int width;
    private final ByteBuffer data;
    private final BitSet nulls;
    private final List<VectorReader> members;

    private VectorReader(ByteBuffer vector, Type type, int size) {
        this.type = type;
        this.size = size;
        this.width = DuckDbTypes.width(type);
        this.data = data(vector, type, size);
        this.nulls = nulls(vector, size);
        this.members = members(vector, type, size);
    }

    static List<VectorReader> columns(ByteBuffer chunk, List<Type> types, int size) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> new VectorReader(CApi.DATA_CHUNK_GET_VECTOR.pointer(chunk, i), types.get(i), size))
                .toList();
    }

    static ByteBuffer data(ByteBuffer vector, Type type, int size) {
        return type instanceof StructType || size == 0
                ? ByteBuffer.allocate(0)
                : CApi.VECTOR_GET_DATA
                        .pointer(vector, (long) size * DuckDbTypes.width(type))
                        .order(ByteOrder.nativeOrder());
    }

    private static BitSet nulls(ByteBuffer vector, int size) {
        ByteBuffer validity = size == 0 ? null : (ByteBuffer) CApi.VECTOR_GET_VALIDITY.call(vector, size);
        if (validity == null) {
            return new BitSet();
        }
        BitSet nulls = BitSet.valueOf(validity).get(0, size);
        nulls.flip(0, size);
        return nulls;
    }

    private static List<VectorReader> members(ByteBuffer vector, Type type, int size) {
        if (type instanceof ArrayType array) {
            int count = CApi.LIST_VECTOR_GET_SIZE.number(vector);
            return List.of(new VectorReader(CApi.LIST_VECTOR_GET_CHILD.pointer(vector), array.element(), count));
        }
        if (type instanceof StructType struct) {
            return IntStream.range(0, struct.fields().size())
                    .mapToObj(i ->
                            new VectorReader(CApi.STRUCT_VECTOR_GET_CHILD.pointer(vector, i), struct.typeAt(i), size))
                    .toList();
        }
        return List.of();
    }

    /** A copy that outlives the chunk. */
    Vector copy() {
        if (!(type instanceof ScalarType scalar)) {
            return objects();
        }
        return switch (scalar) {
            case BOOL, DATE -> {
                long[] values = new long[size];
                Arrays.setAll(values, this::longAt);
                yield new Vector.Longs(scalar, values, nulls);
            }
            case INT64, TIME, DATETIME, TIMESTAMP -> {
                long[] values = new long[size];
                data.asLongBuffer().get(values);
                yield new Vector.Longs(scalar, values, nulls);
            }
            case FLOAT64 -> {
                double[] values = new double[size];
                data.asDoubleBuffer().get(values);
                yield new Vector.Doubles(values, nulls);
            }
            case STRING, BYTES, JSON -> binaries(scalar);
            case NUMERIC, BIGNUMERIC, INTERVAL -> objects();
        };
    }

    private Vector objects() {
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
            values[row] = get(row);
        }
        return new Vector.Objects(values);
    }

    private Vector binaries(ScalarType scalar) {
        int[] offsets = new int[size + 1];
        for (int row = 0; row < size; row++) {
            offsets[row + 1] = Math.addExact(offsets[row], nulls.get(row) ? 0 : data.getInt(row * width));
        }
        byte[] bytes = new byte[offsets[size]];
        for (int row = 0; row < size; row++) {
            int length = offsets[row + 1] - offsets[row];
            if (length <= INLINE_BYTES) {
                data.get(row * width + Integer.BYTES, bytes, offsets[row], length);
            } else {
                System.arraycopy(bytesAt(row), 0, bytes, offsets[row], length);
            }
        }
        return new Vector.Binaries(scalar, bytes, offsets, nulls);
    }

    /** The value in the Java class of its type. */
    @Nullable
    Object get(int row) {
        if (nulls.get(row)) {
            return null;
        }
        int position = row * width;
        if (!(type instanceof ScalarType scalar)) {
            return type instanceof ArrayType ? elements(position) : fields(row);
        }
        return switch (scalar) {
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> Vector.Longs.decode(scalar, longAt(row));
            case FLOAT64 -> data.getDouble(position);
            case STRING, JSON -> new String(bytesAt(row), StandardCharsets.UTF_8);
            case BYTES -> new Bytes(bytesAt(row));
            case NUMERIC -> DecimalBytes.readNumeric(data, position);
            case BIGNUMERIC -> DecimalBytes.readBigNumeric(bytesAt(row));
            case INTERVAL -> new Interval(data.getInt(position), data.getInt(position + 4), data.getLong(position + 8));
        };
    }

    private Object elements(int position) {
        int first = (int) data.getLong(position);
        @Nullable Object[] elements = new Object[(int) data.getLong(position + Long.BYTES)];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = members.get(0).get(first + i);
        }
        return Values.list(elements);
    }

    private Object fields(int row) {
        @Nullable Object[] fields = new Object[members.size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = members.get(i).get(row);
        }
        return Values.list(fields);
    }

    private long longAt(int row) {
        return switch (width) {
            case Byte.BYTES -> data.get(row);
            case Integer.BYTES -> data.getInt(row * width);
            default -> data.getLong(row * width);
        };
    }

    private byte[] bytesAt(int row) {
        int length = data.getInt(row * width);
        if (length > INLINE_BYTES) {
            return (byte[]) Objects.requireNonNull(CApi.VECTOR_GET_STRING.call(data, row));
        }
        byte[] bytes = new byte[length];
        data.get(row * width + Integer.BYTES, bytes);
        return bytes;
    }
}
