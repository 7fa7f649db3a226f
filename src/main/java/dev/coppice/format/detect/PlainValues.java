package dev.coppice.format.detect;

import com.google.common.math.LongMath;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;

/**
 * The commonest values, read straight from their characters: ASCII text, short numbers with no mark but a minus and
 * a point, and {@link PlainTimes}. Each gives what its {@code ValueFormat} would.
 */
public final class PlainValues {
    /** So many digits are exact as a FLOAT64, as is a power of ten that has as many, so their quotient is rounded rightly. */
    private static final int MOST_FLOAT_CHARACTERS = 15;

    private static final int MOST_LONG_CHARACTERS = 18;
    private static final int NUMERIC_PLACES = Decimals.scale(ScalarType.NUMERIC);

    private PlainValues() {}

    /** Whether the text was such a one. If not, the row must be set again. */
    public static boolean read(ValueFormat form, char[] text, int from, int to, VectorBuilder column, int row) {
        ScalarType type = form.type();
        if (type == ScalarType.STRING) {
            return column.setAscii(row, text, from, to);
        }
        if (type == ScalarType.INT64 || type == ScalarType.FLOAT64 || type == ScalarType.NUMERIC) {
            return from < to && readNumber(form, text, from, to, column, row);
        }
        long time = PlainTimes.read(form, text, from, to);
        if (time != PlainTimes.OTHER) {
            column.setLong(row, time);
        }
        return time != PlainTimes.OTHER;
    }

    private static boolean readNumber(ValueFormat form, char[] text, int from, int to, VectorBuilder column, int row) {
        ScalarType type = form.type();
        boolean whole = type == ScalarType.INT64;
        if ((!whole && form.style() != Style.PLAIN)
                || to - from > (type == ScalarType.FLOAT64 ? MOST_FLOAT_CHARACTERS : MOST_LONG_CHARACTERS)) {
            return false;
        }
        boolean negative = text[from] == '-';
        int start = negative ? from + 1 : from;
        int point = to;
        long digits = 0;
        for (int at = start; at < to; at++) {
            if (text[at] >= '0' && text[at] <= '9') {
                digits = 10 * digits + text[at] - '0';
            } else if (!whole && text[at] == '.' && point == to) {
                point = at;
            } else {
                return false;
            }
        }
        // A zero before a digit may be a code's.
        if (point == start || (text[start] == '0' && point > start + 1)) {
            return false;
        }
        int places = Math.max(0, to - point - 1);
        long signed = negative ? -digits : digits;
        if (whole) {
            column.setLong(row, signed);
        } else if (type == ScalarType.FLOAT64) {
            double size = digits / (double) LongMath.pow(10, places);
            column.setDouble(row, negative ? -size : size);
        } else if (places <= NUMERIC_PLACES) {
            long unit = LongMath.pow(10, NUMERIC_PLACES - places);
            column.setNumeric(row, Math.multiplyHigh(signed, unit), signed * unit);
        } else {
            return false;
        }
        return true;
    }
}
