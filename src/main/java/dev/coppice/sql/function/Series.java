package dev.coppice.sql.function;

import dev.coppice.common.CoppiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The functions that generate arrays share these rules. */
public final class Series {
    public static final String ZERO_STEP = "Sequence step cannot be 0.";

    private static final int MOST_ELEMENTS = (1 << 20) - 1;

    private Series() {}

    public static String tooLong(int mostElements) {
        return "Cannot generate arrays with more than " + mostElements + " elements.";
    }

    /** From the start to the end inclusive, upwards or downwards as the step's sign says. */
    public static <V extends Comparable<? super V>> List<V> of(V start, V end, int stepSign, UnaryOperator<V> next) {
        if (stepSign == 0) {
            throw CoppiceException.invalidQuery(ZERO_STEP);
        }
        List<V> values = new ArrayList<>();
        for (V value = start; Integer.signum(value.compareTo(end)) != stepSign; value = next.apply(value)) {
            if (values.size() == MOST_ELEMENTS) {
                throw CoppiceException.invalidQuery(tooLong(MOST_ELEMENTS));
            }
            values.add(value);
        }
        return values;
    }
}
