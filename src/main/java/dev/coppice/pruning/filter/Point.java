package dev.coppice.pruning.filter;

import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;

/** A point is a value other than NULL and NaN, in SQL's order. */
public record Point(ScalarType type, Object value) implements Comparable<Point> {

    @Override
    public int compareTo(Point other) {
        return Values.compare(type, value, other.value);
    }
}
