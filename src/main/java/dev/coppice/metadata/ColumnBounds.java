package dev.coppice.metadata;

import org.jspecify.annotations.Nullable;

/**
 * Bounds one column's values in some rows. Each flag errs towards "may", and a missing bound means no limit.
 *
 * @param min at most every value but NULL and NaN
 * @param max at least every value but NULL and NaN
 * @param exact whether the bounds are values that rows hold, rather than cut short or widened
 * @param mayHaveValue whether some row may hold a value other than NULL and NaN
 */
public record ColumnBounds(
        @Nullable Object min,
        @Nullable Object max,
        boolean exact,
        boolean mayHaveValue,
        boolean mayHaveNull,
        boolean mayHaveNaN) {

    public static final ColumnBounds UNKNOWN = new ColumnBounds(null, null, false, true, true, true);
    public static final ColumnBounds ALL_NULL = new ColumnBounds(null, null, true, false, true, false);

    /** How far from zero a number may be, which is infinitely far if there is no bound. */
    public double magnitude() {
        return mayHaveValue ? Math.max(magnitude(min), magnitude(max)) : 0;
    }

    private static double magnitude(@Nullable Object bound) {
        return bound instanceof Number number ? Math.abs(number.doubleValue()) : Double.POSITIVE_INFINITY;
    }
}
