package dev.coppice.sql.function.text;

import com.google.common.base.Ascii;
import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * One of FORMAT's {@code %[flags][width][.precision]conversion}.
 *
 * @param precision negative where there is none
 */
record Specifier(String flags, int width, int precision, char conversion) {

    /** No FLOAT64 has nearly as many. */
    private static final int MOST_DIGITS = 2000;

    String text(String value) {
        return pad(precision < 0 ? value : Strings.left(value, precision));
    }

    String integer(long value) {
        int radix = conversion == 'o' ? 8 : Ascii.toLowerCase(conversion) == 'x' ? 16 : 10;
        String digits = value == 0 && precision == 0 ? "" : Long.toUnsignedString(Math.abs(value), radix);
        digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
        String prefix = !has('#') || radix == 10 ? "" : radix == 16 ? "0x" : digits.startsWith("0") ? "" : "0";
        String grouped = radix == 10 ? group(digits, 3, ',') : group(digits, 4, radix == 8 ? ',' : ':');
        return number(value < 0, prefix, grouped, precision < 0);
    }

    String floating(double value) {
        boolean negative = !Double.isNaN(value) && Math.copySign(1, value) < 0;
        return Double.isFinite(value)
                ? decimal(new BigDecimal(value).abs(), negative, RoundingMode.HALF_EVEN)
                : number(negative, "", Double.isNaN(value) ? "nan" : "inf", false);
    }

    String decimal(BigDecimal magnitude, boolean negative, RoundingMode rounding) {
        if (precision > MOST_DIGITS) {
            throw CoppiceException.invalidQuery("The precision of a number in FORMAT may be at most " + MOST_DIGITS);
        }
        int digits = precision < 0 ? 6 : precision;
        String text = switch (Ascii.toLowerCase(conversion)) {
            case 'f' -> fixed(magnitude.setScale(digits, rounding), false);
            case 'e' -> scientific(magnitude.round(new MathContext(digits + 1, rounding)), digits, false);
            default -> general(magnitude, Math.max(1, digits), rounding);
        };
        return number(negative, "", text, true);
    }

    private String general(BigDecimal magnitude, int significant, RoundingMode rounding) {
        BigDecimal rounded = magnitude.round(new MathContext(significant, rounding));
        int exponent = exponent(rounded);
        return exponent >= -4 && exponent < significant
                ? fixed(rounded.setScale(significant - 1 - exponent, rounding), !has('#'))
                : scientific(rounded, significant - 1, !has('#'));
    }

    private String scientific(BigDecimal rounded, int decimals, boolean trimmed) {
        int exponent = exponent(rounded);
        return fixed(rounded.scaleByPowerOfTen(-exponent).setScale(decimals, RoundingMode.UNNECESSARY), trimmed)
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    static int exponent(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }

    private String fixed(BigDecimal number, boolean trimmed) {
        String plain = (trimmed ? number.stripTrailingZeros() : number).toPlainString();
        int point = plain.indexOf('.');
        return point < 0
                ? group(plain, 3, ',') + (has('#') ? "." : "")
                : group(plain.substring(0, point), 3, ',') + plain.substring(point);
    }

    private String group(String digits, int size, char separator) {
        StringBuilder grouped = new StringBuilder();
        for (int i = 0; i < digits.length(); i++) {
            if (has('\'') && i > 0 && (digits.length() - i) % size == 0) {
                grouped.append(separator);
            }
            grouped.append(digits.charAt(i));
        }
        return grouped.toString();
    }

    private String number(boolean negative, String prefix, String digits, boolean mayFill) {
        String start = (negative ? "-" : has('+') ? "+" : has(' ') ? " " : "") + prefix;
        int zeros = mayFill && has('0') && !has('-') ? width - start.length() - digits.length() : 0;
        String text = start + "0".repeat(Math.max(0, zeros)) + digits;
        return pad(Ascii.isUpperCase(conversion) ? Ascii.toUpperCase(text) : text);
    }

    private String pad(String text) {
        String spaces = " ".repeat(Math.max(0, width - Strings.length(text)));
        return has('-') ? text + spaces : spaces + text;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
