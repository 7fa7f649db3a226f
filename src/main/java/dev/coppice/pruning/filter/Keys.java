package dev.coppice.pruning.filter;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.time.LocalDateTime;
import java.util.function.Predicate;

/** The values of INT64, DATE, DATETIME or TIMESTAMP, numbered in their order from {@code first} to {@code last}. */
record Keys(ScalarType type, long first, long last) {
    private static final long FIRST_MICROSECOND = Micros.of(LocalDateTime.of(1, 1, 1, 0, 0));
    private static final long LAST_MICROSECOND = Micros.of(LocalDateTime.of(10_000, 1, 1, 0, 0)) - 1;

    static Keys of(ScalarType type) {
        if (type == ScalarType.INT64) {
            return new Keys(type, Long.MIN_VALUE, Long.MAX_VALUE);
        }
        long unit = type == ScalarType.DATE ? Micros.PER_DAY : 1;
        return new Keys(type, FIRST_MICROSECOND / unit, LAST_MICROSECOND / unit);
    }

    Point point(long key) {
        return new Point(type, type.fromLong(key));
    }

    Range<Point> all() {
        return Range.closed(point(first), point(last));
    }

    /** The values that pass a test which, once it has passed one value, passes all greater ones. */
    ImmutableRangeSet<Point> from(Predicate<Object> test) {
        if (test.test(point(first).value())) {
            return ImmutableRangeSet.of(Range.all());
        }
        if (!test.test(point(last).value())) {
            return ImmutableRangeSet.of();
        }
        long failing = first;
        long passing = last;
        while (failing + 1 < passing) {
            long middle = LongMath.mean(failing, passing);
            if (test.test(point(middle).value())) {
                passing = middle;
            } else {
                failing = middle;
            }
        }
        return ImmutableRangeSet.of(Range.atLeast(point(passing)));
    }
}
