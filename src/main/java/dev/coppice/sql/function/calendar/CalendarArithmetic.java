package dev.coppice.sql.function.calendar;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.Series;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.DatePart;
import dev.coppice.type.Interval;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** This family takes dates and times apart, rounds them, moves them and measures between them. */
public final class CalendarArithmetic extends CalendarFamily {
    private static final Parameter<DatePart> ANY_PART = datePart(EnumSet.allOf(DatePart.class));

    public CalendarArithmetic() {
        super("Date and time arithmetic");
    }

    @Override
    protected void declare() {
        extract();
        for (ScalarType type : List.of(ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIMESTAMP, ScalarType.TIME)) {
            scalar(type + "_ADD", each(type, accepted -> shift(accepted, 1)))
                    .with(Trait.TAKES_INTERVAL_PARTS, Transform.ADD_PARTS);
            scalar(type + "_SUB", each(type, accepted -> shift(accepted, -1)))
                    .with(Trait.TAKES_INTERVAL_PARTS, Transform.SUBTRACT_PARTS);
            scalar(type + "_DIFF", each(type, CalendarArithmetic::difference)).with(Transform.COUNT_PARTS);
            scalar(type + "_TRUNC", each(type, CalendarArithmetic::truncation)).with(Transform.TRUNCATE_TO_PART);
            if (type != ScalarType.TIME) {
                scalar(type + "_BUCKET", each(type, CalendarArithmetic::bucket));
            }
        }
        scalar(
                        "GENERATE_DATE_ARRAY",
                        takes(
                                        civil(ScalarType.DATE),
                                        civil(ScalarType.DATE),
                                        INT64.orElse(1L),
                                        unitOf(ScalarType.DATE).orElse(DatePart.DAY))
                                .returns(arrayOf(DATE))
                                .java((start, end, step, part) -> series(ScalarType.DATE, start, end, step, part)))
                .with(Trait.TAKES_INTERVAL_PARTS, ValueGrowth.INFLATES);
        scalar(
                        "GENERATE_TIMESTAMP_ARRAY",
                        takes(
                                        civil(ScalarType.TIMESTAMP),
                                        civil(ScalarType.TIMESTAMP),
                                        INT64,
                                        unitOf(ScalarType.TIMESTAMP))
                                .returns(arrayOf(TIMESTAMP))
                                .java((start, end, step, part) -> series(ScalarType.TIMESTAMP, start, end, step, part)))
                .with(Trait.TAKES_INTERVAL_PARTS, ValueGrowth.INFLATES);
        scalar("LAST_DAY", lastDay(ScalarType.DATE), lastDay(ScalarType.DATETIME));
    }

    private void extract() {
        Set<DatePart> ofDateTime = EnumSet.range(DatePart.MICROSECOND, DatePart.TIME);
        Set<DatePart> ofInterval = EnumSet.copyOf(UNITS);
        ofInterval.removeAll(List.of(DatePart.WEEK, DatePart.QUARTER));
        scalar(
                        Operator.EXTRACT.function(),
                        extraction(ScalarType.DATE, partsOf(ScalarType.DATE)),
                        takes(TIMESTAMP, ANY_PART, ZONE)
                                .returns("INT64", CalendarArithmetic::extractedType)
                                .sql(call -> ZoneSql.of(
                                        call, 2, "$1", zone -> CalendarSql.extract(zone.local("$1"), call.datePart(1))))
                                .spark(call -> SparkCalendar.inUtc(
                                        call, 2, SparkCalendar.extract(ScalarType.TIMESTAMP, call.datePart(1))))
                                .java((instant, part, zone) ->
                                        CivilTimes.extract(LocalDateTime.ofInstant(instant, zone), part)),
                        extraction(ScalarType.DATETIME, ofDateTime),
                        extraction(ScalarType.TIME, partsOf(ScalarType.TIME)),
                        extraction(ScalarType.INTERVAL, ofInterval))
                .labelled("function EXTRACT")
                .with(Transform.EXTRACT_PART);
    }

    private static Overload<?> extraction(ScalarType type, Set<DatePart> parts) {
        return takes(exact(type, Object.class), ANY_PART)
                .returns("INT64", CalendarArithmetic::extractedType)
                .checking(call -> {
                    if (!parts.contains(call.datePart(1))) {
                        throw CoppiceException.invalidQuery(
                                "EXTRACT from " + type + " does not support the " + call.datePart(1) + " date part");
                    }
                })
                .sql(call -> CalendarSql.extract("$1", call.datePart(1)))
                .spark(call -> type == ScalarType.INTERVAL ? "$java" : SparkCalendar.extract(type, call.datePart(1)))
                .java((value, part) -> value instanceof Interval interval
                        ? Intervals.extract(interval, part)
                        : CivilTimes.extract(CivilTimes.of(value), part));
    }

    private static Type extractedType(List<Expr> arguments) {
        return ScalarType.named(String.valueOf(((Expr.Literal) arguments.get(1)).value()))
                .orElse(ScalarType.INT64);
    }

