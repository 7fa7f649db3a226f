package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * These methods write and read INTERVAL as text: the canonical {@code Y-M D H:M:S.F}, any run of its parts, and ISO
 * 8601's {@code P1Y2M3DT4H}.
 */
public final class IntervalText {
    private static final long MOST_MONTHS = 120_000;
    private static final long MOST_DAYS = 3_660_000;
    private static final long MOST_MICROS = MOST_DAYS * Micros.PER_DAY;

    private static final List<DatePart> PARTS =
            List.of(DatePart.YEAR, DatePart.MONTH, DatePart.DAY, DatePart.HOUR, DatePart.MINUTE, DatePart.SECOND);
    private static final int DAY = PARTS.indexOf(DatePart.DAY);
    private static final int HOUR = PARTS.indexOf(DatePart.HOUR);
    private static final int SECOND = PARTS.indexOf(DatePart.SECOND);

    /** What stands before each part, unless it is the first. A part after a space has a sign of its own. */
    private static final String SEPARATORS = " -  ::";

    private static final Pattern NUMBER = Pattern.compile("([+-]?)(\\d{1,18}(\\.\\d{1,6})?|\\.\\d{1,6})");
    private static final Pattern ISO = Pattern.compile("P(?=.)(?:(-?\\d{1,18})Y)?(?:(-?\\d{1,18})M)?"
            + "(?:(-?\\d{1,18})W)?(?:(-?\\d{1,18})D)?"
            + "(?:T(?:(-?\\d{1,18})H)?(?:(-?\\d{1,18})M)?(?:(-?\\d{1,18}(?:[.,]\\d{1,6})?)S)?)?");

    private IntervalText() {}

    /** The interval with these parts, or BigQuery's error for one that is out of range. */
    public static Interval checked(long months, long days, long micros) {
        check("months", months, MOST_MONTHS);
        check("days", days, MOST_DAYS);
        check("microseconds", micros, MOST_MICROS);
        return new Interval((int) months, (int) days, micros);
    }

    private static void check(String part, long value, long most) {
        if (value < -most || value > most) {
            throw CoppiceException.invalidQuery(
                    "Interval field " + part + " '" + value + "' is out of range " + -most + " to " + most);
        }
    }

    static String format(Interval interval) {
        int months = Math.abs(interval.months());
        long micros = Math.abs(interval.micros());
        return (interval.months() < 0 ? "-" : "") + months / 12 + "-" + months % 12 + " " + interval.days()
                + (interval.micros() < 0 ? " -" : " ") + micros / Micros.PER_HOUR + ":"
                + micros / Micros.PER_MINUTE % 60 + ":" + micros / Micros.PER_SECOND % 60
                + TimeText.fraction((int) (micros % Micros.PER_SECOND));
    }

    /** The ISO 8601 duration, which is how JSON holds an interval. */
    public static String iso(Interval interval) {
        long micros = interval.micros();
        long seconds = micros % Micros.PER_MINUTE;
        String date =
                part(interval.months() / 12, "Y") + part(interval.months() % 12, "M") + part(interval.days(), "D");
        String time = part(micros / Micros.PER_HOUR, "H")
                + part(micros / Micros.PER_MINUTE % 60, "M")
                + (seconds == 0 ? "" : Decimals.format(BigDecimal.valueOf(seconds, 6)) + "S");
        if (time.isEmpty()) {
            return date.isEmpty() ? "P0Y" : "P" + date;
        }
        return "P" + date + "T" + time;
    }

    private static String part(long count, String unit) {
        return count == 0 ? "" : count + unit;
    }

    /** CAST's forms: ISO 8601, or a run of parts that its separators identify. */
    static Interval parse(String text) {
        Matcher iso = ISO.matcher(text);
        if (iso.matches()) {
            BigDecimal days = group(iso, 3).multiply(BigDecimal.valueOf(7)).add(group(iso, 4));
            return sum(text, List.of(group(iso, 1), group(iso, 2), days, group(iso, 5), group(iso, 6), group(iso, 7)));
        }
        for (int first = 0; first <= HOUR; first++) {
            // "1 2" could be months and days or days and hours, and "1:2" hours or minutes first.
            int shortest = first == 0 ? 1 : 2;
            for (int last = first + shortest; last <= SECOND; last++) {
                Optional<Interval> interval = read(text, first, last);
                if (interval.isPresent()) {
                    return interval.get();
                }
            }
        }
        throw invalid(text);
    }

    private static BigDecimal group(Matcher iso, int group) {
        return iso.group(group) == null
                ? BigDecimal.ZERO
                : new BigDecimal(iso.group(group).replace(',', '.'));
    }

    /** The literal {@code INTERVAL 'text' first TO last}; for a single part, pass it twice. */
    public static Interval parse(String text, DatePart first, DatePart last) {
        int from = PARTS.indexOf(first);
        int to = PARTS.indexOf(last);
        if (from < 0 || to < from) {
            throw CoppiceException.invalidQuery("Invalid interval datetime fields: " + first + " TO " + last);
        }
        return read(text, from, to).orElseThrow(() -> invalid(text));
    }

    private static Optional<Interval> read(String text, int first, int last) {
        BigDecimal[] counts = PARTS.stream().map(part -> BigDecimal.ZERO).toArray(BigDecimal[]::new);
        Matcher number = NUMBER.matcher(text);
        int place = 0;
        boolean negative = false;
        for (int part = first; part <= last; part++) {
            if (part > first && !text.startsWith(SEPARATORS.substring(part, part + 1), place++)) {
                return Optional.empty();
            }
            boolean signed = part == first || part == DAY || part == HOUR;
            if (!number.region(place, text.length()).lookingAt()
                    || (!signed && !number.group(1).isEmpty())
                    || (part != SECOND && number.group(2).contains("."))) {
                return Optional.empty();
            }
            negative = signed ? number.group(1).equals("-") : negative;
            counts[part] = new BigDecimal((negative ? "-" : "") + number.group(2));
            place = number.end();
        }
        return place == text.length() ? Optional.of(sum(text, List.of(counts))) : Optional.empty();
    }

    private static Interval sum(String text, List<BigDecimal> counts) {
        BigDecimal sixty = BigDecimal.valueOf(60);
        BigDecimal months = counts.get(0).multiply(BigDecimal.valueOf(12)).add(counts.get(1));
        BigDecimal minutes = counts.get(HOUR).multiply(sixty).add(counts.get(HOUR + 1));
        BigDecimal micros = minutes.multiply(sixty).add(counts.get(SECOND)).movePointRight(6);
        try {
            return checked(months.longValueExact(), counts.get(DAY).longValueExact(), micros.longValueExact());
        } catch (ArithmeticException overflow) {
            throw invalid(text);
        }
    }

    private static CoppiceException invalid(String text) {
        return CoppiceException.invalidQuery("Invalid INTERVAL value '" + text + "'");
    }
}
