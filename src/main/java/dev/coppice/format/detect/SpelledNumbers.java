package dev.coppice.format.detect;

import com.google.common.base.CharMatcher;
import dev.coppice.type.Decimals;
import dev.coppice.type.FloatText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/** Numbers as programs and spreadsheets write them. */
final class SpelledNumbers {
    private static final Pattern POINT = grouped(",'", "\\.");
    private static final Pattern COMMA = grouped(".'", ",");
    private static final CharMatcher NOT_DIGIT = CharMatcher.inRange('0', '9').negate();

    private static final CharMatcher UNMARKED = CharMatcher.anyOf("0123456789.").precomputed();

    /** A number of up to this many digits reads back the same from a FLOAT64, unless it is next to zero. */
    private static final int EXACT_DIGITS = 15;

    private SpelledNumbers() {}

    private static Pattern grouped(String separators, String point) {
        return Pattern.compile("(?<sign>[-\u2212]?)(?<whole>\\d+|[1-9]\\d{0,2}(?<gap>[" + separators
                + "\u00a0\u202f])\\d{3}(?:\\k<gap>\\d{3})*)(?:" + point
                + "(?<fraction>\\d+))?(?<exponent>[eE][-+]?\\d+)?");
    }

    /** Null, or CAST's error, if the text is not such a number. */
    static @Nullable Object read(ValueFormat form, String text) {
        String amount = Amounts.withoutSymbol(text, form.currency());
        if (amount != null && form.style() == Style.PLAIN && isMarked(amount)) {
            return null;
        }
        String plain = plain(amount == null ? text : signFirst(amount), form.style());
        boolean mayChange = form.declared() && !form.spellings().exactNumbers();
        if (plain == null || (!mayChange && looksLikeCode(plain))) {
            return null;
        }
        if (form.type() == ScalarType.INT64) {
            return integer(plain, form.declared());
        }
        if (form.type() == ScalarType.FLOAT64) {
            return floating(plain, mayChange);
        }
        return mayChange ? Decimals.parse(form.type(), plain) : exactly(form.type(), plain);
    }

    private static boolean isMarked(String text) {
        return text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
    }

    private static boolean isWhole(String text) {
        return NOT_DIGIT.indexIn(text, text.startsWith("-") || text.startsWith("+") ? 1 : 0) < 0;
    }

    /** Postal codes and phone numbers: a zero before a digit, or a plus sign before nothing but many digits. */
    private static boolean looksLikeCode(String text) {
        int start = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        return (text.length() > start + 1 && text.charAt(start) == '0' && Character.isDigit(text.charAt(start + 1)))
                || (text.startsWith("+") && text.length() > 6 && text.indexOf('.') < 0);
    }

    /** The text without its style's marks. What is no number in any style is left for the type to refuse. */
    private static @Nullable String plain(String text, Style style) {
        if (style == Style.PLAIN || isWhole(text) || (style == Style.POINT && UNMARKED.matchesAllOf(text))) {
            return text;
        }
        // With no mark inside, (1) or 1- may as well be a footnote or a grade.
        Matcher number = (style == Style.POINT ? POINT : COMMA).matcher(isMarked(text) ? signFirst(text) : text);
        if (!number.matches()) {
            return style == Style.COMMA && text.contains(".") ? null : text;
        }
        String gap = number.group("gap");
        return (number.group("sign").isEmpty() ? "" : "-")
                + (gap == null ? number.group("whole") : number.group("whole").replace(gap, ""))
                + (number.group("fraction") == null ? "" : "." + number.group("fraction"))
                + (number.group("exponent") == null ? "" : number.group("exponent"));
    }

    /** Accountants write (1.50) or 1.50-. */
    private static String signFirst(String text) {
        if (text.startsWith("(") && text.endsWith(")")) {
            return "-" + text.substring(1, text.length() - 1);
        }
        return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
    }

    private static @Nullable Long integer(String text, boolean declared) {
        if (isWhole(text)) {
            return ValueText.parseInt64(text);
        }
        if (!declared) {
            return null;
        }
        // Data frames write a whole number as 12.0 when its column has gaps.
        BigDecimal number = exactly(ScalarType.NUMERIC, text);
        return number == null ? null : ValueText.parseInt64(Decimals.format(number));
    }

    private static @Nullable BigDecimal exactly(ScalarType type, String text) {
        BigDecimal number = Decimals.parse(type, text);
        return number.compareTo(new BigDecimal(text)) == 0 ? number : null;
    }

    private static @Nullable Double floating(String text, boolean mayChange) {
        double value = FloatText.parse(text);
        if (Double.isInfinite(value) && Character.isDigit(text.charAt(text.length() - 1))) {
            return null;
        }
        return mayChange || !Double.isFinite(value) || keepsDigits(text, value) ? value : null;
    }

    /** Whether the text says no more than the FLOAT64 that is nearest to it. */
    private static boolean keepsDigits(String text, double value) {
        if (text.length() <= EXACT_DIGITS && Math.abs(value) >= Double.MIN_NORMAL) {
            return true;
        }
        if (Math.abs(value) >= 0x1p53 && isWhole(text)) {
            return false;
        }
        if (text.equals(NumberOutput.toString(value, true))) {
            return true;
        }
        BigDecimal written = new BigDecimal(text).stripTrailingZeros();
        if (written.compareTo(FloatText.shortestDecimal(value)) == 0) {
            return true;
        }
        // C and NumPy print more digits of a float than it needs, as in 0.10000000000000001. Money has no such tail.
        boolean mayBePrinted = written.scale() > Decimals.scale(ScalarType.NUMERIC) || text.contains("e+");
        MathContext digits = new MathContext(written.precision(), RoundingMode.HALF_EVEN);
        return mayBePrinted && new BigDecimal(value).round(digits).compareTo(written) == 0;
    }
}
