package dev.coppice.format.csv;

import com.google.common.math.LongMath;
import dev.coppice.format.detect.Style;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;

/**
 * The commonest fields, read straight from their characters: ASCII text, and short numbers with no mark but a minus and
 * a point. Each gives what its {@code ValueFormat} would.
 */
final class PlainValues {
    /** So many digits are exact as a FLOAT64, as is a power of ten that has as many, so their quotient is rounded rightly. */
    private static final int MOST_CHARACTERS = 15;

    private PlainValues() {}

    /** Whether the field, which is not empty, was such a one. */
    static boolean read(ValueFormat form, char[] text, int from, int to, VectorBuilder column, int row) {
        ScalarType type = form.type();
        if (type == ScalarType.STRING) {
            return column.setAscii(row, text, from, to);
        }
        boolean floating = type == ScalarType.FLOAT64 && form.style() == Style.PLAIN;
        if (!(floating || type == ScalarType.INT64) || to - from > MOST_CHARACTERS) {
            return false;
        }
        boolean negative = text[from] == '-';
        int start = negative ? from + 1 : from;
        int point = to;
        long digits = 0;
        for (int at = start; at < to; at++) {
            if (text[at] >= '0' && text[at] <= '9') {
                digits = 10 * digits + text[at] - '0';
            } else if (floating && text[at] == '.' && point == to) {
                point = at;
            } else {
                return false;
            }
        }
        // A zero before a digit may be a code's.
        if (point == start || (text[start] == '0' && point > start + 1)) {
            return false;
        }
        if (floating) {
            double size = point == to ? digits : digits / (double) LongMath.pow(10, to - point - 1);
            column.setDouble(row, negative ? -size : size);
        } else {
            column.setLong(row, negative ? -digits : digits);
        }
        return true;
    }
}
