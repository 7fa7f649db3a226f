package dev.coppice.format.detect;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.Decimals;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeText;
import dev.coppice.type.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.Month;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as programs and spreadsheets write them. Each is respelled canonically, and then read as CAST does. */
final class SpelledTimes {
    private static final String TIME = "(?<hour>\\d{1,2}):(?<minute>\\d\\d)"
            + "(?::(?<second>\\d\\d(?:\\.\\d{1,6})?)(?:(?<=\\.\\d{6})0+)?)?(?:\\h?(?<half>[ap])m)?";
    private static final Pattern TIME_OF_DAY = Pattern.compile(TIME, Pattern.CASE_INSENSITIVE);
    private static final Pattern DATED = Pattern.compile(
            "(?<first>\\d{4}|\\d{1,2}|[a-z]{3,9})(?<gap>[-/.]|\\.? )(?<middle>\\d{1,2}|[a-z]{3,9})(?:\\k<gap>|[.,]? )"
                    + "(?<last>\\d{4}|\\d{1,2})(?:(?:,? |T)" + TIME
                    + "(?<zone> ?[-+a-z][\\w/:+-]*)?)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern EPOCH_SECONDS = Pattern.compile("-?\\d{1,12}(\\.\\d*)?([eE]\\+?\\d)?");

    /** As in POSIX, a year of two digits lies from 1969 to 2068. */
    private static final int FIRST_SHORT_YEAR = 1969;

    private SpelledTimes() {}

    /** Null, or CAST's error, if the text is not such a value. */
    static @Nullable Object read(ValueFormat form, String text) {
        Object formatted = form.spellings()
                .format(form.type())
                .map(format -> format.read(text, form.spellings().zone()))
                .orElse(null);
        if (formatted != null) {
            return formatted;
        }
        // A leap second would become the next minute.
        if (!form.declared() && text.contains(":60")) {
            return null;
        }
        if (isNearlyCanonical(text)) {
            try {
                return form.type().parse(text, form.spellings().zone());
            } catch (CoppiceException other) {
                return respelled(form, text);
            }
        }
        boolean epoch = form.declared()
                && form.type() == ScalarType.TIMESTAMP
                && EPOCH_SECONDS.matcher(text).matches();
        return epoch ? afterEpoch(Decimals.parse(ScalarType.BIGNUMERIC, text)) : respelled(form, text);
    }

    /** CAST would also take 2020-01-02-03 for a timestamp, which in a file is more likely a code. */
    private static boolean isNearlyCanonical(String text) {
        return text.length() >= 10 && text.charAt(4) == '-' && (text.length() == 10 || text.indexOf(':') == 13);
    }

    private static @Nullable Instant afterEpoch(BigDecimal seconds) {
        BigDecimal micros = seconds.movePointRight(6).setScale(0, RoundingMode.FLOOR);
        Instant instant = Micros.toInstant(ValueText.parseInt64(micros.toPlainString()));
        return TimeText.inRange(instant) ? instant : null;
    }

    private static @Nullable Object respelled(ValueFormat form, String text) {
        Matcher parts = (form.type() == ScalarType.TIME ? TIME_OF_DAY : DATED).matcher(text);
        if (!parts.matches()) {
            return null;
        }
        if (form.type() == ScalarType.TIME) {
            // On its own, 3:10 may be a score or a duration.
            boolean certain = form.declared() || parts.group("second") != null || parts.group("half") != null;
            return certain ? ScalarType.TIME.parse(time(parts)) : null;
        }
        String date = date(parts, form.style());
        if (date == null) {
            return null;
        }
        String time = parts.group("hour") == null ? "" : " " + time(parts);
        String zone =
                parts.group("zone") == null ? "" : " " + parts.group("zone").strip();
        return form.type().parse(date + time + zone, form.spellings().zone());
    }

    private static String time(Matcher parts) {
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null && hour <= 12) {
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("p") ? 12 : 0);
        }
        return hour + ":" + parts.group("minute") + ":" + (parts.group("second") == null ? "0" : parts.group("second"));
    }

    private static @Nullable String date(Matcher parts, Style style) {
        String first = parts.group("first");
        String middle = parts.group("middle");
        String last = parts.group("last");
        String gap = parts.group("gap");
        if (isWord(first)) {
            return year(last) + "-" + month(first) + "-" + middle;
        }
        if (!isWord(middle) && gap.equals(" ")) {
            return null;
        }
        if (first.length() == 4) {
            return first + "-" + month(middle) + "-" + last;
        }
        if (isWord(middle)) {
            return year(last) + "-" + month(middle) + "-" + first;
        }
        // 1.2.10 is a version, and 10-11-12 anything at all.
        if (style == Style.PLAIN || (last.length() < 4 && !gap.equals("/"))) {
            return null;
        }
        return year(last) + "-" + (style == Style.DAY_FIRST ? middle + "-" + first : first + "-" + middle);
    }

    private static boolean isWord(String part) {
        return !Character.isDigit(part.charAt(0));
    }

    private static String year(String digits) {
        return digits.length() == 2
                ? Integer.toString(FIRST_SHORT_YEAR + Math.floorMod(Integer.parseInt(digits) - FIRST_SHORT_YEAR, 100))
                : digits;
    }

    private static String month(String part) {
        for (Month month : Month.values()) {
            if (month.name().startsWith(part.toUpperCase(Locale.ROOT))) {
                return Integer.toString(month.getValue());
            }
        }
        return part;
    }
}
