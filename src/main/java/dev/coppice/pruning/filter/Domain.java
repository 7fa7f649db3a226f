package dev.coppice.pruning.filter;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A domain is a set of values of one type: some ranges, and perhaps NULL and NaN, which no range holds. */
public record Domain(ScalarType type, ImmutableRangeSet<Point> ranges, boolean hasNull, boolean hasNaN) {

    public Domain {
        hasNaN = hasNaN && type == ScalarType.FLOAT64;
    }

    static Domain of(ScalarType type, RangeSet<Point> ranges) {
        return new Domain(type, ImmutableRangeSet.copyOf(ranges), false, false);
    }

    public static Domain of(ScalarType type, Range<Point> range) {
        return of(type, ImmutableRangeSet.of(range));
    }

    /** Exactly these values, among which NULL and NaN may be. */
    public static Domain ofValues(ScalarType type, Collection<? extends @Nullable Object> values) {
        RangeSet<Point> ranges = TreeRangeSet.create();
        boolean hasNull = false;
        boolean hasNaN = false;
        for (Object value : values) {
            if (value == null) {
                hasNull = true;
            } else if (isNaN(value)) {
                hasNaN = true;
            } else {
                ranges.add(only(new Point(type, value)));
            }
        }
        return new Domain(type, ImmutableRangeSet.copyOf(ranges), hasNull, hasNaN);
    }

    /** Consecutive dates or integers join up into one range. */
    private static Range<Point> only(Point point) {
        if (point.value() instanceof LocalDate date) {
            return Range.closedOpen(point, new Point(point.type(), date.plusDays(1)));
        }
        return point.value() instanceof Long number && number < Long.MAX_VALUE
                ? Range.closedOpen(point, new Point(point.type(), number + 1))
                : Range.singleton(point);
    }

    public static boolean isNaN(Object value) {
        return value instanceof Double number && number.isNaN();
    }

    static Domain union(List<Domain> domains) {
        RangeSet<Point> ranges = TreeRangeSet.create();
        domains.forEach(domain -> ranges.addAll(domain.ranges));
        return new Domain(
                domains.get(0).type,
                ImmutableRangeSet.copyOf(ranges),
                domains.stream().anyMatch(Domain::hasNull),
                domains.stream().anyMatch(Domain::hasNaN));
    }

    static Domain intersection(List<Domain> domains) {
        return union(domains.stream().map(Domain::complement).toList()).complement();
    }

    Domain complement() {
        return new Domain(type, ranges.complement(), !hasNull, !hasNaN);
    }

    public Domain withNull(boolean included) {
        return new Domain(type, ranges, included, hasNaN);
    }

    public Domain withNaN(boolean included) {
        return new Domain(type, ranges, hasNull, included);
    }

    boolean contains(Object value) {
        return isNaN(value) ? hasNaN : ranges.contains(new Point(type, value));
    }

    /** How many of the rows with these bounds hold one of its values. */
    Verdict verdict(ColumnBounds bounds) {
        boolean mayHaveNaN = bounds.mayHaveNaN() && type == ScalarType.FLOAT64;
        boolean mayPass = (bounds.mayHaveNull() && hasNull) || (mayHaveNaN && hasNaN);
        boolean mayFail = (bounds.mayHaveNull() && !hasNull) || (mayHaveNaN && !hasNaN);
        if (bounds.mayHaveValue()) {
            Range<Point> span = span(bounds.min(), bounds.max());
            mayPass = mayPass || ranges.intersects(span);
            mayFail = mayFail || !mayPass || !ranges.encloses(span);
        }
        return Verdict.of(mayPass, mayFail);
    }

    private Range<Point> span(@Nullable Object min, @Nullable Object max) {
        if (min == null) {
            return max == null ? Range.all() : Range.atMost(new Point(type, max));
        }
        Point least = new Point(type, min);
        return max == null ? Range.atLeast(least) : Range.closed(least, new Point(type, max));
    }
}
