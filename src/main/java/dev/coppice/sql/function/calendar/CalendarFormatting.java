package dev.coppice.sql.function.calendar;

import static dev.coppice.sql.function.calendar.CalendarSql.unless;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.CallContext;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** This family converts dates and times to and from text. */
public final class CalendarFormatting extends CalendarFamily {
    /** The formats that DuckDB may read: they have a year, and then only fields that cannot contradict or outrank it. */
    private static final Pattern READABLE = Pattern.compile("(?=.*%[YF])(?:[-/:., TZ_]|%[YmdbBHMSFTR]|%E[36]S)++");

    public CalendarFormatting() {
        super("Dates and times as text");
    }

    @Override
    protected void declare() {
        for (ScalarType type : List.of(ScalarType.TIMESTAMP, ScalarType.DATE, ScalarType.DATETIME, ScalarType.TIME)) {
            scalar("FORMAT_" + type, each(type, CalendarFormatting::formatting)).with(Transform.FORMAT_TIME);
            scalar("PARSE_" + type, parsing(type)).with(Trait.PARSES_TEXT);
            castFormats(type);
            scalar("STRING", canonicalText(type));
        }
    }

    private static Overload<?> canonicalText(ScalarType type) {
        if (type == ScalarType.TIMESTAMP) {
            return takes(TIMESTAMP, ZONE).returns(STRING).java((instant, zone) -> type.format(instant, zone));
        }
        return takes(civil(type))
                .returns(STRING)
                .rewrite((call, context) -> Expr.Cast.to(ScalarType.STRING, call.argument(0)));
    }

    private static Overload<?> formatting(ScalarType type) {
        Overload<?> overload = type == ScalarType.TIMESTAMP
                ? takes(STRING, TIMESTAMP, ZONE)
                        .java((format, instant, zone) ->
                                print(PercentFormat.toPrint(format, type), instant.atZone(zone)))
                : takes(STRING, civil(type))
                        .java((format, civil) ->
                                print(PercentFormat.toPrint(format, type), civil.atZone(ZoneOffset.UTC)));
        return overload.returns(STRING)
                .template(call -> printSql(call, 2, strftime(call, 0, format -> PercentFormat.toPrint(format, type))));
    }

    /** @param time the number of the argument that is printed */
    private static Template printSql(BoundCall call, int time, Optional<Literal> strftime) {
        String mark = "$" + time;
        String sql = call.argumentType(time - 1) == ScalarType.TIME
                ? "strftime(DATE '1970-01-01' + " + mark + ", $x1)"
                : ZoneSql.of(
                        call,
                        2,
                        mark,
                        zone -> unless(mark + " < DATE '1001-01-01'", "strftime(" + zone.local(mark) + ", $x1)"));
        return strftime.map(format -> Template.of(sql, format)).orElse(Template.JAVA);
    }

    /** The argument at this index as DuckDB spells it, where it is a valid constant and DuckDB has all its elements. */
    private static Optional<Literal> strftime(
            BoundCall call, int index, Function<String, List<FormatElement>> notation) {
        try {
            return call.constant(index, String.class)
                    .map(notation)
                    .flatMap(Strftime::of)
                    .map(Literal::of);
        } catch (CoppiceException invalid) {
            return Optional.empty();
        }
    }

    private static String print(List<FormatElement> format, ZonedDateTime time) {
        StringBuilder out = new StringBuilder();
        for (FormatElement element : format) {
            out.append(element.print(time));
        }
        return out.toString();
    }

    private static Overload<?> parsing(ScalarType type) {
        Overload<?> overload = type == ScalarType.TIMESTAMP
                ? takes(STRING, STRING, ZONE).java((format, text, zone) -> parse(type, format, text, zone))
                : takes(STRING, STRING).java((format, text) -> parse(type, format, text, ZoneOffset.UTC));
        return overload.returns(civil(type)).template(CalendarFormatting::parseSql);
    }

    /** What DuckDB reads is right if it prints back as the same text, and is no "infinity". */
    private static Template parseSql(BoundCall call) {
        boolean inUtc = call.type() != ScalarType.TIMESTAMP || call.argument(2).equals(Literal.of("UTC"));
        boolean isReadable = call.constant(0, String.class)
                .filter(READABLE.asMatchPredicate())
                .isPresent();
        return strftime(call, 0, format -> PercentFormat.toParse(format, (ScalarType) call.type()))
                .filter(format -> inUtc && isReadable)
                .map(format -> Template.of(
                        "invoke(lambda t: CASE WHEN $2 IS NULL OR (strftime(t, $x1) = $2 AND year(t) BETWEEN 1000 AND 9999)"
                                + " THEN t ELSE $java END, try_strptime($2, $x1))",
                        format))
                .orElse(Template.JAVA);
    }

    private static Object parse(ScalarType type, String format, String text, ZoneId zone) {
        return read(type, PercentFormat.toParse(format, type), text, new TimeFields(LocalDate.EPOCH, zone));
    }

    private static Object read(ScalarType type, List<FormatElement> format, String text, TimeFields fields) {
        TimeReader.read(format, text, fields);
        return fields.toValue(type);
    }

    private void castFormats(ScalarType type) {
        Overload<?> printing = type == ScalarType.TIMESTAMP
                ? takes(TIMESTAMP, STRING, ZONE)
                        .java((instant, format, zone) -> print(CastFormat.elements(format, type), instant.atZone(zone)))
                : takes(civil(type), STRING)
                        .java((civil, format) ->
                                print(CastFormat.elements(format, type), civil.atZone(ZoneOffset.UTC)));
        scalar(
                "$CAST_TO_STRING",
                printing.returns(STRING)
                        .template(call ->
                                printSql(call, 1, strftime(call, 1, format -> CastFormat.elements(format, type)))));
        scalar(
                        "$CAST_TO_" + type,
                        takes(STRING, STRING, ZONE).returns(civil(type)).rewrite(CalendarFormatting::withToday),
                        takes(STRING, STRING, ZONE, DATE)
                                .returns(civil(type))
                                .java((text, format, zone, today) -> read(
                                        type,
                                        CastFormat.elementsToParse(format, type),
                                        text,
                                        new TimeFields(today, zone))))
                .labelled("function CAST");
    }

    /** A cast takes a missing year or month from today. Only one that may need to asks, since that stops caching. */
    private static Expr withToday(BoundCall call, CallContext context) {
        boolean complete = call.type() == ScalarType.TIME
                || call.constant(1, String.class)
                        .filter(format -> format.contains("YYYY") && (format.contains("MM") || format.contains("MON")))
                        .isPresent();
        LocalDate today = complete
                ? LocalDate.EPOCH
                : LocalDate.ofInstant(context.now(), context.zone().id());
        List<Expr> arguments =
                List.of(call.argument(0), call.argument(1), call.argument(2), new Literal(ScalarType.DATE, today));
        return new Expr.Call(call.function().name(), arguments, call.type(), call.safe());
    }
}
