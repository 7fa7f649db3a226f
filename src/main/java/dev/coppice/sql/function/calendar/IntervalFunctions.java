package dev.coppice.sql.function.calendar;

import static dev.coppice.sql.function.calendar.CalendarSql.inRange;
import static dev.coppice.sql.function.calendar.CalendarSql.unless;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.DatePart;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** This family declares intervals, and the arithmetic operators on them and on dates and times. */
public final class IntervalFunctions extends CalendarFamily {
    private static final List<DatePart> FIELDS =
            List.of(DatePart.YEAR, DatePart.MONTH, DatePart.DAY, DatePart.HOUR, DatePart.MINUTE, DatePart.SECOND);

    public IntervalFunctions() {
        super("Intervals");
    }

    @Override
    protected void declare() {
        scalar(
                        Operator.INTERVAL.function(),
                        takes(INT64, datePart(UNITS))
                                .returns(INTERVAL)
                                .sql(call -> unless(
                                        CalendarSql.tooMany("$1", call.datePart(1)),
                                        CalendarSql.interval("$1", call.datePart(1))))
                                .java(Intervals::of))
                .labelled("function INTERVAL");
        Parameter<?>[] fields = FIELDS.stream()
                .map(field -> INT64.orElse(0L).named(Names.fold(field.name())))
                .toArray(Parameter<?>[]::new);
        scalar("MAKE_INTERVAL", takes(fields).returns(INTERVAL).java(IntervalFunctions::make));
        scalar("JUSTIFY_DAYS", takes(INTERVAL).returns(INTERVAL).java(Intervals::justifyDays));
        scalar("JUSTIFY_HOURS", takes(INTERVAL).returns(INTERVAL).java(Intervals::justifyHours));
        scalar("JUSTIFY_INTERVAL", takes(INTERVAL).returns(INTERVAL).java(Intervals::justify));
        operators();
    }

    private void operators() {
        operator(
                Operator.ADD,
                "+",
                shiftByDays(1),
                swapped(INT64, DATE, DATE),
                shift(ScalarType.DATETIME, 1),
                shift(ScalarType.DATE, 1),
                shift(ScalarType.TIMESTAMP, 1),
                swapped(INTERVAL, DATETIME, DATETIME),
                swapped(INTERVAL, DATE, DATETIME),
                swapped(INTERVAL, TIMESTAMP, TIMESTAMP),
                takes(INTERVAL, INTERVAL).returns(INTERVAL).java(Intervals::add));
        operator(
                Operator.SUBTRACT,
                "-",
                shiftByDays(-1),
                inDays(ScalarType.DATE).sql("to_days(CAST($1 - $2 AS INTEGER))"),
                inMicros(ScalarType.TIMESTAMP).sql("to_microseconds(epoch_us($1) - epoch_us($2))"),
                inDays(ScalarType.DATETIME).sql("$1 - $2"),
                inMicros(ScalarType.TIME).sql("to_microseconds(date_diff('microsecond', $2, $1))"),
                shift(ScalarType.DATETIME, -1),
                shift(ScalarType.DATE, -1),
                shift(ScalarType.TIMESTAMP, -1),
                takes(INTERVAL, INTERVAL)
                        .returns(INTERVAL)
                        .java((left, right) -> Intervals.add(left, Intervals.multiply(right, -1))));
        operator(
                Operator.MULTIPLY,
                "*",
                takes(INTERVAL, INT64).returns(INTERVAL).java(Intervals::multiply),
                swapped(INT64, INTERVAL, INTERVAL));
        operator(Operator.DIVIDE, "/", takes(INTERVAL, INT64).returns(INTERVAL).java(Intervals::divide));
        operator(
                Operator.NEGATE,
                "-",
                takes(INTERVAL).returns(INTERVAL).sql("-($1)").java(interval -> Intervals.multiply(interval, -1)));
    }

    private static Overload<?> inMicros(ScalarType type) {
        return takes(civil(type), civil(type)).returns(INTERVAL).java(Intervals::between);
    }

    private static Overload<?> inDays(ScalarType type) {
        return inMicros(type).converting(span -> Intervals.justifyHours((Interval) span));
    }

    /** The same operator with its operands the other way round. */
    private static Overload<?> swapped(Parameter<?> left, Parameter<?> right, Parameter<?> result) {
        return takes(left, right)
                .returns(result)
                .rewrite((call, context) -> new Expr.Call(
                        call.function().name(), List.of(call.argument(1), call.argument(0)), call.type(), call.safe()));
    }

    private static Overload<?> shiftByDays(int sign) {
        return takes(civil(ScalarType.DATE), INT64)
                .returns(DATE)
                .sql(CalendarSql.add(ScalarType.DATE, sign > 0 ? "+" : "-", DatePart.DAY))
                .spark(call -> SparkCalendar.add(call, sign, DatePart.DAY))
                .java((civil, days) -> CivilTimes.add(ScalarType.DATE, civil, sign, days, DatePart.DAY));
    }

    private static Overload<?> shift(ScalarType type, int sign) {
        ScalarType result = type == ScalarType.DATE ? ScalarType.DATETIME : type;
        String sum = inRange(sign > 0 ? "$1 + $2" : "$1 - $2");
        return takes(civil(type), INTERVAL)
                .returns(civil(result))
                .sql(type == ScalarType.TIMESTAMP ? unless("year($2) <> 0 OR month($2) <> 0", sum) : sum)
                .java((civil, interval) -> plus(result, civil, Intervals.multiply(interval, sign)));
    }

    private static Object plus(ScalarType type, LocalDateTime civil, Interval interval) {
        if (type == ScalarType.TIMESTAMP && interval.months() != 0) {
            throw CoppiceException.invalidQuery(
                    "TIMESTAMP +/- INTERVAL is not supported for intervals with non-zero MONTH or YEAR part.");
        }
        return CivilTimes.as(
                type,
                civil.plusMonths(interval.months())
                        .plusDays(interval.days())
                        .plus(interval.micros(), ChronoUnit.MICROS));
    }

    private static Interval make(Arguments counts) {
        Interval sum = new Interval(0, 0, 0);
        for (int i = 0; i < FIELDS.size(); i++) {
            sum = Intervals.add(sum, Intervals.of(counts.get(i, INT64), FIELDS.get(i)));
        }
        return sum;
    }
}
