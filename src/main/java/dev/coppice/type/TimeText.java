package dev.coppice.type;

import dev.coppice.common.CoppiceException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * These methods write and read DATE, TIME, DATETIME and TIMESTAMP, and keep them to their range: the years 1 to 9999.
 */
public final class TimeText {
    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999Z");

    private TimeText() {}

    public static boolean inRange(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= 9999;
    }

    public static boolean inRange(Instant instant) {
        return !instant.isBefore(FIRST) && !instant.isAfter(LAST);
    }

    /** With none, three or six decimals, as it needs. */
    static String format(LocalTime time) {
        return wholeSeconds(time) + fraction(time.getNano() / 1000);
    }

    /** With none or six decimals. */
    static String display(LocalTime time) {
        return wholeSeconds(time) + (time.getNano() == 0 ? "" : "." + padded(time.getNano() / 1000, 6));
    }

    static String format(LocalDateTime dateTime) {
        return dateTime.toLocalDate() + " " + format(dateTime.toLocalTime());
    }

    static String format(Instant instant, ZoneId zone) {
        // An offset's seconds cannot be written, so the local time leaves them out too.
        int minutes = zone.getRules().getOffset(instant).getTotalSeconds() / 60;
        return format(LocalDateTime.ofInstant(instant, ZoneOffset.ofTotalSeconds(minutes * 60)))
                + (minutes < 0 ? "-" : "+")
                + padded(Math.abs(minutes) / 60, 2)
                + (minutes % 60 == 0 ? "" : ":" + padded(Math.abs(minutes) % 60, 2));
    }

    static String fraction(int micros) {
        if (micros == 0) {
            return "";
        }
        return "." + (micros % 1000 == 0 ? padded(micros / 1000, 3) : padded(micros, 6));
    }

    private static String wholeSeconds(LocalTime time) {
        return padded(time.getHour(), 2) + ":" + padded(time.getMinute(), 2) + ":" + padded(time.getSecond(), 2);
    }

    private static String padded(int number, int width) {
        String digits = Integer.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }

    static LocalDate parseDate(String text) {
        Cursor cursor = new Cursor(text);
        LocalDate date = date(cursor);
        if (date == null || !cursor.atEnd() || !inRange(date)) {
            throw CoppiceException.invalidQuery("Invalid date: '" + text + "'");
        }
        return date;
    }

    static LocalTime parseTime(String text) {
        Cursor cursor = new Cursor(text);
        long micros = microsOfDay(cursor);
        if (micros < 0 || !cursor.atEnd()) {
            throw CoppiceException.invalidQuery("Invalid time string \"" + text + "\"");
        }
        return timeOfDay(micros);
    }

    private static LocalTime timeOfDay(long micros) {
        return LocalTime.ofNanoOfDay(micros % Micros.PER_DAY * 1000);
    }

    static LocalDateTime parseDateTime(String text) {
        Cursor cursor = new Cursor(text);
        LocalDateTime dateTime = dateTime(cursor);
        if (dateTime == null || !cursor.atEnd() || !inRange(dateTime.toLocalDate())) {
            throw CoppiceException.invalidQuery("Invalid datetime string \"" + text + "\"");
        }
        return dateTime;
    }

    static Instant parseTimestamp(String text, ZoneId defaultZone) {
        Cursor cursor = new Cursor(text);
        LocalDateTime local = dateTime(cursor);
        ZoneId zone = local == null ? null : zone(cursor, defaultZone);
        Instant instant = local == null || zone == null ? null : instant(local, zone);
        if (instant == null || !inRange(instant)) {
            throw CoppiceException.invalidQuery("Invalid timestamp: '" + text + "'");
        }
        return instant;
    }

    /** A fixed offset would build its rules anew for every value. */
    private static Instant instant(LocalDateTime local, ZoneId zone) {
        return zone instanceof ZoneOffset offset
                ? local.toInstant(offset)
                : local.atZone(zone).toInstant();
    }

    private static @Nullable ZoneId zone(Cursor cursor, ZoneId defaultZone) {
        if (cursor.atEnd()) {
            return defaultZone;
        }
        boolean spaced = cursor.take(' ');
        if (cursor.atSign()) {
            return TimeZones.offset(cursor).orElse(null);
        }
        String name = cursor.rest();
        if (name.equalsIgnoreCase("Z")) {
            return ZoneOffset.UTC;
        }
        return spaced ? TimeZones.find(name).orElse(null) : null;
    }

    private static @Nullable LocalDateTime dateTime(Cursor cursor) {
        LocalDate date = date(cursor);
        if (date == null) {
            return null;
        }
        if (!cursor.takeBeforeDigit(" Tt")) {
            return date.atStartOfDay();
        }
        long micros = microsOfDay(cursor);
        return micros < 0 ? null : date.plusDays(micros / Micros.PER_DAY).atTime(timeOfDay(micros));
    }

    private static @Nullable LocalDate date(Cursor cursor) {
        int year = cursor.takeNumber(4, 5);
        int month = cursor.take('-') ? cursor.takeNumber(1, 2) : -1;
        int day = cursor.take('-') ? cursor.takeNumber(1, 2) : -1;
        boolean exists = year >= 0
                && month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(year));
        return exists ? LocalDate.of(year, month, day) : null;
    }

    /** -1 if it is no time. A leap second becomes the start of the next minute. */
    private static long microsOfDay(Cursor cursor) {
        int hour = cursor.takeNumber(1, 2);
        int minute = cursor.take(':') ? cursor.takeNumber(1, 2) : -1;
        int second = cursor.take(':') ? cursor.takeNumber(1, 2) : -1;
        int micros = cursor.take('.') ? cursor.takeMicros() : 0;
        if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60 || micros < 0) {
            return -1;
        }
        return ((hour * 60L + minute) * 60 + second) * Micros.PER_SECOND + (second == 60 ? 0 : micros);
    }
}
