package dev.coppice.engine.duckdb.internal;

import com.google.common.collect.Iterables;
import dev.coppice.sql.function.TextSlice;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Fills one of DuckDB's vectors. */
final class VectorWriter {

    /** An array's elements may be made as they are read, so only this many are held at once. */
    private static final int ELEMENTS_AT_ONCE = 1 << 14;

    private static final TextSlice NULL_TEXT = TextSlice.of("");

    private VectorWriter() {}

    /** @param first the row of the first value; all the rows before it have been written */
    static void write(ByteBuffer vector, Type type, int first, List<@Nullable Object> values) {
        if (values.isEmpty()) {
            return;
        }
        int end = first + values.size();
        writeValidity(vector, first, end, row -> values.get(row - first) == null);
        int width = DuckDbTypes.width(type);
        ByteBuffer data = VectorReader.data(vector, type, end);
        if (type instanceof StructType struct) {
            writeFields(vector, DuckDbTypes.heldFields(struct), first, values);
        } else if (type instanceof ArrayType array) {
            int written = first == 0 ? 0 : CApi.LIST_VECTOR_GET_SIZE.number(vector);
            writeElements(vector, data.position(first * width), array.element(), written, values);
        } else if (type == ScalarType.STRING || type == ScalarType.JSON) {
            writeTexts(vector, data, first, values);
        } else {
            ObjIntConsumer<Object> writer = scalarWriter(vector, data, width, (ScalarType) type);
            for (int row = first; row < end; row++) {
                Object value = values.get(row - first);
                if (value != null) {
                    writer.accept(value, row);
                }
            }
        }
    }

    static void write(ByteBuffer vector, long[] values, BitSet nulls) {
        writeValidity(vector, 0, values.length, nulls::get);
        VectorReader.data(vector, ScalarType.INT64, values.length)
                .asLongBuffer()
                .put(values);
    }

    private static void writeValidity(ByteBuffer vector, int first, int end, IntPredicate isNull) {
        CApi.VECTOR_ENSURE_VALIDITY_WRITABLE.call(vector);
        ByteBuffer validity = CApi.VECTOR_GET_VALIDITY.pointer(vector, end);
        for (int row = first; row < end; row++) {
            int place = row / Byte.SIZE;
            if (row % Byte.SIZE == 0) {
                validity.put(place, (byte) -1);
            }
            if (isNull.test(row)) {
                validity.put(place, (byte) (validity.get(place) & ~(1 << row % Byte.SIZE)));
            }
        }
    }

    private static void writeFields(ByteBuffer vector, List<Type> types, int first, List<@Nullable Object> structs) {
        for (int index = 0; index < types.size(); index++) {
            List<@Nullable Object> fields = new ArrayList<>(structs.size());
            for (Object struct : structs) {
                List<@Nullable Object> parts = struct == null ? List.of() : Values.parts(struct);
                fields.add(parts.isEmpty() ? null : parts.get(index));
            }
            write(CApi.STRUCT_VECTOR_GET_CHILD.pointer(vector, index), types.get(index), first, fields);
        }
    }

    private static void writeElements(
            ByteBuffer vector, ByteBuffer data, Type type, int written, List<@Nullable Object> arrays) {
        List<List<@Nullable Object>> all = new ArrayList<>();
        int count = written;
        for (Object array : arrays) {
            List<@Nullable Object> parts = array == null ? List.of() : Values.parts(array);
            data.putLong(count).putLong(parts.size());
            count = Math.addExact(count, parts.size());
            all.add(parts);
        }
        if (CApi.LIST_VECTOR_RESERVE.number(vector, count) != 0) {
            throw new OutOfMemoryError("DuckDB has no room for " + count + " elements");
        }
        CApi.LIST_VECTOR_SET_SIZE.call(vector, count);
        ByteBuffer child = CApi.LIST_VECTOR_GET_CHILD.pointer(vector);
        int first = written;
        int step = Math.max(1, Math.min(ELEMENTS_AT_ONCE, count - written));
        for (List<@Nullable Object> elements : Iterables.partition(Iterables.concat(all), step)) {
            write(child, type, first, elements);
            first += elements.size();
        }
    }

    private static ObjIntConsumer<Object> scalarWriter(ByteBuffer vector, ByteBuffer data, int width, ScalarType type) {
        return switch (type) {
            case BOOL -> (value, row) -> data.put(row * width, (byte) type.toLong(value));
            case DATE -> (value, row) -> data.putInt(row * width, (int) type.toLong(value));
            case INT64, TIME, DATETIME, TIMESTAMP -> (value, row) -> data.putLong(row * width, type.toLong(value));
            case FLOAT64 -> (value, row) -> data.putDouble(row * width, (Double) value);
            case NUMERIC -> (value, row) -> DecimalBytes.writeNumeric(data, row * width, value);
            case BIGNUMERIC -> (value, row) -> writeBytes(vector, row, DecimalBytes.writeBigNumeric(value));
            case STRING, BYTES, JSON -> (value, row) -> writeBytes(vector, row, Vector.Binaries.bytesOf(value));
            case INTERVAL -> (value, row) -> writeInterval(data, row * width, (Interval) value);
        };
    }

    private static void writeInterval(ByteBuffer data, int position, Interval interval) {
        data.putInt(position, interval.months())
                .putInt(position + 4, interval.days())
                .putLong(position + 8, interval.micros());
    }

    private static void writeTexts(ByteBuffer vector, ByteBuffer data, int first, List<@Nullable Object> values) {
        TextSlice[] texts = new TextSlice[values.size()];
        int longest = 0;
        int bytes = 0;
        for (int i = 0; i < texts.length; i++) {
            Object value = values.get(i);
            texts[i] = value == null ? NULL_TEXT : TextSlice.of(value);
            longest = Math.max(longest, texts[i].length());
            bytes = Math.addExact(bytes, texts[i].length());
        }
        if (longest <= StringReader.INLINE_BYTES) {
            data.put(first * StringReader.WIDTH, inlined(texts));
        } else {
            assign(vector, first, texts, new byte[bytes]);
        }
    }

    /** A short string's entry is its length and its bytes, padded with zeros. */
    private static byte[] inlined(TextSlice[] texts) {
        ByteBuffer entries =
                ByteBuffer.allocate(texts.length * StringReader.WIDTH).order(ByteOrder.nativeOrder());
        for (int i = 0; i < texts.length; i++) {
            entries.putInt(i * StringReader.WIDTH, texts[i].length());
            texts[i].copyTo(entries.array(), i * StringReader.WIDTH + Integer.BYTES);
        }
        return entries.array();
    }

    /** All at once, since a call into the driver costs far more than a copy. It takes only UTF-8 that way. */
    private static void assign(ByteBuffer vector, int first, TextSlice[] texts, byte[] all) {
        long[] lengths = new long[texts.length];
        int place = 0;
        for (int i = 0; i < texts.length; i++) {
            lengths[i] = texts[i] == NULL_TEXT ? -1 : texts[i].length();
            texts[i].copyTo(all, place);
            place += texts[i].length();
        }
        CApi.VECTOR_ASSIGN_STRING_ELEMENTS.call(vector, first, all, lengths, all.length);
    }

    private static void writeBytes(ByteBuffer vector, int row, byte[] bytes) {
        CApi.VECTOR_ASSIGN_STRING_ELEMENT_LEN.call(vector, row, bytes);
    }
}
