package dev.coppice.engine.duckdb.internal;

import dev.coppice.sql.function.BytesBody;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one of DuckDB's vectors in place, for as long as its chunk lives. */
final class VectorReader {
    private final Type type;
    private final int width;
    private final ByteBuffer data;
    private final BitSet nulls;
    private final StringReader strings;
    private final List<VectorReader> members;

    private VectorReader(ByteBuffer vector, Type type, int size, boolean nested) {
        this.type = type;
        this.width = DuckDbTypes.width(type);
        this.data = data(vector, type, size);
        this.nulls = nulls(vector, size);
        this.strings = new StringReader(data, nulls, nested ? 0 : size);
        this.members = members(vector, type, size);
    }

    static VectorReader of(ByteBuffer vector, Type type, int size) {
        return new VectorReader(vector, type, size, false);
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
            return List.of(new VectorReader(CApi.LIST_VECTOR_GET_CHILD.pointer(vector), array.element(), count, true));
        }
        if (type instanceof StructType struct) {
            return IntStream.range(0, struct.fields().size())
                    .mapToObj(i -> new VectorReader(
                            CApi.STRUCT_VECTOR_GET_CHILD.pointer(vector, i), struct.typeAt(i), size, true))
                    .toList();
        }
        return List.of();
    }

    /** What these rows take beyond a fixed size for each. A copy on the heap takes up to a few times as much. */
    long bytes(int from, int to) {
        long bytes = 0;
        if (type instanceof StructType) {
            for (VectorReader field : members) {
                bytes += field.bytes(from, to);
            }
        } else if (type instanceof ArrayType) {
            // Elements that lie end to end are measured together.
            int start = 0;
            int end = 0;
            for (int row = nulls.nextClearBit(from); row < to; row = nulls.nextClearBit(row + 1)) {
                int first = (int) data.getLong(row * width);
                if (first != end) {
                    bytes += elementBytes(start, end);
                    start = first;
                }
                end = first + (int) data.getLong(row * width + Long.BYTES);
            }
            bytes += elementBytes(start, end);
        } else if (type == ScalarType.STRING || type == ScalarType.BYTES || type == ScalarType.JSON) {
            for (int row = from; row < to; row++) {
                bytes += strings.length(row);
            }
        }
        return bytes;
    }

    private long elementBytes(int from, int to) {
        return (to - from) * members.get(0).fixedBytes() + members.get(0).bytes(from, to);
    }

    private long fixedBytes() {
        long bytes = Math.max(Long.BYTES, width);
        if (type instanceof StructType) {
            for (VectorReader field : members) {
                bytes += field.fixedBytes();
            }
        }
        return bytes;
    }

    /** A copy of these rows that outlives the chunk. */
    Vector copy(int from, int to) {
        if (!(type instanceof ScalarType scalar)) {
            return type instanceof ArrayType ? lists(from, to) : structs(from, to);
        }
        return switch (scalar) {
            case BOOL, DATE -> {
                long[] values = new long[to - from];
                Arrays.setAll(values, i -> longAt(from + i));
                yield new Vector.Longs(scalar, values, nulls.get(from, to));
            }
            case INT64, TIME, DATETIME, TIMESTAMP -> {
                long[] values = new long[to - from];
                data.asLongBuffer().get(from, values);
                yield new Vector.Longs(scalar, values, nulls.get(from, to));
            }
            case FLOAT64 -> {
                double[] values = new double[to - from];
                data.asDoubleBuffer().get(from, values);
                yield new Vector.Doubles(values, nulls.get(from, to));
            }
            case STRING, BYTES, JSON -> binaries(scalar, from, to);
            case NUMERIC -> numerics(from, to);
            case BIGNUMERIC, INTERVAL -> objects(from, to);
        };
    }

    private Vector objects(int from, int to) {
        @Nullable Object[] values = new Object[to - from];
        for (int row = from; row < to; row++) {
            values[row - from] = get(row);
        }
        return Vector.of(type, Arrays.asList(values));
    }

    /** DuckDB need not keep the rows' elements end to end, though it nearly always does. */
    private Vector lists(int from, int to) {
        int[] offsets = new int[to - from + 1];
        int first = findElements(from, offsets);
        return first < 0
                ? objects(from, to)
                : new Vector.Lists(
                        offsets, members.get(0).copy(first, first + offsets[to - from]), nulls.get(from, to));
    }

    /** Fills in the rows' offsets, and returns where their elements start, or -1 if those are not end to end. */
    private int findElements(int from, int[] offsets) {
        int first = 0;
        for (int i = 0; i + 1 < offsets.length; i++) {
            int row = from + i;
            int count = nulls.get(row) ? 0 : (int) data.getLong(row * width + Long.BYTES);
            if (count > 0 && offsets[i] == 0) {
                first = (int) data.getLong(row * width);
            } else if (count > 0 && data.getLong(row * width) != first + offsets[i]) {
                return -1;
            }
            offsets[i + 1] = offsets[i] + count;
        }
        return first;
    }

    /** A field of a NULL may hold anything, unless it is marked as NULL too. */
    private Vector structs(int from, int to) {
        BitSet absent = nulls.get(from, to);
        return absent.stream().allMatch(row -> members.stream().allMatch(field -> field.nulls.get(from + row)))
                ? new Vector.Structs(
                        members.stream().map(field -> field.copy(from, to)).toList(), absent)
                : objects(from, to);
    }

    private Vector numerics(int from, int to) {
        long[] halves = new long[2 * (to - from)];
        data.asLongBuffer().get(2 * from, halves);
        for (int i = 0; i < halves.length; i += 2) {
            long low = halves[i];
            halves[i] = halves[i + 1];
            halves[i + 1] = low;
        }
        ByteBuffer bytes = ByteBuffer.allocate((to - from) * width);
        bytes.asLongBuffer().put(halves);
        return new Vector.Numerics(bytes.array(), nulls.get(from, to));
    }

    private Vector binaries(ScalarType scalar, int from, int to) {
        int[] offsets = new int[to - from + 1];
        for (int i = 0; i < to - from; i++) {
            offsets[i + 1] = offsets[i] + strings.length(from + i);
        }
        return new Vector.Binaries(scalar, strings.copy(from, offsets), offsets, nulls.get(from, to));
    }

    @Nullable
    Object read(int row, BytesBody.Reader reader) {
        return nulls.get(row) ? null : strings.read(row, reader);
    }

    Vector.Longs hashes(BytesBody.Hash hash, int size) {
        long[] hashes = new long[size];
        Arrays.setAll(hashes, row -> strings.hash(row, hash));
        return new Vector.Longs(ScalarType.INT64, hashes, nulls);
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
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> scalar.fromLong(longAt(row));
            case FLOAT64 -> data.getDouble(position);
            case STRING, JSON -> strings.text(row);
            case BYTES -> new Bytes(strings.get(row));
            case NUMERIC -> numerics(row, row + 1).get(0);
            case BIGNUMERIC -> DecimalBytes.readBigNumeric(strings.get(row));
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
}
