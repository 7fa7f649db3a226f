package dev.coppice.sql.function.calendar;

import com.google.common.math.IntMath;
import dev.coppice.common.CoppiceException;
import dev.coppice.type.ScalarType;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.EnumMap;
import java.util.Map;

/** The fields found in a text, and the value that they add up to. Of two that say the same thing, the later counts. */
final class TimeFields {
    private final Map<TimeField, Long> values = new EnumMap<>(TimeField.class);
    private final LocalDate defaults;
    private ZoneId zone;

    /** The date supplies the year and the month where the text does not. */
    TimeFields(LocalDate defaults, ZoneId zone) {
        this.defaults = defaults;
        this.zone = zone;
    }

    void set(TimeField field, long value) {
        values.put(field, value);
        switch (field) {
            case YEAR -> forget(TimeField.CENTURY, TimeField.YEAR_OF_CENTURY);
            case NEAREST_YEAR -> {
                int halves = (int) value / 50 - defaults.getYear() % 100 / 50;
                set(TimeField.YEAR, (defaults.getYear() / 100 - halves) * 100L + value);
            }
            case ISO_YEAR_OF_CENTURY -> set(TimeField.ISO_YEAR, nearTwoThousand(value));
            case QUARTER -> {
                set(TimeField.MONTH, value * 3 - 2);
                set(TimeField.DAY, 1);
            }
            case DAY -> forget(TimeField.SUNDAY_WEEK, TimeField.MONDAY_WEEK, TimeField.DAY_OF_YEAR);
            case DAY_OF_YEAR -> forget(TimeField.SUNDAY_WEEK, TimeField.MONDAY_WEEK);
            case SUNDAY_WEEK -> forget(TimeField.MONDAY_WEEK, TimeField.DAY_OF_YEAR);
            case MONDAY_WEEK -> forget(TimeField.SUNDAY_WEEK, TimeField.DAY_OF_YEAR);
            case WEEKDAY_FROM_SUNDAY_AS_0 -> set(TimeField.WEEKDAY, value == 0 ? 7 : value);
            case HOUR -> forget(TimeField.CLOCK_HOUR);
            default -> {}
        }
    }

    void setYearEnding(int ending, int digits) {
        int year = defaults.getYear();
        set(TimeField.YEAR, year - year % IntMath.pow(10, digits) + ending);
    }

    void setZone(ZoneId named) {
        zone = named;
        forget(TimeField.OFFSET);
    }

    Object toValue(ScalarType type) {
        try {
            if (has(TimeField.EPOCH_SECOND)) {
                return CivilTimes.as(
                        type, CivilTimes.of(Instant.ofEpochSecond(values.getOrDefault(TimeField.EPOCH_SECOND, 0L))));
            }
            LocalDateTime civil = atTime(date());
            return type == ScalarType.TIMESTAMP ? CivilTimes.timestamp(civil, zone()) : CivilTimes.as(type, civil);
        } catch (DateTimeException noSuchDay) {
            throw CoppiceException.invalidQuery("Out-of-range datetime field in parsing function");
        }
    }

    private LocalDate date() {
        boolean gregorian = values.keySet().stream().anyMatch(field -> field.compareTo(TimeField.DAY) <= 0);
        if (has(TimeField.ISO_YEAR) && !gregorian) {
            return isoDate(get(TimeField.ISO_YEAR, 0));
        }
        if (has(TimeField.DAY_OF_YEAR)) {
            return LocalDate.ofYearDay(year(), get(TimeField.DAY_OF_YEAR, 1));
        }
        if (has(TimeField.SUNDAY_WEEK) || has(TimeField.MONDAY_WEEK)) {
            DayOfWeek first = has(TimeField.SUNDAY_WEEK) ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY;
            int week = get(TimeField.SUNDAY_WEEK, get(TimeField.MONDAY_WEEK, 1));
            LocalDate start = LocalDate.of(year(), 1, 1)
                    .with(TemporalAdjusters.nextOrSame(first))
                    .plusWeeks(week - 1L);
            if (start.getYear() > year() || start.plusDays(6).getYear() < year()) {
                throw CoppiceException.invalidQuery("Week number " + week + " is invalid for year " + year());
            }
            return start.with(TemporalAdjusters.nextOrSame(DayOfWeek.of(get(TimeField.WEEKDAY, first.getValue()))));
        }
        return LocalDate.of(year(), get(TimeField.MONTH, defaults.getMonthValue()), get(TimeField.DAY, 1));
    }

    private LocalDate isoDate(int year) {
        int day = has(TimeField.ISO_WEEK)
                ? (get(TimeField.ISO_WEEK, 1) - 1) * 7 + get(TimeField.WEEKDAY, 1)
                : get(TimeField.DAY_OF_ISO_YEAR, 1);
        LocalDate date = CivilTimes.startOfIsoYear(year).plusDays(day - 1L);
        if (date.get(IsoFields.WEEK_BASED_YEAR) != year) {
            throw CoppiceException.invalidQuery("ISO year " + year + " has only 52 weeks");
        }
        return date;
    }

    private int year() {
        if (has(TimeField.CENTURY)) {
            return get(TimeField.CENTURY, 0) * 100 + get(TimeField.YEAR_OF_CENTURY, 0);
        }
        return has(TimeField.YEAR_OF_CENTURY)
                ? (int) nearTwoThousand(get(TimeField.YEAR_OF_CENTURY, 0))
                : get(TimeField.YEAR, defaults.getYear());
    }

    private static long nearTwoThousand(long yearOfCentury) {
        return yearOfCentury + (yearOfCentury < 69 ? 2000 : 1900);
    }

    /** A leap second is the start of the next minute. */
    private LocalDateTime atTime(LocalDate date) {
        int hour = has(TimeField.CLOCK_HOUR)
                ? get(TimeField.CLOCK_HOUR, 0) % 12 + get(TimeField.MERIDIEM, 0)
                : get(TimeField.HOUR, 0);
        int second = get(TimeField.SECOND, 0);
        return date.atTime(hour, get(TimeField.MINUTE, 0))
                .plusSeconds(get(TimeField.SECOND_OF_DAY, second))
                .plusNanos(second == 60 ? 0 : get(TimeField.FRACTION, 0) * 1000L);
    }

    private ZoneId zone() {
        int sign = get(TimeField.OFFSET, 0);
        return sign == 0
                ? zone
                : ZoneOffset.ofHoursMinutes(
                        sign * get(TimeField.OFFSET_HOURS, 0), sign * get(TimeField.OFFSET_MINUTES, 0));
    }

    private boolean has(TimeField field) {
        return values.containsKey(field);
    }

    private int get(TimeField field, int otherwise) {
        Long value = values.get(field);
        return value == null ? otherwise : value.intValue();
    }

    private void forget(TimeField... fields) {
        for (TimeField field : fields) {
            values.remove(field);
        }
    }
}
