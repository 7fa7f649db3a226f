package dev.coppice.format.detect;

import com.google.common.math.LongMath;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import tools.jackson.core.io.NumberInput;

/**
 * The commonest values, read straight from their characters: ASCII text, short numbers with no mark but a minus and
 * a point, and {@link PlainTimes}. Each gives what its {@code ValueFormat} would.
 */
public final class PlainValues {
    /** Digits below this are exact as a FLOAT64, as is their power of ten, so the quotient is rounded rightly. */
    private static final long SHORT_FLOAT_DIGITS = 1_000_000_000_000_000L;

    private static final int MOST_DIGITS = 18;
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
        if (!whole && form.style() != Style.PLAIN) {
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
        if (to - start - (point < to ? 1 : 0) > MOST_DIGITS) {
            return false;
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
            double power = (double) LongMath.pow(10, places);
            double size = digits / power;
            if (digits >= SHORT_FLOAT_DIGITS) {
                size = NumberInput.parseDouble(text, start, to - start, true);
                if (places <= NUMERIC_PLACES || !roundsTo(size, power, digits)) {
                    return false;
                }
            }
            column.setDouble(row, negative ? -size : size);
        } else if (places <= NUMERIC_PLACES) {
            long unit = LongMath.pow(10, NUMERIC_PLACES - places);
            column.setNumeric(row, Math.multiplyHigh(signed, unit), signed * unit);
        } else {
            return false;
        }
        return true;
    }

    /** Whether printing the float to so many places surely gives these digits, so that it loses nothing of them. */
    private static boolean roundsTo(double size, double power, long digits) {
        double nearest = (double) digits;
        return Math.abs(Math.fma(size, power, -nearest) - (double) (digits - (long) nearest)) < 0.499
                && digits % 10 != 0;
    }
}
