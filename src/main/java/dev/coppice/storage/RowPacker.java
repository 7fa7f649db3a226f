package dev.coppice.storage;

import dev.coppice.model.ArrayType;
import dev.coppice.model.ByteSizes;
import dev.coppice.model.Bytes;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Interval;
import dev.coppice.model.Reason;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.model.Vector;
import dev.coppice.model.text.Decimals;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts rows into their {@link Packed} form, and refuses those that a table cannot hold. */
final class RowPacker {
    /** BigQuery's limit. */
    private static final int MAX_ROW_BYTES = 100 << 20;

    /** As in BigQuery, only the start of a long string decides its place. */
    private static final int MAX_KEY_TEXT = 1024;

    private static final int DECIMAL_KEY_BYTES = 32;

    private final Column[] columns;
    private final int[] keyColumns;
    private final Packed.Builder out = new Packed.Builder();

    RowPacker(List<Column> columns, List<Integer> clustering) {
        this.columns = columns.toArray(Column[]::new);
        List<Integer> ids = columns.stream().map(Column::id).toList();
        this.keyColumns = clustering.stream().mapToInt(ids::indexOf).toArray();
    }

    /** The row, at the start of an array that the next call overwrites. */
    byte[] pack(Vector[] vectors, int row) {
        out.start();
        for (int column : keyColumns) {
            putKey((ScalarType) columns[column].type(), vectors[column], row);
        }
        out.endKey();
        for (int column = 0; column < columns.length; column++) {
            put(columns[column], vectors[column], row);
        }
        if (out.size() > MAX_ROW_BYTES) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED, "A row is larger than the limit of " + ByteSizes.format(MAX_ROW_BYTES));
        }
        return out.finish();
    }

    /** Bytes whose unsigned order is the values' order, NULL first. No key is the start of another. */
    private void putKey(ScalarType type, Vector vector, int row) {
        if (vector.isNull(row)) {
            out.putByte(0);
            return;
        }
        out.putByte(1);
        if (vector instanceof Vector.Longs longs) {
            out.putKey(longs.values()[row]);
        } else if (vector instanceof Vector.Binaries text) {
            out.putKey(text.data(), text.offsets()[row], Math.min(text.length(row), MAX_KEY_TEXT));
        } else {
            byte[] key = unscaled(type, (BigDecimal) Objects.requireNonNull(vector.get(row)), DECIMAL_KEY_BYTES);
            key[0] ^= Byte.MIN_VALUE;
            out.putBytes(key, 0, key.length);
        }
    }

    private void put(Column column, Vector vector, int row) {
        if (vector instanceof Vector.Longs longs && !longs.isNull(row)) {

            out.putNumber(longs.values()[row]);
        } else if (vector instanceof Vector.Binaries binaries && !binaries.isNull(row)) {

            out.putNumber(binaries.length(row));
            out.putBytes(binaries.data(), binaries.offsets()[row], binaries.length(row));
        } else if (vector instanceof Vector.Doubles doubles && !doubles.isNull(row)) {

            out.putNumber(Double.doubleToLongBits(doubles.values()[row]));
        } else {
            putObject(column, column.type(), vector.get(row));
        }
    }

    private void putObject(Column column, Type type, @Nullable Object value) {
        if (type instanceof ArrayType array) {
            putArray(column, array, value == null ? List.of() : Values.parts(value));
        } else if (value == null) {
            if (column.required()) {
                throw CoppiceException.invalidQuery("Required field " + column.name() + " cannot be null");
            }
            out.putByte(Packed.NULL);
        } else if (type instanceof ScalarType scalar) {

            putScalar(scalar, value);
        } else {
            out.putNumber(column.fields().size());
            for (int i = 0; i < column.fields().size(); i++) {
                Column field = column.fields().get(i);
                putObject(field, field.type(), Values.parts(value).get(i));
            }
        }
    }

    private void putArray(Column column, ArrayType type, List<@Nullable Object> elements) {

        out.putNumber(elements.size());
        for (Object element : elements) {
            if (element == null) {
                throw CoppiceException.invalidQuery(
                        "Array cannot have a null element; error in writing field " + column.name());
            }
            putObject(column, type.element(), element);
        }
    }

    private void putScalar(ScalarType type, Object value) {
        switch (type) {
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> out.putNumber(Vector.Longs.encode(type, value));
            case FLOAT64 -> out.putNumber(Double.doubleToLongBits((Double) value));
            case STRING, JSON -> putBinary(Bytes.utf8((String) value).array());
            case BYTES -> putBinary(((Bytes) value).array());
            case NUMERIC -> putBinary(unscaled(type, (BigDecimal) value, ParquetSchema.NUMERIC_BYTES));
            case BIGNUMERIC ->
                putBinary(Bytes.utf8(Decimals.format(fit(type, (BigDecimal) value)))
                        .array());
            case INTERVAL -> {
                Interval interval = (Interval) value;
                out.putNumber(3);
                out.putNumber(interval.months());
                out.putNumber(interval.days());
                out.putNumber(interval.micros());
            }
        }
    }

    private void putBinary(byte[] bytes) {
        out.putNumber(bytes.length);
        out.putBytes(bytes, 0, bytes.length);
    }

    /** Big-endian two's complement, at the type's full scale. */
    private static byte[] unscaled(ScalarType type, BigDecimal value, int width) {
        byte[] digits = fit(type, value).unscaledValue().toByteArray();
        byte[] padded = new byte[width];
        Arrays.fill(padded, (byte) (digits[0] >> 7));
        System.arraycopy(digits, 0, padded, width - digits.length, digits.length);
        return padded;
    }

    private static BigDecimal fit(ScalarType type, BigDecimal value) {
        return Decimals.fit(type, value)
                .orElseThrow(() -> CoppiceException.invalidQuery(type + " overflow: " + value.toPlainString()));
    }
}
