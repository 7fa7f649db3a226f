package dev.coppice.sql.function.calendar;

import static dev.coppice.sql.function.calendar.CalendarSql.unless;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.CallContext;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.EpochUnit;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.DatePart;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeZones;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** This family makes dates and times from the clock, from numbers and from one another. */
public final class CalendarConstructors extends CalendarFamily {
    private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);
    private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);

    private static final String READ = "$READ_";

    private static final Pattern NAMES_ZONE = Pattern.compile("[\\d-]++(?:[ Tt]\\d[\\d:.]*+)?+.+");

    public CalendarConstructors() {
        super("Making dates and times");
    }

    @Override
    protected void declare() {
        current();
        constructors();
        scalar(
                        DefaultZone.READ_TIMESTAMP,
                        takes(STRING, ZONE)
                                .returns(TIMESTAMP)
                                .java((text, zone) -> ScalarType.TIMESTAMP.parse(text, zone)))
                .with(Trait.PARSES_TEXT);
        for (ScalarType type : List.of(ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIME)) {
            scalar(READ + type, takes(STRING, ZONE).returns(civil(type)).java((text, zone) -> read(type, text, zone)));
        }
        scalar(
                        "UNIX_DATE",
                        takes(DATE).returns(INT64).sql("$1 - DATE '1970-01-01'").spark("unix_date($1)"))
                .with(Trait.NEVER_FAILS, Transform.TO_EPOCH, new EpochUnit(Micros.PER_DAY));
        scalar("DATE_FROM_UNIX_DATE", fromEpoch(ScalarType.DATE, DatePart.DAY));
        epoch("SECONDS", DatePart.SECOND);
        epoch("MILLIS", DatePart.MILLISECOND);
        epoch("MICROS", DatePart.MICROSECOND);
    }

    private void current() {
        scalar("CURRENT_TIMESTAMP", takes().returns(TIMESTAMP).rewrite((call, context) -> now(context)))
                .with(Trait.BARE);
        for (ScalarType type : List.of(ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIME)) {
            Overload<?> overload = takes(STRING.optional())
                    .returns(civil(type))
                    .rewrite((call, context) -> call.arguments().isEmpty()
                            ? new Literal(
                                    type,
                                    CivilTimes.as(
                                            type,
                                            LocalDateTime.ofInstant(
                                                            context.now(),
                                                            context.zone().id())
                                                    .truncatedTo(ChronoUnit.MICROS)))
                            : new Expr.Call(type.name(), List.of(now(context), call.argument(0)), type, call.safe()));
            scalar("CURRENT_" + type, overload).with(Trait.BARE);
        }
    }

    private static Literal now(CallContext context) {
        return new Literal(ScalarType.TIMESTAMP, context.now().truncatedTo(ChronoUnit.MICROS));
    }

    private void constructors() {
        scalar(
                        "DATE",
                        fromTimestamp(DatePart.DATE),
                        takes(DATETIME).returns(DATE).portable("$1"),
                        takes(DATE).returns(DATE).portable("$1"),
                        fromText(ScalarType.DATE),
                        takes(INT64, INT64, INT64)
                                .returns(DATE)
                                .sql(unless(
                                        "$1 NOT BETWEEN 1 AND 9999 OR $2 NOT BETWEEN 1 AND 12 OR $3 NOT BETWEEN 1 AND 28",
                                        "make_date($1, $2, $3)"))
                                .javaOverArguments(CalendarConstructors::fromFields))
                .with(Transform.CONVERT_TIME);
        scalar(
                        "DATETIME",
                        fromTimestamp(DatePart.DATETIME),
                        takes(DATE, TIME).returns(DATETIME).sql("$1 + $2").java(LocalDateTime::of),
                        takes(DATE).returns(DATETIME).portable("$1"),
                        takes(DATETIME).returns(DATETIME).portable("$1"),
                        fromText(ScalarType.DATETIME),
                        takes(INT64, INT64, INT64, INT64, INT64, INT64)
                                .returns(DATETIME)
                                .java(CalendarConstructors::fromFields))
                .with(Transform.CONVERT_TIME);
        scalar(
                "TIME",
                fromTimestamp(DatePart.TIME),
                takes(DATETIME).returns(TIME).sql("$1").java(LocalDateTime::toLocalTime),
                takes(TIME).returns(TIME).portable("$1"),
                fromText(ScalarType.TIME),
                takes(INT64, INT64, INT64).returns(TIME).javaOverArguments(CalendarConstructors::fromFields));
        scalar(
                        "TIMESTAMP",
                        takes(STRING)
                                .returns(TIMESTAMP)
                                .rewrite((call, context) ->
                                        context.zone().cast(call.argument(0), call.type(), call.safe())),
                        takes(STRING, STRING.as(TimeZones::parse))
                                .returns(TIMESTAMP)
                                .java(CalendarConstructors::parseIn),
                        toTimestamp(ScalarType.DATE),
                        toTimestamp(ScalarType.DATETIME),
                        takes(TIMESTAMP).returns(TIMESTAMP).portable("$1"))
                .with(Transform.CONVERT_TIME);
    }

    private static Overload<?> fromTimestamp(DatePart part) {
        return takes(TIMESTAMP, ZONE)
                .returns(civil(ScalarType.valueOf(part.name())))
                .sql(call -> ZoneSql.of(call, 1, "$1", zone -> CalendarSql.extract(zone.local("$1"), part)))
                .spark(call -> SparkCalendar.inUtc(call, 1, SparkCalendar.extract(ScalarType.TIMESTAMP, part)))
                .java((instant, zone) -> CivilTimes.extract(LocalDateTime.ofInstant(instant, zone), part));
    }

    /** The text may be that of a whole timestamp. In UTC the engines' own casts can read a date. */
    private static Overload<?> fromText(ScalarType type) {
        return takes(STRING)
                .returns(civil(type))
                .rewrite((call, context) -> context.zone().isUtc() && type != ScalarType.TIME
                        ? Expr.Cast.to(type, new Expr.Cast(call.argument(0), ScalarType.TIMESTAMP, call.safe()))
                        : new Expr.Call(
                                READ + type,
                                List.of(call.argument(0), context.zone().literal()),
                                type,
                                call.safe()));
    }

    /** Text that names no zone is taken as written, even in an hour that the default zone skips. */
    private static Object read(ScalarType type, String text, ZoneId defaultZone) {
        if (type == ScalarType.TIME && !text.contains("-")) {
            return type.parse(text);
        }
        ZoneId zone = NAMES_ZONE.matcher(text.strip()).matches() ? defaultZone : ZoneOffset.UTC;
        return CivilTimes.as(type, LocalDateTime.ofInstant((Instant) ScalarType.TIMESTAMP.parse(text), zone));
    }

    private static Object parseIn(String text, ZoneId zone) {
        if (NAMES_ZONE.matcher(text).matches()) {
            throw CoppiceException.invalidQuery("Timezone is not allowed in \"" + text + "\"");
        }
        return ScalarType.TIMESTAMP.parse(text, zone);
    }

    private static Overload<?> toTimestamp(ScalarType from) {
        return takes(civil(from), ZONE)
                .returns(TIMESTAMP)
                .sql(call -> ZoneSql.of(call, 1, "$1", zone -> zone.instant("$1")))
                .spark(call -> SparkCalendar.inUtc(call, 1, "$1"))
                .java(CivilTimes::timestamp);
    }

    private static Object fromFields(Arguments given) {
        ScalarType type = (ScalarType) given.resultType();
        long[] fields = {1970, 1, 1, 0, 0, 0};
        for (int i = 0; i < given.size(); i++) {
            fields[type == ScalarType.TIME ? i + 3 : i] = given.get(i, INT64);
        }
        try {
            // A leap second is the start of the next minute.
            int leap = fields[5] == 60 ? 1 : 0;
            LocalDateTime civil = LocalDateTime.of(
                    Math.toIntExact(fields[0]),
                    Math.toIntExact(fields[1]),
                    Math.toIntExact(fields[2]),
                    Math.toIntExact(fields[3]),
                    Math.toIntExact(fields[4]),
                    Math.toIntExact(fields[5] - leap));
            return CivilTimes.as(type, civil.plusSeconds(leap));
        } catch (ArithmeticException | DateTimeException | CoppiceException invalid) {
            String layout = type == ScalarType.DATE
                    ? "date: %04d-%02d-%02d"
                    : type == ScalarType.TIME ? "time: %02d:%02d:%02d" : "datetime: %04d-%02d-%02d %02d:%02d:%02d";
            throw CoppiceException.invalidQuery("Input calculates to invalid "
                    + String.format(Locale.ROOT, layout, given.values().toArray()));
        }
    }

    private void epoch(String suffix, DatePart unit) {
        EpochUnit counted = new EpochUnit(CivilTimes.micros(unit));
        String whole = "epoch_us(date_trunc('" + unit + "', $1)) // " + counted.micros();
        scalar(
                        "UNIX_" + suffix,
                        takes(TIMESTAMP).returns(INT64).sql(whole).spark("unix_" + Names.fold(suffix) + "($1)"))
                .with(Trait.NEVER_FAILS, Transform.TO_EPOCH, counted);
        scalar("TIMESTAMP_" + suffix, fromEpoch(ScalarType.TIMESTAMP, unit)).with(Transform.FROM_EPOCH, counted);
    }

    private static Overload<?> fromEpoch(ScalarType type, DatePart unit) {
        long micros = CivilTimes.micros(unit);
        long first = Micros.of(FIRST_DAY.atStartOfDay()) / micros;
        long last = Micros.of(LAST_DAY.plusDays(1).atStartOfDay()) / micros - 1;
        return takes(INT64)
                .returns(civil(type))
                .sql("CASE WHEN $1 NOT BETWEEN " + first + " AND " + last + " THEN $java ELSE make_timestamp($1 * "
                        + micros + ") END")
                .spark(call -> SparkCalendar.fromEpoch(call, micros))
                .java(count -> {
                    if (count < first || count > last) {
                        throw CoppiceException.invalidQuery(type + " value is out of the allowed range: " + count);
                    }
                    return CivilTimes.as(type, Micros.toDateTime(count * micros));
                });
    }
}
