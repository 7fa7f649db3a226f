package dev.coppice.pruning.filter;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers a column's values by where they lie among the ends of some ranges, so that those can be tested as integers. */
final class Ranks {
    static final int NULL = -2;
    static final int NAN = -1;

    private final Comparator<Object> order;
    private final Object[] ends;

    Ranks(List<Domain> domains) {
        ScalarType type = domains.get(0).type();
        order = (left, right) -> Values.compare(type, left, right);
        Set<Object> distinct = new TreeSet<>(order);
        for (Domain domain : domains) {
            for (Range<Point> range : domain.ranges().asRanges()) {
                if (range.hasLowerBound()) {
                    distinct.add(range.lowerEndpoint().value());
                }
                if (range.hasUpperBound()) {
                    distinct.add(range.upperEndpoint().value());
                }
            }
        }
        ends = distinct.toArray();
    }

    /** Odd for an end, and even for a value between two. */
    int of(@Nullable Object value) {
        if (value == null || Domain.isNaN(value)) {
            return value == null ? NULL : NAN;
        }
        int place = Arrays.binarySearch(ends, value, order);
        return place >= 0 ? 2 * place + 1 : 2 * (-place - 1);
    }

    /** For each range of one of the domains, its first rank and then the one after its last. */
    int[] spans(Domain domain) {
        return domain.ranges().asRanges().stream()
                .flatMapToInt(range -> IntStream.of(start(range), end(range)))
                .toArray();
    }

    /** It is if an odd number of the spans' starts and ends are at or below it. */
    static boolean isWithin(int[] spans, int rank) {
        int low = 0;
        int high = spans.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (spans[middle] <= rank) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low % 2 == 1;
    }

    /** The rank after the highest. */
    int count() {
        return 2 * ends.length + 1;
    }

    private int start(Range<Point> range) {
        return range.hasLowerBound()
                ? of(range.lowerEndpoint().value()) + (range.lowerBoundType() == BoundType.OPEN ? 1 : 0)
                : 0;
    }

    private int end(Range<Point> range) {
        return range.hasUpperBound()
                ? of(range.upperEndpoint().value()) + (range.upperBoundType() == BoundType.CLOSED ? 1 : 0)
                : count();
    }
}
