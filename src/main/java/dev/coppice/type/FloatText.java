package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import tools.jackson.core.io.NumberInput;
import tools.jackson.core.io.NumberOutput;

/**
 * These methods write and read FLOAT64 as text. Jackson finds the shortest digits, which JDK 17's
 * {@code Double.toString} sometimes misses.
 */
public final class FloatText {
    private static final MathContext SHORT = new MathContext(15, RoundingMode.HALF_EVEN);
    private static final MathContext FULL = new MathContext(17, RoundingMode.HALF_EVEN);

    private FloatText() {}

    /** CAST's text: C's {@code %.15g} if that reads back as the same value, and otherwise {@code %.17g}. */
    public static String format(double value) {
        if (!Double.isFinite(value) || value == 0) {
            return shortest(value);
        }
        BigDecimal digits = shortestDecimal(value);
        if (digits.precision() > SHORT.getPrecision()) {
            return layOut(new BigDecimal(value).round(FULL), FULL.getPrecision());
        }
        boolean subnormal = Math.abs(value) < Double.MIN_NORMAL;
        return layOut(subnormal ? new BigDecimal(value).round(SHORT) : digits, SHORT.getPrecision());
    }

    /** The fewest digits that read back as this value, laid out as CAST lays them out. */
    public static String shortest(double value) {
        if (Double.isNaN(value)) {
            return "nan";
        }
        if (Double.isInfinite(value) || value == 0) {
            return (Math.copySign(1, value) < 0 ? "-" : "") + (value == 0 ? "0" : "inf");
        }
        return layOut(shortestDecimal(value), SHORT.getPrecision());
    }

    /** The fewest digits, in a form that cannot be taken for an integer: 1.0, 1e+20, NaN, -Infinity. */
    public static String display(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        String java = NumberOutput.toString(value, true);
        return java.indexOf('E') < 0 ? java : withPoint(shortest(value));
    }

    static String withPoint(String number) {
        return number.contains(".") || number.contains("e") ? number : number + ".0";
    }

    /** The shortest decimal that reads back as this finite value. */
    public static BigDecimal shortestDecimal(double value) {
        return new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    }

    private static String layOut(BigDecimal number, int mostWholeDigits) {
        BigDecimal stripped = number.stripTrailingZeros();
        int exponent = stripped.precision() - stripped.scale() - 1;
        if (exponent >= -4 && exponent < mostWholeDigits) {
            return stripped.toPlainString();
        }
        return stripped.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    public static double parse(String text) {
        String trimmed = text.trim();
        if (Cursor.isDecimalNumber(trimmed)) {
            return NumberInput.parseDouble(trimmed, true);
        }
        return switch (trimmed.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            case "nan", "+nan", "-nan" -> Double.NaN;
            default -> throw CoppiceException.invalidQuery("Bad double value: " + text);
        };
    }
}
