package dev.coppice.format.typed;

import com.google.common.math.LongMath;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import dev.coppice.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Brings a number to FLOAT64, NUMERIC, BIGNUMERIC or STRING, and never rounds it. */
public final class ExactNumbers {
    /** Far more than any type holds. It keeps a file from asking for endless digits. */
    static final int MAX_DIGITS = 1000;

    private static final int NUMERIC_DIGITS = 38;
    private static final int NUMERIC_SCALE = Decimals.scale(ScalarType.NUMERIC);

    /** What a number can be read as, from the narrowest. */
    private static final List<Type> WIDTHS =
            List.of(ScalarType.INT64, ScalarType.NUMERIC, ScalarType.BIGNUMERIC, ScalarType.FLOAT64);

    private ExactNumbers() {}

    /** As a decimal's counterpart, STRING is the widest of all. */
    public static boolean isWider(ScalarType type, boolean ofDecimal, Type other) {
        if (type == ScalarType.STRING) {
            return ofDecimal ? other == ScalarType.NUMERIC || other == ScalarType.BIGNUMERIC : WIDTHS.contains(other);
        }
        return WIDTHS.contains(other) && WIDTHS.indexOf(type) > WIDTHS.indexOf(other);
    }

    /** The first of the targets that holds such a decimal, or else the widest. */
    public static ScalarType typeFor(int precision, int scale, List<ScalarType> targets) {
        return targets.stream()
                .filter(target -> holds(target, precision, scale))
                .findFirst()
                .orElse(targets.get(targets.size() - 1));
    }

    public static boolean holds(ScalarType target, int precision, int scale) {
        if (target != ScalarType.NUMERIC && target != ScalarType.BIGNUMERIC) {
            return target == ScalarType.STRING;
        }
        int digits = target == ScalarType.NUMERIC ? NUMERIC_DIGITS : 2 * NUMERIC_DIGITS;
        return scale <= Decimals.scale(target) && precision - scale <= digits - Decimals.scale(target);
    }

    /** From unscaled values, which are an INT64 or BYTES in two's complement. */
    static Conversion from(int scale, ScalarType wanted, String column) {
        boolean mayBeSmall = wanted == ScalarType.NUMERIC && scale <= NUMERIC_SCALE;
        long factor = mayBeSmall ? LongMath.pow(10, NUMERIC_SCALE - scale) : 0;
        return (vector, size) -> {
            VectorBuilder numbers = new VectorBuilder(wanted, size);
            BitSet nulls = vector.nulls();
            for (int row = nulls.nextClearBit(0); row < size; row = nulls.nextClearBit(row + 1)) {
                if (mayBeSmall && fitsLong(vector, row)) {
                    long unscaled = asLong(vector, row);
                    numbers.setNumeric(row, Math.multiplyHigh(unscaled, factor), unscaled * factor);
                    continue;
                }
                try {
                    Object value = Objects.requireNonNull(vector.get(row));
                    numbers.set(
                            row,
                            as(
                                    wanted,
                                    value instanceof Bytes bytes
                                            ? decode(bytes, scale)
                                            : BigDecimal.valueOf((Long) value, scale)));
                } catch (CoppiceException e) {
                    throw new Conversion.Misfit(row, column, e.text());
                }
            }
            return numbers.build(size);
        };
    }

    private static boolean fitsLong(Vector vector, int row) {
        if (!(vector instanceof Vector.Binaries bytes)) {
            return true;
        }
        int end = bytes.offsets()[row + 1];
        for (int i = bytes.offsets()[row]; i < end - Long.BYTES; i++) {
            if (bytes.data()[i] != bytes.data()[end - Long.BYTES] >> 7) {
                return false;
            }
        }
        return bytes.length(row) > 0;
    }

    private static long asLong(Vector vector, int row) {
        if (!(vector instanceof Vector.Binaries bytes)) {
            return ((Vector.Longs) vector).values()[row];
        }
        long value = bytes.data()[bytes.offsets()[row]];
        for (int i = bytes.offsets()[row] + 1; i < bytes.offsets()[row + 1]; i++) {
            value = value << Byte.SIZE | (bytes.data()[i] & 0xff);
        }
        return value;
    }

    public static BigDecimal decode(Bytes unscaled, int scale) {
        if (unscaled.length() == 0 || unscaled.length() > MAX_DIGITS) {
            throw CoppiceException.invalid(
                    "The file is damaged: a decimal has " + (unscaled.length() == 0 ? "no" : "too many") + " digits.");
        }
        return new BigDecimal(new BigInteger(unscaled.array()), scale);
    }

    public static Object as(ScalarType type, BigDecimal number) {
        Optional<?> exact = switch (type) {
            case STRING -> Optional.of(number.toPlainString());
            case FLOAT64 -> Optional.of(number.doubleValue()).filter(value -> keepsDigits(value, number));
            case NUMERIC, BIGNUMERIC -> Decimals.fit(type, number).filter(value -> isSame(value, number));
            case BOOL, INT64, BYTES, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL, JSON ->
                throw new IllegalArgumentException("No decimal is read as " + type);
        };
        return exact.orElseThrow(
                () -> CoppiceException.invalid(type + " cannot hold " + ReadAttempt.quote(Decimals.format(number))
                        + " exactly. Read it as " + typeThatHolds(number) + ", by a schema or decimal_target_types."));
    }

    /** No float is 0.1, but the nearest one is shown as that. */
    private static boolean keepsDigits(double value, BigDecimal number) {
        BigDecimal digits = number.stripTrailingZeros();
        return Double.isFinite(value)
                && isSame(new BigDecimal(value).round(new MathContext(digits.precision())), number);
    }

    private static ScalarType typeThatHolds(BigDecimal number) {
        for (ScalarType type : List.of(ScalarType.NUMERIC, ScalarType.BIGNUMERIC)) {
            if (Decimals.fit(type, number)
                    .filter(value -> isSame(value, number))
                    .isPresent()) {
                return type;
            }
        }
        return ScalarType.STRING;
    }

    private static boolean isSame(BigDecimal left, BigDecimal right) {
        return left.compareTo(right) == 0;
    }
}