    /** The parts that are spans of time. A TIMESTAMP has no zone to tell where a week or a month would end. */
    private static Set<DatePart> spansOf(ScalarType type, boolean zoned) {
        Set<DatePart> parts = type == ScalarType.TIMESTAMP && !zoned
                ? EnumSet.range(DatePart.MICROSECOND, DatePart.DAY)
                : partsOf(type);
        parts.removeAll(List.of(DatePart.DAYOFWEEK, DatePart.DAYOFYEAR));
        return parts;
    }

    private static Parameter<DatePart> unitOf(ScalarType type) {
        Set<DatePart> parts = spansOf(type, false);
        parts.retainAll(UNITS);
        return datePart(parts);
    }

    private static List<Object> series(
            ScalarType type, LocalDateTime start, LocalDateTime end, long step, DatePart part) {
        // Any step of ten thousand years ends the series, and a longer one might overflow.
        long most = Intervals.mostOf(part);
        long bounded = Math.max(-most, Math.min(most, step));
        return Series.of(start, end, Long.signum(step), civil -> CivilTimes.plus(civil, bounded, part)).stream()
                .map(civil -> CivilTimes.as(type, civil))
                .toList();
    }

    private static Overload<?> shift(ScalarType type, int sign) {
        return takes(civil(type), INT64, unitOf(type))
                .returns(civil(type))
                .sql(call -> CalendarSql.add(type, sign > 0 ? "+" : "-", call.datePart(2)))
                .spark(call -> SparkCalendar.add(call, sign, call.datePart(2)))
                .java((civil, count, part) -> CivilTimes.add(type, civil, sign, count, part));
    }

    /** Timestamps count whole parts. The other types count the boundaries crossed. */
    private static Overload<?> difference(ScalarType type) {
        return takes(civil(type), civil(type), datePart(spansOf(type, false)))
                .returns(INT64)
                .sql(CalendarSql::difference)
                .spark(SparkCalendar::difference);
    }

    private static Overload<?> truncation(ScalarType type) {
        Parameter<DatePart> span = datePart(spansOf(type, true));
        if (type == ScalarType.TIMESTAMP) {
            return takes(TIMESTAMP, span, ZONE)
                    .returns(TIMESTAMP)
                    .sql(CalendarSql::truncateInZone)
                    .spark(call -> SparkCalendar.inUtc(call, 2, SparkCalendar.truncate(call)))
                    .java(CivilTimes::truncate);
        }
        return takes(civil(type), span)
                .returns(civil(type))
                .sql(CalendarSql::truncate)
                .spark(SparkCalendar::truncate)
                .java((civil, part) -> CivilTimes.as(type, CivilTimes.truncate(civil, part)));
    }

    private static Overload<?> lastDay(ScalarType type) {
        return takes(
                        civil(type),
                        datePart(EnumSet.range(DatePart.WEEK, DatePart.ISOYEAR)).orElse(DatePart.MONTH))
                .returns(DATE)
                .sql(call -> call.datePart(1) == DatePart.MONTH ? "last_day($1)" : "$java")
                .java(CivilTimes::lastDay);
    }

    private static Overload<?> bucket(ScalarType type) {
        Object origin = CivilTimes.as(type, LocalDateTime.of(1950, 1, 1, 0, 0));
        return takes(civil(type), INTERVAL, civil(type).orElse(origin))
                .returns(civil(type))
                .sql(CalendarSql::bucket)
                .java((civil, width, start) -> CivilTimes.as(type, bucketStart(type, civil, width, start)));
    }

    private static LocalDateTime bucketStart(
            ScalarType type, LocalDateTime civil, Interval width, LocalDateTime origin) {
        int partsUsed = Integer.signum(Math.abs(width.months()))
                + Integer.signum(Math.abs(width.days()))
                + Long.signum(Math.abs(width.micros()));
        if (partsUsed != 1 || width.nominalMicros().signum() < 0) {
            throw CoppiceException.invalidQuery(type
                    + "_BUCKET requires a bucket width with exactly one positive part: " + "months, days, or a time");
        }
        if (type == ScalarType.DATE ? width.micros() != 0 : type == ScalarType.TIMESTAMP && width.months() != 0) {
            throw CoppiceException.invalidQuery(type + "_BUCKET doesn't support bucket width INTERVAL with non-zero "
                    + (type == ScalarType.DATE ? "time" : "MONTH") + " part");
        }
        if (width.months() == 0) {
            long micros = Micros.of(civil);
            return Micros.toDateTime(micros
                    - Math.floorMod(
                            micros - Micros.of(origin), width.nominalMicros().longValue()));
        }
        long months = (civil.getYear() - origin.getYear()) * 12L + civil.getMonthValue() - origin.getMonthValue();
        months -= Math.floorMod(months, width.months());
        return origin.plusMonths(origin.plusMonths(months).isAfter(civil) ? months - width.months() : months);
    }
}
