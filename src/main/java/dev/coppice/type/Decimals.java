package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Optional;
import tools.jackson.core.io.NumberInput;

/**
 * These methods keep numbers to the digits that NUMERIC and BIGNUMERIC can hold. Values made here have their type's
 * full scale.
 */
public final class Decimals {
    private static final BigInteger NUMERIC_LIMIT = BigInteger.TEN.pow(38);
    private static final int MOST_WHOLE_DIGITS = 39;

    private Decimals() {}

    /** The number of digits after the point. */
    public static int scale(ScalarType type) {
        return type == ScalarType.NUMERIC ? 9 : 38;
    }

    /** The value rounded to the type's scale, halves away from zero; empty if it is out of the type's range. */
    public static Optional<BigDecimal> fit(ScalarType type, BigDecimal value) {
        int scale = scale(type);
        // Rescaling costs as much as the exponent is large, so extreme ones are settled first.
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() == 0 || wholeDigits < -scale) {
            return Optional.of(BigDecimal.valueOf(0, scale));
        }
        if (wholeDigits > MOST_WHOLE_DIGITS) {
            return Optional.empty();
        }
        BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
        BigInteger unscaled = rounded.unscaledValue();
        boolean fits =
                type == ScalarType.NUMERIC ? unscaled.abs().compareTo(NUMERIC_LIMIT) < 0 : unscaled.bitLength() < 256;
        return fits ? Optional.of(rounded) : Optional.empty();
    }

    public static String format(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }

    static BigDecimal parseNumeric(String text) {
        return parse(ScalarType.NUMERIC, text);
    }

    static BigDecimal parseBigNumeric(String text) {
        return parse(ScalarType.BIGNUMERIC, text);
    }

    public static BigDecimal parse(ScalarType type, String text) {
        return read(text.trim())
                .flatMap(value -> fit(type, value))
                .orElseThrow(() -> CoppiceException.invalidQuery("Invalid " + type + " value: " + text));
    }

    private static Optional<BigDecimal> read(String text) {
        try {
            return Cursor.isDecimalNumber(text)
                    ? Optional.of(NumberInput.parseBigDecimal(text, true))
                    : Optional.empty();
        } catch (NumberFormatException exponentOverflow) {
            return Optional.empty();
        }
    }
}
