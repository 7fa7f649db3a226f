package dev.coppice.storage.parquet;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/**
 * Makes a {@link FlatColumn} of bytes from values that are neither numbers nor bytes as they come. A decimal is what
 * Parquet stores. An array, a struct or an INTERVAL is a tree for the {@link Shredder}, in which a value is the byte
 * {@link #NULL}, or starts with a number: itself, or the length of the bytes that follow, or how many elements or
 * fields do. A number is a byte for its width, and so many of its low bytes.
 */
final class ValueBytes {
    static final byte NULL = 0;

    private static final int DECIMAL_KEY_BYTES = 32;

    private final PageBytes out = new PageBytes();

    private ValueBytes() {}

    static boolean isTree(Type type) {
        return !(type instanceof ScalarType) || type == ScalarType.INTERVAL;
    }

    static FlatColumn of(Column column, Vector vector, int size) {
        ValueBytes writer = new ValueBytes();
        return isTree(column.type())
                ? writer.cells(size, row -> false, row -> writer.putTree(column, column.type(), vector, row))
                : writer.decimals(vector, size, value -> stored((ScalarType) column.type(), value));
    }

    /** Bytes whose unsigned order is the decimals' order. */
    static FlatColumn decimalKeys(ScalarType type, Vector vector, int size) {
        return new ValueBytes().decimals(vector, size, value -> {
            byte[] key = unscaled(type, value, DECIMAL_KEY_BYTES);
            key[0] ^= Byte.MIN_VALUE;
            return key;
        });
    }

    static CoppiceException missing(Column column) {
        return CoppiceException.invalidQuery("Required field " + column.name() + " cannot be null");
    }

    private FlatColumn decimals(Vector vector, int size, Function<BigDecimal, byte[]> bytes) {
        return cells(
                size, vector::isNull, row -> put(bytes.apply((BigDecimal) Objects.requireNonNull(vector.get(row)))));
    }

    private FlatColumn cells(int size, IntPredicate isNull, IntConsumer put) {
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
        return FlatColumn.ofBytes(out.array(), offsets, nulls);
    }

    private void putTree(Column column, Type type, Vector vector, int row) {
        if (vector instanceof Vector.Lists lists) {
            putArray(column, ((ArrayType) type).element(), lists, row);
        } else if (vector.isNull(row)) {
            if (column.required()) {
                throw missing(column);
            }
            out.reserve(1).put(NULL);
        } else if (vector instanceof Vector.Structs structs) {
            List<Column> fields = column.fields();
            putNumber(fields.size());
            for (int i = 0; i < fields.size(); i++) {
                putTree(fields.get(i), fields.get(i).type(), structs.fields().get(i), row);
            }
        } else {
            putScalar((ScalarType) type, vector, row);
        }
    }

    private void putArray(Column column, Type elementType, Vector.Lists lists, int row) {
        int[] offsets = lists.offsets();
        putNumber(offsets[row + 1] - offsets[row]);
        for (int element = offsets[row]; element < offsets[row + 1]; element++) {
            if (lists.elements().isNull(element)) {
                throw ArrayType.nullElement(column.name());
            }
            putTree(column, elementType, lists.elements(), element);
        }
    }

    private void putScalar(ScalarType type, Vector vector, int row) {
        if (vector instanceof Vector.Longs longs) {
            putNumber(longs.values()[row]);
        } else if (vector instanceof Vector.Binaries binaries) {
            putWithLength(binaries.data(), binaries.offsets()[row], binaries.length(row));
        } else if (vector instanceof Vector.Doubles doubles) {
            putNumber(Double.doubleToLongBits(doubles.values()[row]));
        } else if (vector instanceof Vector.Numerics numerics) {
            putWithLength(numerics.data(), row * Vector.Numerics.WIDTH, Vector.Numerics.WIDTH);
        } else if (vector.get(row) instanceof Interval interval) {
            putNumber(3);
            putNumber(interval.months());
            putNumber(interval.days());
            putNumber(interval.micros());
        } else {
            byte[] bytes = stored(type, (BigDecimal) Objects.requireNonNull(vector.get(row)));
            putWithLength(bytes, 0, bytes.length);
        }
    }

    private void putWithLength(byte[] bytes, int from, int length) {
        putNumber(length);
        int at = out.claim(length);
        System.arraycopy(bytes, from, out.array(), at, length);
    }

    private void put(byte[] bytes) {
        out.reserve(bytes.length).put(bytes);
    }

    private void putNumber(long value) {
        int width = (Long.SIZE + Byte.SIZE - Long.numberOfLeadingZeros(value ^ value >> 63)) / Byte.SIZE;
        int at = out.claim(1 + width);
        out.array()[at] = (byte) width;
        PackedColumn.LONGS.set(out.array(), at + 1, value);
    }

    /** In a {@link PackedColumn}, the number whose width is at {@code bytes[at]}. */
    static long getNumber(byte[] bytes, int at) {
        int unused = Long.SIZE - Byte.SIZE * bytes[at];
        return (long) PackedColumn.LONGS.get(bytes, at + 1) << unused >> unused;
    }

    private static byte[] stored(ScalarType type, BigDecimal value) {
        return type == ScalarType.NUMERIC
                ? unscaled(type, value, Vector.Numerics.WIDTH)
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
