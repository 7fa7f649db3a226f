package dev.coppice.format.csv;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of a CSV file. A splitter fills it again and again, so that a row of plain values makes no objects. */
final class CsvRecord {
    private char[] text = new char[256];

    /** Where each field starts in the text, and then where the last ends. */
    private int[] bounds = new int[17];

    private final BitSet quoted = new BitSet();
    private int size;
    private long line;

    void start(long firstLine) {
        line = firstLine;
        size = 0;
        quoted.clear();
    }

    void add(char[] source, int from, int length, boolean inQuotes) {
        int at = bounds[size];
        if (size + 1 == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        if (at + length > text.length) {
            text = Arrays.copyOf(text, at + at / 2 + length);
        }
        System.arraycopy(source, from, text, at, length);
        if (inQuotes) {
            quoted.set(size);
        }
        bounds[++size] = at + length;
    }

    long line() {
        return line;
    }

    int size() {
        return size;
    }

    int quotedFields() {
        return quoted.cardinality();
    }

    boolean isQuoted(int place) {
        return quoted.get(place);
    }

    int characters() {
        return bounds[size];
    }

    char[] text() {
        return text;
    }

    /** Where a field starts in the text, which is where the one before it ends. */
    int startOf(int place) {
        return bounds[place];
    }

    /** Null if there is nothing in it, not even quotes. */
    @Nullable
    String field(int place) {
        int length = bounds[place + 1] - bounds[place];
        return length == 0 && !quoted.get(place) ? null : new String(text, bounds[place], length);
    }

    /** The field without spaces around it; empty if there is none. */
    String bare(int place) {
        String field = place < size ? field(place) : null;
        return field == null ? "" : field.strip();
    }

    private boolean isFilled(int place) {
        for (int at = bounds[place]; at < bounds[place + 1]; at++) {
            if (!Character.isWhitespace(text[at])) {
                return true;
            }
        }
        return false;
    }

    /** The number of fields up to the last one that holds something. */
    int extent() {
        int extent = size;
        while (extent > 0 && !isFilled(extent - 1)) {
            extent--;
        }
        return extent;
    }

    /** The places of the fields that hold something. */
    IntStream filled() {
        return IntStream.range(0, size).filter(this::isFilled);
    }
}
