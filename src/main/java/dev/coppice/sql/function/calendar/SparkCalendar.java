package dev.coppice.sql.function.calendar;

import dev.coppice.common.Names;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.type.DatePart;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeZones;
import dev.coppice.type.Type;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;

/**
 * {@link CivilTimes} as Spark SQL for the common cases, in UTC. A TIME is held as microseconds. Whatever may fail is
 * left to Java, and so is every other zone.
 */
final class SparkCalendar {
    private static final long FIRST = Micros.of(LocalDateTime.of(1, 1, 1, 0, 0));
    private static final long END = Micros.of(LocalDateTime.of(10_000, 1, 1, 0, 0));

    private SparkCalendar() {}

    /** The SQL, if the call's argument at this index names UTC. */
    static String inUtc(BoundCall call, int index, String sql) {
        return call.constant(index, String.class)
                .flatMap(TimeZones::find)
                .filter(zone -> zone.normalized().equals(ZoneOffset.UTC))
                .map(zone -> sql)
                .orElse("$java");
    }

    static String micros(Type type, String time) {
        if (type == ScalarType.DATE) {
            return "(unix_date(" + time + ") * " + Micros.PER_DAY + "L)";
        }
        return type == ScalarType.TIME ? time : "unix_micros(CAST(" + time + " AS TIMESTAMP))";
    }

    /** The microseconds at which the part starts, if it is at most a day. */
    static String floor(Type type, String time, DatePart part) {
        String micros = micros(type, time);
        return "(" + micros + " - pmod(" + micros + ", " + CivilTimes.micros(part) + "L))";
    }

    /** A part of the first argument. */
    static String extract(Type type, DatePart part) {
        return switch (part) {
            case MICROSECOND, MILLISECOND -> ofClock(type, part, Micros.PER_SECOND);
            case SECOND -> ofClock(type, part, Micros.PER_MINUTE);
            case MINUTE -> ofClock(type, part, Micros.PER_HOUR);
            case HOUR -> ofClock(type, part, Micros.PER_DAY);
            case TIME -> ofClock(type, DatePart.MICROSECOND, Micros.PER_DAY);
            case ISOWEEK -> "weekofyear($1)";
            case ISOYEAR -> isoYear("$1");
            case DATE, DATETIME -> "$1";
            default ->
                part.isWeek()
                        ? "(dayofyear($1) + 6 - " + daysIntoWeek("$1", part) + ") div 7"
                        : Names.fold(part.name()) + "($1)";
        };
    }

    private static String ofClock(Type type, DatePart part, long whole) {
        return "pmod(" + micros(type, "$1") + ", " + whole + "L) div " + CivilTimes.micros(part);
    }

    private static String isoYear(String time) {
        return "extract(YEAROFWEEK FROM " + time + ")";
    }

    private static String daysIntoWeek(String time, DatePart week) {
        return "(dayofweek(" + time + ") + " + (6 - week.weekStart().getValue() % 7) + ") % 7";
    }

    private static String startOfWeek(String time, DatePart week) {
        return "date_sub(CAST(" + time + " AS DATE), " + daysIntoWeek(time, week) + ")";
    }

    static String truncate(BoundCall call) {
        DatePart part = call.datePart(1);
        if (part.compareTo(DatePart.DAY) < 0) {
            String start = floor(call.type(), "$1", part);
            return call.type() == ScalarType.TIME ? start : "timestamp_micros(" + start + ")";
        }
        if (part.isWeek()) {
            return "CASE WHEN year($1) > 1 THEN CAST(" + startOfWeek("$1", part) + " AS " + typeOf(call)
                    + ") ELSE $java END";
        }
        return switch (part) {
            case DAY -> "CAST($1 AS DATE)";
            case ISOYEAR -> "$java";
            default -> "trunc(CAST($1 AS DATE), '" + part + "')";
        };
    }

    /** The branches of a CASE must agree. */
    private static String typeOf(BoundCall call) {
        return call.type() == ScalarType.DATETIME
                ? "TIMESTAMP_NTZ"
                : call.type().sql();
    }

    static String difference(BoundCall call) {
        Type type = call.argumentType(0);
        DatePart part = call.datePart(2);
        if (part.compareTo(DatePart.DAY) <= 0) {
            UnaryOperator<String> micros =
                    time -> type == ScalarType.TIMESTAMP ? micros(type, time) : floor(type, time, part);
            return between(micros) + " div " + CivilTimes.micros(part) + "L";
        }
        if (part.isWeek()) {
            return between(time -> "unix_date(" + startOfWeek(time, part) + ")") + " div 7";
        }
        return part == DatePart.ISOYEAR
                ? between(SparkCalendar::isoYear)
                : between(time -> "(year(" + time + ") * 12 + month(" + time + ") - 1) div " + CivilTimes.months(part));
    }

    private static String between(UnaryOperator<String> measure) {
        return "(" + measure.apply("$1") + " - " + measure.apply("$2") + ")";
    }

    /** The first argument plus or minus a count of parts, which is the second. */
    static String add(BoundCall call, int sign, DatePart part) {
        if (call.type() == ScalarType.TIME || CivilTimes.months(part) > 0) {
            return "$java";
        }
        long step = sign * (part == DatePart.WEEK ? 7 * Micros.PER_DAY : CivilTimes.micros(part));
        String sum = micros(call.type(), "$1") + " + $2 * " + step + "L";
        long most = Intervals.mostOf(part);
        return at(call, sum, within("$2", -most, most) + " AND " + within(sum, FIRST, END - 1));
    }

    /** The time that is the first argument's count of a unit after 1970. */
    static String fromEpoch(BoundCall call, long unit) {
        return at(call, "$1 * " + unit + "L", within("$1", FIRST / unit, END / unit - 1));
    }

    private static String at(BoundCall call, String micros, String valid) {
        return "CASE WHEN " + valid + " THEN CAST(timestamp_micros(" + micros + ") AS " + typeOf(call)
                + ") ELSE $java END";
    }

    private static String within(String value, long least, long most) {
        return value + " >= " + least + "L AND " + value + " <= " + most + "L";
    }
}
