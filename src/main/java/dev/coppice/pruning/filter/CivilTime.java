package dev.coppice.pruning.filter;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.model.DatePart;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Calendar arithmetic on DATE, DATETIME and TIMESTAMP values alike, each taken as a time in UTC. */
public final class CivilTime {

    private CivilTime() {}

    public static LocalDateTime of(Object value) {
        if (value instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        }
        return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
    }

    public static Object as(Type type, LocalDateTime time) {
        if (type == ScalarType.TIMESTAMP) {
            return time.toInstant(ZoneOffset.UTC);
        }
        return type == ScalarType.DATE ? time.toLocalDate() : time;
    }

    static LocalDateTime truncate(LocalDateTime time, DatePart part) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        if (part.isWeek()) {
            return day.with(TemporalAdjusters.previousOrSame(part.weekStart()));
        }
        return switch (part) {
            case MONTH -> day.withDayOfMonth(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case YEAR -> day.withDayOfYear(1);
            case ISOYEAR -> truncate(day.with(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 1), DatePart.ISOWEEK);
            default -> time.truncatedTo(unit(part));
        };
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
            LocalDateTime least = of(shown.value()).plus(orEqual ? 0 : 1, ChronoUnit.MICROS);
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
