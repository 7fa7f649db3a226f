package dev.coppice.engine.duckdb;

import dev.coppice.model.ArrayType;
import dev.coppice.model.Bytes;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Interval;
import dev.coppice.model.Reason;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.model.Vector;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills one of DuckDB's vectors. */
final class VectorWriter {

    private VectorWriter() {}

    static void write(ByteBuffer vector, Type type, List<@Nullable Object> values) {
        if (values.isEmpty()) {
            return;
        }
        writeValidity(vector, values);
        ByteBuffer data = VectorReader.data(vector, type, values.size());
        if (type instanceof StructType struct) {
            writeFields(vector, DuckDbTypes.heldFields(struct), values);
        } else if (type instanceof ArrayType array) {
            writeElements(vector, data, array.element(), values);
        } else {
            int width = DuckDbTypes.width(type);
            for (int row = 0; row < values.size(); row++) {
                Object value = values.get(row);
                if (value != null) {
                    writeScalar(vector, row, data, row * width, (ScalarType) type, value);
                }
            }
        }
    }

    private static void writeValidity(ByteBuffer vector, List<@Nullable Object> values) {
        CApi.VECTOR_ENSURE_VALIDITY_WRITABLE.call(vector);
        ByteBuffer validity = CApi.VECTOR_GET_VALIDITY.pointer(vector, values.size());
        for (int row = 0; row < values.size(); row++) {
            int bits = row % Byte.SIZE == 0 ? -1 : validity.get(row / Byte.SIZE);
            validity.put(row / Byte.SIZE, (byte) (values.get(row) == null ? bits & ~(1 << row % Byte.SIZE) : bits));
        }
    }

    private static void writeFields(ByteBuffer vector, List<Type> types, List<@Nullable Object> structs) {
        for (int index = 0; index < types.size(); index++) {
            List<@Nullable Object> fields = new ArrayList<>(structs.size());
            for (Object struct : structs) {
                List<@Nullable Object> parts = struct == null ? List.of() : Values.parts(struct);
                fields.add(parts.isEmpty() ? null : parts.get(index));
            }
            write(CApi.STRUCT_VECTOR_GET_CHILD.pointer(vector, index), types.get(index), fields);
        }
    }

    private static void writeElements(ByteBuffer vector, ByteBuffer data, Type type, List<@Nullable Object> arrays) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Object array : arrays) {
            List<@Nullable Object> parts = array == null ? List.of() : Values.parts(array);
            data.putLong(elements.size()).putLong(parts.size());
            elements.addAll(parts);
        }
        if (CApi.LIST_VECTOR_RESERVE.number(vector, elements.size()) != 0) {
            throw new CoppiceException(Reason.RESOURCES_EXCEEDED, DuckDbErrors.OUT_OF_MEMORY);
        }
        CApi.LIST_VECTOR_SET_SIZE.call(vector, elements.size());
        write(CApi.LIST_VECTOR_GET_CHILD.pointer(vector), type, elements);
    }

    private static void writeScalar(
            ByteBuffer vector, int row, ByteBuffer data, int position, ScalarType type, Object value) {
        switch (type) {
            case BOOL -> data.put(position, (byte) Vector.Longs.encode(type, value));
            case DATE -> data.putInt(position, (int) Vector.Longs.encode(type, value));
            case INT64, TIME, DATETIME, TIMESTAMP -> data.putLong(position, Vector.Longs.encode(type, value));
            case FLOAT64 -> data.putDouble(position, (Double) value);
            case NUMERIC -> DecimalBytes.writeNumeric(data, position, value);
            case BIGNUMERIC -> writeBytes(vector, row, DecimalBytes.writeBigNumeric(value));
            case STRING, JSON -> writeBytes(vector, row, ((String) value).getBytes(StandardCharsets.UTF_8));
            case BYTES -> writeBytes(vector, row, ((Bytes) value).array());
            case INTERVAL -> {
                Interval interval = (Interval) value;
                data.putInt(position, interval.months())
                        .putInt(position + 4, interval.days())
                        .putLong(position + 8, interval.micros());
            }
        }
    }

    private static void writeBytes(ByteBuffer vector, int row, byte[] bytes) {
        CApi.VECTOR_ASSIGN_STRING_ELEMENT_LEN.call(vector, row, bytes);
    }
}
