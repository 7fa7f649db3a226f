package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.type.DatePart;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * These methods give what undoing the calendar's functions needs beyond {@link CivilTimes}. Times here may lie outside
 * SQL's years.
 */
public final class CivilTime {

    private CivilTime() {}

    /** The reverse of {@link CivilTimes#of}. */
    public static Object as(Type type, LocalDateTime time) {
        if (type == ScalarType.TIMESTAMP) {
            return time.toInstant(ZoneOffset.UTC);
        }
        return type == ScalarType.DATE ? time.toLocalDate() : time;
    }

    static TemporalUnit unit(DatePart part) {
        return switch (part) {
            case MICROSECOND -> ChronoUnit.MICROS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case SECOND -> ChronoUnit.SECONDS;
            case MINUTE -> ChronoUnit.MINUTES;
            case HOUR -> ChronoUnit.HOURS;
            case DAY -> ChronoUnit.DAYS;
            case MONTH -> ChronoUnit.MONTHS;
            case QUARTER -> IsoFields.QUARTER_YEARS;
            case YEAR -> ChronoUnit.YEARS;
            case ISOYEAR -> IsoFields.WEEK_BASED_YEARS;
            default -> ChronoUnit.WEEKS;
        };
    }

    /**
     * Undoes the step from a TIMESTAMP to what a zone's clocks show. Clocks go back, so the moments at which they show
     * a later time than some other may be several ranges.
     */
    static Inverse clocksOf(ZoneId zone) {
        return (shown, orEqual) -> {
            LocalDateTime least = CivilTimes.of(shown.value()).plus(orEqual ? 0 : 1, ChronoUnit.MICROS);
            ZoneRules rules = zone.getRules();
            Instant surelyLater = least.toInstant(ZoneOffset.MIN);
            RangeSet<Point> moments = TreeRangeSet.create();
            Instant start = least.toInstant(ZoneOffset.MAX);
            while (true) {
                Instant reached = least.toInstant(rules.getOffset(start));
                Point from = new Point(ScalarType.TIMESTAMP, reached.isAfter(start) ? reached : start);
                ZoneOffsetTransition change = rules.nextTransition(start);
                if (change == null || change.getInstant().isAfter(surelyLater)) {
                    moments.add(Range.atLeast(from));
                    return moments;
                }
                start = change.getInstant();
                if (reached.isBefore(start)) {
                    moments.add(Range.closedOpen(from, new Point(ScalarType.TIMESTAMP, start)));
                }
            }
        };
    }
}
