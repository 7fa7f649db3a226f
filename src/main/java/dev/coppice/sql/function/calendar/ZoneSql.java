package dev.coppice.sql.function.calendar;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.type.Micros;
import dev.coppice.type.TimeZones;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A time zone as DuckDB SQL: a binary search of its transitions. That is faster than DuckDB's own zones, and it keeps
 * the engine to the tz database by which blocks are pruned.
 */
final class ZoneSql {
    private static final Instant FIRST = Instant.parse("1995-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("2040-01-01T00:00:00Z");

    private final ZoneId zone;
    private final List<ZoneOffsetTransition> transitions = new ArrayList<>();

    private ZoneSql(ZoneId zone) {
        this.zone = zone;
        ZoneOffsetTransition next = zone.getRules().nextTransition(FIRST);
        for (;
                next != null && next.getInstant().isBefore(LAST);
                next = zone.getRules().nextTransition(next.getInstant())) {
            transitions.add(next);
        }
    }

    /**
     * SQL in the zone that a call names at this index, or in UTC if it has no such argument. Java takes over where the
     * zone is no valid constant, and for a time within a year or so of the ends of the known transitions.
     */
    static String of(BoundCall call, int index, String time, Function<ZoneSql, String> sql) {
        String name = index < call.arguments().size()
                ? call.constant(index, String.class).orElse("")
                : "UTC";
        return TimeZones.find(name)
                .map(ZoneId::normalized)
                .map(ZoneSql::new)
                .map(zone -> zone.isUtc()
                        ? sql.apply(zone)
                        : CalendarSql.unless(
                                time + " NOT BETWEEN DATE '1997-01-01' AND DATE '2039-01-01'", sql.apply(zone)))
                .orElse("$java");
    }

    boolean isUtc() {
        return zone.equals(ZoneOffset.UTC);
    }

    /** What the clocks show at a TIMESTAMP. */
    String local(String timestamp) {
        return shifted(timestamp, " + ", transition -> CivilTimes.of(transition.getInstant()));
    }

    /** The reverse. A time that is skipped or repeated has the offset from before the transition. */
    String instant(String local) {
        return shifted(
                local,
                " - ",
                transition -> transition.isGap() ? transition.getDateTimeAfter() : transition.getDateTimeBefore());
    }

    private String shifted(String time, String operator, Function<ZoneOffsetTransition, LocalDateTime> start) {
        if (isUtc()) {
            return time;
        }
        String micros = "epoch_us(" + time + ")";
        return "make_timestamp(" + micros + operator + offset(micros, start, 0, transitions.size()) + ")";
    }

    private String offset(String micros, Function<ZoneOffsetTransition, LocalDateTime> start, int from, int to) {
        if (from == to) {
            ZoneOffset offset = from == 0
                    ? zone.getRules().getOffset(FIRST)
                    : transitions.get(from - 1).getOffsetAfter();
            return Long.toString(offset.getTotalSeconds() * Micros.PER_SECOND);
        }
        int middle = (from + to) / 2;
        return "CASE WHEN " + micros + " < " + Micros.of(start.apply(transitions.get(middle))) + " THEN "
                + offset(micros, start, from, middle) + " ELSE " + offset(micros, start, middle + 1, to) + " END";
    }
}
