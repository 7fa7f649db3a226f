package dev.coppice.sql.function;

import dev.coppice.model.CoppiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the functions that generate arrays share. */
public final class Series {
    /** BigQuery stops at about a million. Ten times that is still cheap here, and handy for making test data. */
    public static final int MOST_ELEMENTS = 10_000_000;

    public static final String TOO_LONG = "Cannot generate arrays with more than " + MOST_ELEMENTS + " elements.";
    public static final String ZERO_STEP = "Sequence step cannot be 0.";

    private Series() {}

    /** From the start to the end inclusive, upwards or downwards as the step's sign says. */
    public static <V extends Comparable<? super V>> List<V> of(V start, V end, int stepSign, UnaryOperator<V> next) {
        if (stepSign == 0) {
            throw CoppiceException.invalidQuery(ZERO_STEP);
        }
        List<V> values = new ArrayList<>();
        for (V value = start; Integer.signum(value.compareTo(end)) != stepSign; value = next.apply(value)) {
            if (values.size() == MOST_ELEMENTS) {
                throw CoppiceException.invalidQuery(TOO_LONG);
            }
            values.add(value);
        }
        return values;
    }
}
