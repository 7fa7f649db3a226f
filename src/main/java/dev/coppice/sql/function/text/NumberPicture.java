package dev.coppice.sql.function.text;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number's format in {@code CAST ... FORMAT}, such as {@code $999,990.00}.
 *
 * @param whole the digits and separators before the point
 * @param point ".", "V" for one that is not printed, or empty
 * @param sign "S" before the number; "s" after it; "MI", "PR" or empty
 */
record NumberPicture(
        String whole,
        String point,
        int decimals,
        String exponent,
        String sign,
        String currency,
        boolean compact,
        boolean blankZero) {

    private static final Pattern CURRENCY = Pattern.compile("[$CcLl]");
    private static final Pattern LAYOUT = Pattern.compile(
            "(S?)(0*+X[0X]*+(?![.DVE])|[09][09,G]*+|)(?:([.DV])([09]*+))?(EEEE)?(S|MI|PR)?", Pattern.CASE_INSENSITIVE);

    static NumberPicture parse(String format) {
        if (Ascii.toUpperCase(format).matches(".*(RN|TM).*")) {
            throw CoppiceException.notSupported("The format element RN or TM");
        }
        Matcher currency = CURRENCY.matcher(format);
        String symbol = !currency.find()
                ? ""
                : switch (currency.group()) {
                    case "C" -> "USD";
                    case "c" -> "usd";
                    default -> "$";
                };
        String rest = currency.replaceFirst("").replaceFirst("(?i)FM", "").replaceFirst("(?i)B", "");
        Matcher layout = LAYOUT.matcher(rest);
        if (!layout.matches()
                || !CharMatcher.anyOf("09Xx").matchesAnyOf(rest)
                || (!layout.group(1).isEmpty() && layout.group(6) != null)) {
            throw CoppiceException.invalidQuery("Error in format string: " + format);
        }
        String trailing = Ascii.toUpperCase(nullToEmpty(layout.group(6))).replace('S', 's');
        return new NumberPicture(
                layout.group(2).replaceAll("[Gg]", ","),
                Ascii.toUpperCase(nullToEmpty(layout.group(3))).replace('D', '.'),
                nullToEmpty(layout.group(4)).length(),
                nullToEmpty(layout.group(5)),
                layout.group(1).isEmpty() ? trailing : "S",
                symbol,
                Ascii.toUpperCase(format).contains("FM"),
                Ascii.toUpperCase(format).contains("B"));
    }

    String print(double value) {
        return Double.isFinite(value)
                ? print(new BigDecimal(value), RoundingMode.HALF_EVEN)
                : finish(
                        value < 0,
                        Double.isNaN(value) ? "NAN" : "INF",
                        " ".repeat(fractionText("#".repeat(decimals)).length()));
    }

    String print(BigDecimal value, RoundingMode rounding) {
        BigDecimal magnitude = value.abs();
        String suffix = "";
        if (!exponent.isEmpty()) {
            magnitude = magnitude.round(new MathContext(decimals + 1, rounding));
            int power = Specifier.exponent(magnitude);
            magnitude = magnitude.scaleByPowerOfTen(-power);
            suffix = exponent.charAt(0) + (power < 0 ? "-" : "+") + (Math.abs(power) < 10 ? "0" : "") + Math.abs(power);
        }
        String digits = magnitude.setScale(decimals, rounding).unscaledValue().toString(isHexadecimal() ? 16 : 10);
        digits = "0".repeat(Math.max(0, decimals - digits.length())) + digits;
        String integer = digits.substring(0, digits.length() - decimals);
        String fraction = digits.substring(integer.length());
        if (integer.length() > CharMatcher.isNot(',').countIn(whole)) {
            return finish(value.signum() < 0, whole.replaceAll("[^,]", "#"), fractionText("#".repeat(decimals)));
        }
        String text = finish(
                value.signum() < 0,
                integerText(integer.isEmpty() && !exponent.isEmpty() ? "0" : integer),
                fractionText(fraction) + suffix);
        return blankZero && integer.replace("0", "").isEmpty() ? " ".repeat(compact ? 0 : text.length()) : text;
    }

    private boolean isHexadecimal() {
        return whole.contains("X") || whole.contains("x");
    }

    /** Fills the picture from the right, for as long as there are digits or a 0 is still to come. */
    private String integerText(String digits) {
        StringBuilder text = new StringBuilder();
        int left = digits.length();
        int firstZero = whole.contains("0") ? whole.indexOf('0') : whole.length();
        boolean lowerCase = false;
        for (int i = whole.length() - 1; i >= 0 && (left > 0 || i >= firstZero); i--) {
            char place = whole.charAt(i);
            lowerCase = place == 'x' || (lowerCase && place != 'X');
            char shown = place == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0';
            text.append(lowerCase ? shown : Ascii.toUpperCase(shown));
        }
        return text.reverse().toString();
    }

    private String fractionText(String digits) {
        if (!point.equals(".")) {
            return digits;
        }
        return "." + (compact ? CharMatcher.is('0').trimTrailingFrom(digits) : digits);
    }

    private String finish(boolean negative, String integer, String rest) {
        String before = switch (sign) {
            case "" -> negative ? "-" : " ";
            case "S" -> negative ? "-" : "+";
            case "PR" -> negative ? "<" : " ";
            default -> "";
        };
        String after = switch (sign) {
            case "s" -> negative ? "-" : "+";
            case "MI" -> negative ? "-" : " ";
            case "PR" -> negative ? ">" : " ";
            default -> "";
        };
        String text = before + currency + integer + rest + after;
        return compact
                ? text.strip()
                : " ".repeat(exponent.isEmpty() ? Math.max(0, whole.length() - integer.length()) : 0) + text;
    }
}
