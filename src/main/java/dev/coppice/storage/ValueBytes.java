package dev.coppice.storage;

import dev.coppice.model.ArrayType;
import dev.coppice.model.Bytes;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Interval;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.model.Vector;
import dev.coppice.model.text.Decimals;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes as {@link Cells} of bytes the values that come as objects. A decimal is what Parquet stores. An array, a struct
 * or an INTERVAL is a tree for the {@link Shredder}, in which a value is the byte {@link #NULL}, or starts with a number:
 * itself, or the length of the bytes that follow, or how many elements or fields do. A number is a byte for its width,
 * and so many of its low bytes.
 */
final class ValueBytes {
    static final byte NULL = 0;

    private static final int DECIMAL_KEY_BYTES = 32;

    private final PageBytes out = new PageBytes();

    private ValueBytes() {}

    static boolean isTree(Type type) {
        return !(type instanceof ScalarType) || type == ScalarType.INTERVAL;
    }

    static Cells of(Column column, Vector vector, int size) {
        ValueBytes writer = new ValueBytes();
        return isTree(column.type())
                ? writer.cells(size, row -> false, row -> writer.putTree(column, column.type(), vector.get(row)))
                : writer.decimals(vector, size, value -> stored((ScalarType) column.type(), value));
    }

    /** Bytes whose unsigned order is the decimals' order. */
    static Cells decimalKeys(ScalarType type, Vector vector, int size) {
        return new ValueBytes().decimals(vector, size, value -> {
            byte[] key = unscaled(type, value, DECIMAL_KEY_BYTES);
            key[0] ^= Byte.MIN_VALUE;
            return key;
        });
    }

    static CoppiceException missing(Column column) {
        return CoppiceException.invalidQuery("Required field " + column.name() + " cannot be null");
    }

    private Cells decimals(Vector vector, int size, Function<BigDecimal, byte[]> bytes) {
        return cells(
                size, vector::isNull, row -> put(bytes.apply((BigDecimal) Objects.requireNonNull(vector.get(row)))));
    }

    private Cells cells(int size, IntPredicate isNull, IntConsumer put) {
        int[] offsets = new int[size + 1];
        BitSet nulls = new BitSet();
        for (int row = 0; row < size; row++) {
            if (isNull.test(row)) {
                nulls.set(row);
            } else {
                put.accept(row);
            }
            offsets[row + 1] = out.size();
        }
        return Cells.ofBytes(out.array(), offsets, nulls);
    }

    private void putTree(Column column, Type type, @Nullable Object value) {
        if (type instanceof ArrayType array) {
            putArray(column, array, value == null ? List.of() : Values.parts(value));
        } else if (value == null) {
            if (column.required()) {
                throw missing(column);
            }
            out.reserve(1).put(NULL);
        } else if (type instanceof ScalarType scalar) {
            putScalar(scalar, value);
        } else {
            putNumber(column.fields().size());
            for (int i = 0; i < column.fields().size(); i++) {
                Column field = column.fields().get(i);
                putTree(field, field.type(), Values.parts(value).get(i));
            }
        }
    }

    private void putArray(Column column, ArrayType type, List<@Nullable Object> elements) {
        putNumber(elements.size());
        for (Object element : elements) {
            if (element == null) {
                throw CoppiceException.invalidQuery(
                        "Array cannot have a null element; error in writing field " + column.name());
            }
            putTree(column, type.element(), element);
        }
    }

    private void putScalar(ScalarType type, Object value) {
        switch (type) {
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> putNumber(Vector.Longs.encode(type, value));
            case FLOAT64 -> putNumber(Double.doubleToLongBits((Double) value));
            case STRING, JSON -> putWithLength(Bytes.utf8((String) value).array());
            case BYTES -> putWithLength(((Bytes) value).array());
            case NUMERIC, BIGNUMERIC -> putWithLength(stored(type, (BigDecimal) value));
            case INTERVAL -> {
                Interval interval = (Interval) value;
                putNumber(3);
                putNumber(interval.months());
                putNumber(interval.days());
                putNumber(interval.micros());
            }
        }
    }

    private void putWithLength(byte[] bytes) {
        putNumber(bytes.length);
        put(bytes);
    }

    private void put(byte[] bytes) {
        out.reserve(bytes.length).put(bytes);
    }

    private void putNumber(long value) {
        int width = (Long.SIZE + Byte.SIZE - Long.numberOfLeadingZeros(value ^ value >> 63)) / Byte.SIZE;
        ByteBuffer bytes = out.reserve(1 + Long.BYTES).put((byte) width).putLong(value);
        bytes.position(bytes.position() - Long.BYTES + width);
    }

    /** In a {@link Strip}, the number whose width is at {@code bytes[at]}. */
    static long getNumber(byte[] bytes, int at) {
        int unused = Long.SIZE - Byte.SIZE * bytes[at];
        return (long) Strip.LONGS.get(bytes, at + 1) << unused >> unused;
    }

    private static byte[] stored(ScalarType type, BigDecimal value) {
        return type == ScalarType.NUMERIC
                ? unscaled(type, value, ParquetSchema.NUMERIC_BYTES)
                : Bytes.utf8(Decimals.format(fit(type, value))).array();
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
