package dev.coppice.pruning.explain;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.coppice.metadata.Layout;
import dev.coppice.pruning.filter.CivilTime;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.Point;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A condition on a bare column that is TRUE for exactly the values of a domain. */
final class DomainText {
    private static final int MAX_RANGES = 8;

    private DomainText() {}

    /** Nothing where the condition would be long, or would ask for no value at all. */
    static Optional<String> of(String column, Domain values) {
        Set<Range<Point>> ranges = values.ranges().asRanges();
        if (ranges.isEmpty()
                || ranges.size() > MAX_RANGES
                || values.hasNaN()
                || !ranges.stream().allMatch(DomainText::canBeWritten)) {
            return Optional.empty();
        }
        List<String> parts = new ArrayList<>(
                ranges.stream().map(range -> range(column, tidy(range))).toList());
        if (values.hasNull()) {
            parts.add(column + " IS NULL");
        }
        return Optional.of(parts.size() == 1 ? parts.get(0) : "(" + String.join(" OR ", parts) + ")");
    }

    /** Undoing a time zone can step just outside the calendar. */
    private static boolean canBeWritten(Range<Point> range) {
        return (!range.hasLowerBound() || isInCalendar(range.lowerEndpoint()))
                && (!range.hasUpperBound() || isInCalendar(range.upperEndpoint()));
    }

    private static boolean isInCalendar(Point point) {
        return !Layout.canPartitionByTime(point.type())
                || Range.closed(1, 9999).contains(CivilTimes.of(point.value()).getYear());
    }

    /** The same values between rounder bounds: one day is that day, and "from a microsecond after noon" is "after noon". */
    private static Range<Point> tidy(Range<Point> range) {
        Range<Point> upTo = Range.all();
        Range<Point> from = Range.all();
        if (range.hasLowerBound()) {
            Point least = range.lowerEndpoint();
            from = range.lowerBoundType() == BoundType.CLOSED && isJustPastASecond(least)
                    ? Range.greaterThan(previous(least))
                    : Range.downTo(least, range.lowerBoundType());
        }
        if (range.hasUpperBound()) {
            Point end = range.upperEndpoint();
            boolean single = range.hasLowerBound()
                    && range.contains(range.lowerEndpoint())
                    && previous(end).equals(range.lowerEndpoint());
            upTo = range.upperBoundType() == BoundType.OPEN && (single || isJustPastASecond(end))
                    ? Range.atMost(previous(end))
                    : Range.upTo(end, range.upperBoundType());
        }
        return from.intersection(upTo);
    }

    private static boolean isJustPastASecond(Point point) {
        return Layout.canPartitionByTime(point.type())
                && CivilTimes.of(point.value()).getNano() == 1000;
    }

    /** A value of a type that is not discrete has none, and stands for itself. */
    private static Point previous(Point point) {
        if (point.value() instanceof Long number) {
            return new Point(point.type(), number - 1);
        }
        return Layout.canPartitionByTime(point.type())
                ? new Point(
                        point.type(),
                        CivilTime.as(point.type(), CivilTimes.of(point.value()).minusNanos(1000)))
                : point;
    }

    private static String range(String column, Range<Point> range) {
        if (range.hasLowerBound()
                && range.hasUpperBound()
                && range.lowerEndpoint().compareTo(range.upperEndpoint()) == 0) {
            return column + " = " + literal(range.lowerEndpoint());
        }
        List<String> sides = new ArrayList<>();
        if (range.hasLowerBound()) {
            sides.add(column
                    + (range.lowerBoundType() == BoundType.CLOSED ? " >= " : " > ")
                    + literal(range.lowerEndpoint()));
        }
        if (range.hasUpperBound()) {
            sides.add(column
                    + (range.upperBoundType() == BoundType.CLOSED ? " <= " : " < ")
                    + literal(range.upperEndpoint()));
        }
        return sides.isEmpty() ? column + " IS NOT NULL" : String.join(" AND ", sides);
    }

    /** Beside its column, a time needs no name of a type. */
    private static String literal(Point point) {
        String text = literal(point.type(), point.value());
        return Layout.canPartitionByTime(point.type())
                ? text.substring(text.indexOf('"')).replace('"', '\'')
                : text;
    }

    /** A time at midnight is written as its date. */
    static String literal(Type type, @Nullable Object value) {
        String text = SqlLiterals.of(type, value);
        return Layout.canPartitionByTime(type) ? text.replaceFirst("[ T]00:00:00(\\+00)?\"$", "\"") : text;
    }
}
