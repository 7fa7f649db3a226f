package dev.coppice.pruning.filter;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.function.UnaryOperator;

/** Undoes a function that gives NULL for NULL. To say which arguments give a result above a value says all. */
@FunctionalInterface
interface Inverse {

    /** The arguments for which the result is greater than the value, or equal to it too. */
    RangeSet<Point> above(Point result, boolean orEqual);

    /** For a function of a discrete type whose result never falls as its argument rises. */
    static Inverse ofRising(ScalarType argument, UnaryOperator<Object> function) {
        return (result, orEqual) -> Keys.of(argument).from(value -> isAbove(function.apply(value), result, orEqual));
    }

    static Inverse ofFalling(ScalarType argument, UnaryOperator<Object> function) {
        return (result, orEqual) -> Keys.of(argument)
                .from(value -> !isAbove(function.apply(value), result, orEqual))
                .complement();
    }

    static boolean isAbove(Object value, Point bound, boolean orEqual) {
        int order = Values.compare(bound.type(), value, bound.value());
        return order > 0 || (orEqual && order == 0);
    }

    /** For a function that first does this one, and then another, which is undone by {@code outer}. */
    default Inverse inside(Inverse outer) {
        return (result, orEqual) -> argumentsOf(outer.above(result, orEqual));
    }

    /** The arguments that give one of these results. */
    default RangeSet<Point> argumentsOf(RangeSet<Point> results) {
        RangeSet<Point> arguments = TreeRangeSet.create();
        for (Range<Point> range : results.asRanges()) {
            RangeSet<Point> found = TreeRangeSet.create(
                    range.hasLowerBound()
                            ? above(range.lowerEndpoint(), range.lowerBoundType() == BoundType.CLOSED)
                            : ImmutableRangeSet.of(Range.<Point>all()));
            if (range.hasUpperBound()) {
                found.removeAll(above(range.upperEndpoint(), range.upperBoundType() == BoundType.OPEN));
            }
            arguments.addAll(found);
        }
        return arguments;
    }
}
