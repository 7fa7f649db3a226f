package dev.coppice.sql.function.calendar;

import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.type.DatePart;
import dev.coppice.type.ScalarType;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the families of dates and times share. */
abstract class CalendarFamily extends Family {
    static final Parameter<ZoneId> ZONE = DefaultZone.PARAMETER;

    /** The parts that an INTERVAL can count. */
    static final Set<DatePart> UNITS = EnumSet.of(
            DatePart.MICROSECOND,
            DatePart.MILLISECOND,
            DatePart.SECOND,
            DatePart.MINUTE,
            DatePart.HOUR,
            DatePart.DAY,
            DatePart.WEEK,
            DatePart.MONTH,
            DatePart.QUARTER,
            DatePart.YEAR);

    private static final Map<ScalarType, List<ScalarType>> ALSO_ACCEPTED = Map.of(
            ScalarType.DATE, List.of(ScalarType.DATETIME, ScalarType.TIMESTAMP),
            ScalarType.DATETIME, List.of(ScalarType.TIMESTAMP),
            ScalarType.TIMESTAMP, List.of(ScalarType.DATETIME));

    CalendarFamily(String title) {
        super(title);
    }

    /** A value of a date or time type, as {@link CivilTimes} works on it. */
    static Parameter<LocalDateTime> civil(ScalarType type) {
        return exact(type, Object.class).as(CivilTimes::of);
    }

    /** An overload for each type that the functions named after one accept: DATE_ADD also takes a DATETIME. */
    static Overload<?>[] each(ScalarType named, Function<ScalarType, Overload<?>> overload) {
        return Stream.concat(Stream.of(named), ALSO_ACCEPTED.getOrDefault(named, List.of()).stream())
                .map(overload)
                .toArray(Overload<?>[]::new);
    }

    /** The parts that a value of the type has, from the finest to ISOYEAR. */
    static Set<DatePart> partsOf(ScalarType type) {
        return EnumSet.range(
                type == ScalarType.DATE ? DatePart.DAY : DatePart.MICROSECOND,
                type == ScalarType.TIME ? DatePart.HOUR : DatePart.ISOYEAR);
    }
}
