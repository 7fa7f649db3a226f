package dev.coppice.storage.parquet;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Function;

/** Makes a {@link FlatColumn} of a vector of scalars, as Parquet stores them. */
final class ScalarCells {
    private static final int DECIMAL_KEY_BYTES = 32;

    private ScalarCells() {}

    /** Of any type but INTERVAL. */
    static FlatColumn of(ScalarType type, Vector vector, int size) {
        if (vector instanceof Vector.Longs longs) {
            return FlatColumn.ofNumbers(longs.values(), longs.nulls());
        }
        if (vector instanceof Vector.Binaries binaries) {
            return FlatColumn.ofBytes(binaries.data(), binaries.offsets(), binaries.nulls());
        }
        if (vector instanceof Vector.Doubles doubles) {
            long[] bits = new long[size];
            for (int row = 0; row < size; row++) {
                bits[row] = Double.doubleToLongBits(doubles.values()[row]);
            }
            return FlatColumn.ofNumbers(bits, doubles.nulls());
        }
        if (vector instanceof Vector.Numerics numerics) {
            int[] offsets = new int[size + 1];
            for (int row = 0; row <= size; row++) {
                offsets[row] = row * Vector.Numerics.WIDTH;
            }
            return FlatColumn.ofBytes(numerics.data(), offsets, numerics.nulls());
        }
        return decimals(vector, size, value -> stored(type, value));
    }

    /** Bytes whose unsigned order is the decimals' order. */
    static FlatColumn decimalKeys(ScalarType type, Vector vector, int size) {
        return decimals(vector, size, value -> {
            byte[] key = unscaled(type, value, DECIMAL_KEY_BYTES);
            key[0] ^= Byte.MIN_VALUE;
            return key;
        });
    }

    private static FlatColumn decimals(Vector vector, int size, Function<BigDecimal, byte[]> bytesOf) {
        PageBytes out = new PageBytes();
        int[] offsets = new int[size + 1];
        for (int row = 0; row < size; row++) {
            if (vector.get(row) instanceof BigDecimal value) {
                byte[] bytes = bytesOf.apply(value);
                out.reserve(bytes.length).put(bytes);
            }
            offsets[row + 1] = out.size();
        }
        return FlatColumn.ofBytes(out.array(), offsets, vector.nulls());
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
