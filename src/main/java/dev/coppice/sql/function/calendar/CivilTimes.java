package dev.coppice.sql.function.calendar;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.type.DatePart;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeText;
import dev.coppice.type.ValueText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;

/**
 * These are the calendar's rules, written once: a value of any of the four date and time types is worked on as a
 * DATETIME.
 */
public final class CivilTimes {

    private CivilTimes() {}

    /** A DATE at midnight, a TIME on 1970-01-01, and a TIMESTAMP in UTC. */
    public static LocalDateTime of(Object value) {
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        if (value instanceof LocalTime time) {
            return time.atDate(LocalDate.EPOCH);
        }
        return value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : (LocalDateTime) value;
    }

    /** The reverse of {@link #of}. It throws outside the years 1 to 9999. */
    static Object as(ScalarType type, LocalDateTime civil) {
        if (type == ScalarType.TIME) {
            return civil.toLocalTime();
        }
        Object value = type == ScalarType.DATE
                ? civil.toLocalDate()
                : type == ScalarType.TIMESTAMP ? civil.toInstant(ZoneOffset.UTC) : civil;
        if (!TimeText.inRange(civil.toLocalDate())) {
            throw CoppiceException.invalidQuery(
                    type + " value is out of the allowed range, the years 1 to 9999: " + civil.toLocalDate());
        }
        return value;
    }

    /** The TIMESTAMP at which a zone's clocks show this time; the earlier one, if they show it twice. */
    static Object timestamp(LocalDateTime civil, ZoneId zone) {
        return as(ScalarType.TIMESTAMP, of(civil.atZone(zone).toInstant()));
    }

    /** The length of a part that is at most a day. */
    static long micros(DatePart part) {
        return switch (part) {
            case MICROSECOND -> 1;
            case MILLISECOND -> 1000;
            case SECOND -> Micros.PER_SECOND;
            case MINUTE -> Micros.PER_MINUTE;
            case HOUR -> Micros.PER_HOUR;
            case DAY -> Micros.PER_DAY;
            default -> throw new IllegalArgumentException(part.name());
        };
    }

    /** The months in a part, or 0 if it is shorter than one. */
    static int months(DatePart part) {
        return switch (part) {
            case MONTH -> 1;
            case QUARTER -> 3;
            case YEAR -> 12;
            default -> 0;
        };
    }

    static Object extract(LocalDateTime civil, DatePart part) {
        return switch (part) {
            case MICROSECOND -> civil.getNano() / 1000;
            case MILLISECOND -> civil.getNano() / 1_000_000;
            case SECOND -> civil.getSecond();
            case MINUTE -> civil.getMinute();
            case HOUR -> civil.getHour();
            case DAY -> civil.getDayOfMonth();
            case DAYOFWEEK -> civil.getDayOfWeek().getValue() % 7 + 1;
            case DAYOFYEAR -> civil.getDayOfYear();
            case ISOWEEK -> civil.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case MONTH -> civil.getMonthValue();
            case QUARTER -> civil.get(IsoFields.QUARTER_OF_YEAR);
            case YEAR -> civil.getYear();
            case ISOYEAR -> civil.get(IsoFields.WEEK_BASED_YEAR);
            case DATE, TIME, DATETIME -> as(ScalarType.valueOf(part.name()), civil);
            default -> week(civil, part);
        };
    }

    /** From 0, which holds the days before the year's first whole week. */
    static int week(LocalDateTime civil, DatePart kind) {
        int daysIn =
                Math.floorMod(civil.getDayOfWeek().getValue() - kind.weekStart().getValue(), 7);
        return (civil.getDayOfYear() + 6 - daysIn) / 7;
    }

    public static LocalDateTime truncate(LocalDateTime civil, DatePart part) {
        LocalDate date = civil.toLocalDate();
        if (part.isWeek()) {
            return date.with(TemporalAdjusters.previousOrSame(part.weekStart())).atStartOfDay();
        }
        if (part == DatePart.ISOYEAR) {
            return startOfIsoYear(date.get(IsoFields.WEEK_BASED_YEAR)).atStartOfDay();
        }
        if (months(part) > 0) {
            return date.withDayOfMonth(1)
                    .minusMonths((date.getMonthValue() - 1) % months(part))
                    .atStartOfDay();
        }
        return civil.minus(Math.floorMod(Micros.of(civil), micros(part)), ChronoUnit.MICROS);
    }

    static LocalDate startOfIsoYear(int year) {
        return LocalDate.of(year, 1, 4).with(TemporalAdjusters.previousOrSame(DatePart.ISOWEEK.weekStart()));
    }

    /** Truncating to less than a day keeps the offset, so an hour that the clocks repeat stays apart from its twin. */
    static Object truncate(Instant instant, DatePart part, ZoneId zone) {
        LocalDateTime start = truncate(LocalDateTime.ofInstant(instant, zone), part);
        return timestamp(
                start, part.compareTo(DatePart.DAY) < 0 ? zone.getRules().getOffset(instant) : zone);
    }

    static Object lastDay(LocalDateTime civil, DatePart part) {
        LocalDateTime start = truncate(civil, part);
        LocalDateTime next = part == DatePart.ISOYEAR
                ? truncate(start.plusWeeks(54), part)
                : part.isWeek() ? start.plusWeeks(1) : start.plusMonths(months(part));
        return as(ScalarType.DATE, next.minusDays(1));
    }

    /** Adds a number of parts, or with a sign of -1 subtracts it. A TIME goes round the clock. */
    static Object add(ScalarType type, LocalDateTime civil, int sign, long count, DatePart part) {
        try {
            long bounded = type == ScalarType.TIME ? count % (Micros.PER_DAY / micros(part)) : count;
            return as(type, plus(civil, Math.multiplyExact(bounded, sign), part));
        } catch (ArithmeticException | DateTimeException | CoppiceException overflow) {
            throw CoppiceException.invalidQuery("Adding " + count * sign + " " + part + " to " + Names.fold(type.name())
                    + " " + ValueText.format(type, as(type, civil)) + " causes overflow");
        }
    }

    public static LocalDateTime plus(LocalDateTime civil, long count, DatePart part) {
        if (months(part) > 0) {
            return civil.plusMonths(Math.multiplyExact(count, months(part)));
        }
        return part == DatePart.WEEK
                ? civil.plusWeeks(count)
                : civil.plus(Math.multiplyExact(count, micros(part)), ChronoUnit.MICROS);
    }
}
