package dev.coppice.type;

import java.time.DayOfWeek;

/** A date part is a unit or a field of dates and times. {@code WEEK(SUNDAY)} is {@link #WEEK}. */
public enum DatePart {
    MICROSECOND,
    MILLISECOND,
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    DAYOFWEEK,
    DAYOFYEAR,
    WEEK,
    WEEK_MONDAY,
    WEEK_TUESDAY,
    WEEK_WEDNESDAY,
    WEEK_THURSDAY,
    WEEK_FRIDAY,
    WEEK_SATURDAY,
    ISOWEEK,
    MONTH,
    QUARTER,
    YEAR,
    ISOYEAR,
    DATE,
    TIME,
    DATETIME;

    public boolean isWeek() {
        return this == ISOWEEK || name().startsWith("WEEK");
    }

    /** The day on which this kind of week starts. */
    public DayOfWeek weekStart() {
        return switch (this) {
            case WEEK -> DayOfWeek.SUNDAY;
            case ISOWEEK -> DayOfWeek.MONDAY;
            default -> DayOfWeek.valueOf(name().substring("WEEK_".length()));
        };
    }
}
