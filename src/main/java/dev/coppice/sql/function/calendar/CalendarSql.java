package dev.coppice.sql.function.calendar;

import dev.coppice.common.Names;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.DatePart;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import java.util.Optional;

/** {@link CivilTimes} again, as DuckDB SQL for the common cases. Whatever may fail is left to Java. */
final class CalendarSql {

    private CalendarSql() {}

    static String extract(String time, DatePart part) {
        return switch (part) {
            case MICROSECOND -> "microsecond(" + time + ") % 1000000";
            case MILLISECOND -> "millisecond(" + time + ") % 1000";
            case DAYOFWEEK -> "dayofweek(" + time + ") + 1";
            case ISOWEEK -> "week(" + time + ")";
            case DATE, TIME -> "CAST(" + time + " AS " + part + ")";
            case DATETIME -> time;
            default ->
                part.isWeek()
                        ? "(dayofyear(" + time + ") + 6 - " + daysIntoWeek(time, part) + ") // 7"
                        : Names.fold(part.name()) + "(" + time + ")";
        };
    }

    private static String daysIntoWeek(String time, DatePart week) {
        return "(dayofweek(" + time + ") + " + (7 - week.weekStart().getValue()) + ") % 7";
    }

    static String truncate(BoundCall call) {
        DatePart part = call.datePart(1);
        if (call.type() == ScalarType.TIME) {
            return "CAST(" + start("(DATE '1970-01-01' + $1)", part) + " AS TIME)";
        }
        return part.isWeek() ? unless("$1 < DATE '0001-01-08'", start("$1", part)) : start("$1", part);
    }

    static String truncateInZone(BoundCall call) {
        DatePart part = call.datePart(1);
        return ZoneSql.of(call, 2, "$1", zone -> {
            if (zone.isUtc()) {
                return truncate(call);
            }
            String local = zone.local("$1");
            return part.compareTo(DatePart.DAY) < 0
                    ? "$1 - to_microseconds(epoch_us(" + local + ") % " + CivilTimes.micros(part) + ")"
                    : "invoke(lambda start: " + zone.instant("start") + ", " + start(local, part) + ")";
        });
    }

    private static String start(String time, DatePart part) {
        return part.isWeek()
                ? "(CAST(" + time + " AS DATE) - CAST(" + daysIntoWeek(time, part) + " AS INTEGER))"
                : "date_trunc('" + part + "', " + time + ")";
    }

    static String difference(BoundCall call) {
        DatePart part = call.datePart(2);
        if (call.argumentType(0) == ScalarType.TIMESTAMP) {
            return "(epoch_us($1) - epoch_us($2)) // " + CivilTimes.micros(part);
        }
        if (part.isWeek()) {
            return "(" + start("$1", part) + " - " + start("$2", part) + ") // 7";
        }
        return part == DatePart.ISOYEAR ? "isoyear($1) - isoyear($2)" : "date_diff('" + part + "', $2, $1)";
    }

    /** The first argument plus or minus a count of parts, which is the second. */
    static String add(ScalarType type, String operator, DatePart part) {
        boolean wholeDays = type == ScalarType.DATE && CivilTimes.months(part) == 0;
        String amount =
                wholeDays ? "CAST($2 * " + (part == DatePart.WEEK ? 7 : 1) + " AS INTEGER)" : interval("$2", part);
        String sum = "$1 " + operator + " " + amount;
        return unless(
                tooMany("$2", part),
                type == ScalarType.TIME ? sum : "invoke(lambda t: " + inRange("t") + ", " + sum + ")");
    }

    static String bucket(BoundCall call) {
        return constantWidth(call)
                .filter(width -> width.months() == 0
                        && (width.micros() == 0
                                ? width.days() > 0
                                : width.micros() > 0 && width.days() == 0 && call.type() != ScalarType.DATE))
                .map(width -> width.nominalMicros().longValue())
                .map(width -> unless(
                        "epoch_us($1) < epoch_us(DATE '0001-01-01') + " + width,
                        "make_timestamp(epoch_us($1) - ((epoch_us($1) - epoch_us($3)) % " + width + " + " + width
                                + ") % " + width + ")"))
                .orElse("$java");
    }

    /** Only conditions have their constants folded, so it may still be {@code INTERVAL n part}. */
    private static Optional<Interval> constantWidth(BoundCall bucket) {
        if (bucket.argument(1) instanceof Expr.Call width
                && width.is(Operator.INTERVAL)
                && width.argument(0) instanceof Expr.Literal literal
                && literal.value() instanceof Long count
                && width.argument(1) instanceof Expr.Literal name) {
            DatePart part = DatePart.valueOf(String.valueOf(name.value()));
            return count > 0 && count <= Intervals.mostOf(part)
                    ? Optional.of(Intervals.of(count, part))
                    : Optional.empty();
        }
        return bucket.constant(1, Interval.class);
    }

    static String interval(String count, DatePart part) {
        if (CivilTimes.months(part) > 0) {
            return "to_months(CAST(" + count + " * " + CivilTimes.months(part) + " AS INTEGER))";
        }
        return part == DatePart.WEEK || part == DatePart.DAY
                ? "to_days(CAST(" + count + " * " + (part == DatePart.WEEK ? 7 : 1) + " AS INTEGER))"
                : "to_microseconds(" + count + " * " + CivilTimes.micros(part) + ")";
    }

    /** Whether a count of parts is more than an INTERVAL holds. */
    static String tooMany(String count, DatePart part) {
        long most = Intervals.mostOf(part);
        return count + " NOT BETWEEN " + -most + " AND " + most;
    }

    static String inRange(String time) {
        return unless(time + " < DATE '0001-01-01' OR " + time + " >= DATE '10000-01-01'", time);
    }

    static String unless(String rare, String common) {
        return "CASE WHEN " + rare + " THEN $java ELSE " + common + " END";
    }
}
