package dev.coppice.sql.function.calendar;

import dev.coppice.type.DatePart;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;

/** What a format element stands for. A number has a usual count of digits, and a range. */
enum TimeField {
    YEAR(4, 0, 10_000),
    CENTURY(2, 0, 100),
    /** The last digits of a year near 2000: 69 is 1969, and 68 is 2068. */
    YEAR_OF_CENTURY(2, 0, 99),
    /** The last digits of a year, whose first ones are those of this year. */
    YEAR_ENDING(3, 0, 999),
    /** The last two digits of the year that is nearest to this half of the century. */
    NEAREST_YEAR(2, 0, 99),
    QUARTER(1, 1, 4),
    MONTH(2, 1, 12),
    MONTH_NAME,
    DAY(2, 1, 31),
    ISO_YEAR(4, 0, 10_000),
    ISO_YEAR_OF_CENTURY(2, 0, 99),
    DAY_OF_YEAR(3, 1, 366),
    DAY_OF_ISO_YEAR(3, 1, 371),
    SUNDAY_WEEK(2, 0, 53),
    MONDAY_WEEK(2, 0, 53),
    ISO_WEEK(2, 1, 53),
    WEEKDAY(1, 1, 7),
    WEEKDAY_FROM_SUNDAY_AS_0(1, 0, 6),
    WEEKDAY_FROM_SUNDAY_AS_1(1, 1, 7),
    WEEKDAY_NAME,
    HOUR(2, 0, 23),
    CLOCK_HOUR(2, 1, 12),
    MINUTE(2, 0, 59),
    SECOND(2, 0, 60),
    SECOND_OF_DAY(5, 0, 86_399),
    FRACTION,
    POINT_AND_FRACTION,
    MERIDIEM,
    EPOCH_SECOND,
    OFFSET,
    OFFSET_HOURS,
    OFFSET_MINUTES(2, 0, 59),
    ZONE,
    LITERAL;

    final int digits;
    final int least;
    final int most;

    TimeField() {
        this(0, 0, 0);
    }

    TimeField(int digits, int least, int most) {
        this.digits = digits;
        this.least = least;
        this.most = most;
    }

    boolean isOfDate() {
        return compareTo(HOUR) < 0;
    }

    boolean isOfTime() {
        return !isOfDate() && compareTo(EPOCH_SECOND) < 0;
    }

    boolean isOfZone() {
        return compareTo(OFFSET) >= 0 && this != LITERAL;
    }

    /** The value of a field that is a number. */
    long of(ZonedDateTime time) {
        return switch (this) {
            case YEAR, YEAR_OF_CENTURY, YEAR_ENDING, NEAREST_YEAR -> time.getYear();
            case CENTURY -> time.getYear() / 100;
            case QUARTER -> time.get(IsoFields.QUARTER_OF_YEAR);
            case MONTH -> time.getMonthValue();
            case DAY -> time.getDayOfMonth();
            case ISO_YEAR, ISO_YEAR_OF_CENTURY -> time.get(IsoFields.WEEK_BASED_YEAR);
            case DAY_OF_YEAR -> time.getDayOfYear();
            case DAY_OF_ISO_YEAR ->
                ChronoUnit.DAYS.between(CivilTimes.startOfIsoYear((int) ISO_YEAR.of(time)), time.toLocalDate()) + 1;
            case SUNDAY_WEEK -> CivilTimes.week(time.toLocalDateTime(), DatePart.WEEK);
            case MONDAY_WEEK -> CivilTimes.week(time.toLocalDateTime(), DatePart.WEEK_MONDAY);
            case ISO_WEEK -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case WEEKDAY -> time.getDayOfWeek().getValue();
            case WEEKDAY_FROM_SUNDAY_AS_0 -> WEEKDAY.of(time) % 7;
            case WEEKDAY_FROM_SUNDAY_AS_1 -> WEEKDAY.of(time) % 7 + 1;
            case HOUR -> time.getHour();
            case CLOCK_HOUR -> (time.getHour() + 11) % 12 + 1;
            case MINUTE -> time.getMinute();
            case SECOND -> time.getSecond();
            case SECOND_OF_DAY -> time.toLocalTime().toSecondOfDay();
            case EPOCH_SECOND -> time.toEpochSecond();
            case OFFSET_HOURS -> Math.abs(time.getOffset().getTotalSeconds()) / 3600;
            case OFFSET_MINUTES -> Math.abs(time.getOffset().getTotalSeconds()) / 60 % 60;
            default -> throw new IllegalStateException(name());
        };
    }
}
