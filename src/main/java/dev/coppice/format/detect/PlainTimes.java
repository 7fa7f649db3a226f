package dev.coppice.format.detect;

import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;

/** Dates and times as programs mostly write them: {@code 2024-01-31} and {@code 2024-01-31T13:05:00.25Z}. */
final class PlainTimes {
    static final long OTHER = Long.MIN_VALUE;

    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_END = 19;
    private static final List<String> UTC = List.of("Z", " UTC", "+00", "+00:00");

    private PlainTimes() {}

    /** The value as its vector holds it, or {@link #OTHER}. */
    static long read(ValueFormat form, char[] text, int from, int to) {
        ScalarType type = form.type();
        boolean fits = type == ScalarType.DATE
                ? to - from == DATE_LENGTH
                : (type == ScalarType.TIMESTAMP || type == ScalarType.DATETIME) && to - from >= SECONDS_END;
        long day = fits && form.spellings().format(type).isEmpty() ? day(text, from) : OTHER;
        if (day == OTHER || type == ScalarType.DATE) {
            return day;
        }
        long second = secondOfDay(text, from + DATE_LENGTH);
        int at = from + SECONDS_END;
        long micros = 0;
        if (at + 1 < to && text[at] == '.' && isDigit(text[at + 1])) {
            at++;
            for (int unit = 100_000; unit > 0 && at < to && isDigit(text[at]); unit /= 10) {
                micros += unit * (text[at++] - '0');
            }
        }
        boolean inUtc = type == ScalarType.DATETIME
                ? at == to
                : at == to ? form.spellings().zone().equals(ZoneOffset.UTC) : namesUtc(text, at, to);
        return second >= 0 && inUtc ? day * Micros.PER_DAY + second * Micros.PER_SECOND + micros : OTHER;
    }

    private static long day(char[] text, int at) {
        int century = twoDigits(text, at);
        int ofCentury = twoDigits(text, at + 2);
        int year = 100 * century + ofCentury;
        int month = text[at + 4] == '-' ? twoDigits(text, at + 5) : -1;
        int day = text[at + 7] == '-' ? twoDigits(text, at + 8) : -1;
        boolean exists = ofCentury >= 0
                && year >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)));
        return exists ? LocalDate.of(year, month, day).toEpochDay() : OTHER;
    }

    /** From the mark after the date; -1 if it is no time. */
    private static int secondOfDay(char[] text, int at) {
        int hour = text[at] == ' ' || text[at] == 'T' ? twoDigits(text, at + 1) : -1;
        int minute = text[at + 3] == ':' ? twoDigits(text, at + 4) : -1;
        int second = text[at + 6] == ':' ? twoDigits(text, at + 7) : -1;
        return (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60
                ? (hour * 60 + minute) * 60 + second
                : -1;
    }

    private static boolean namesUtc(char[] text, int from, int to) {
        return UTC.contains(new String(text, from, to - from));
    }

    private static int twoDigits(char[] text, int at) {
        return isDigit(text[at]) && isDigit(text[at + 1]) ? 10 * (text[at] - '0') + text[at + 1] - '0' : -1;
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }
}
