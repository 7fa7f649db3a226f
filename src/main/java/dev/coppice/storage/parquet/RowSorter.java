package dev.coppice.storage.parquet;

import java.util.Arrays;
import java.util.List;

/**
 * A row sorter orders rows by their keys, NULL first, keeping the order of those that tie. A few bytes of each row's
 * key and the row's place make one long, so the sort itself touches no row; those that tie are sorted again by what
 * comes next.
 */
public final class RowSorter {
    /** As in BigQuery, only the start of a long string decides its place. */
    public static final int MAX_KEY_BYTES = 1024;

    /** The step of a key that tells NULL from the rest. Its values' steps count from zero. */
    private static final int NULLS = -1;

    private static final int BYTES_A_STEP = 5;
    private static final int LENGTH_BITS = 3;
    private static final int RADIX_BITS = 11;

    /** With fewer rows than this for each pass, comparing them is faster than counting. */
    private static final int ROWS_A_PASS = 128;

    private final List<FlatColumn> keys;
    private final int[] order;
    private final long[] digits;
    private final long[] spare;

    private RowSorter(int[] rows, List<FlatColumn> keys) {
        this.keys = keys;
        this.order = rows.clone();
        this.digits = new long[rows.length];
        this.spare = new long[rows.length];
    }

    static int[] sort(int[] rows, List<FlatColumn> keys) {
        if (keys.isEmpty()) {
            return rows;
        }
        RowSorter sorter = new RowSorter(rows, keys);
        sorter.sortByKey(0, rows.length, 0);
        return sorter.order;
    }

    private void sortByKey(int from, int to, int key) {
        if (key < keys.size()) {
            sort(from, to, key, keys.get(key).nulls().isEmpty() ? 0 : NULLS);
        }
    }

    /** Sorts rows that agree in everything before this step of this key. */
    private void sort(int from, int to, int key, int step) {
        int spread = fillDigits(keys.get(key), from, to, step);
        int placeBits = bits(to - from - 1);
        int dropped = Math.max(0, spread + placeBits - (Long.SIZE - 1));
        addPlaces(from, to, dropped, placeBits);
        if (spread > 0) {
            sortDigits(from, to, placeBits, spread - dropped);
            reorder(from, to, placeBits);
        }
        // After the last key's last step, ties stay as they are.
        if (dropped == 0
                && step == 0
                && key + 1 == keys.size()
                && !keys.get(key).hasBytes()) {
            return;
        }
        for (int start = from, end; start < to; start = end) {
            end = endOfTie(start, to, placeBits);
            if (end - start > 1) {
                breakTie(start, end, key, step, dropped > 0);
            }
        }
    }

    /** As distances from the least. Returns how many bits those take. */
    private int fillDigits(FlatColumn cells, int from, int to, int step) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            digits[i] = digit(cells, order[i], step);
            least = Math.min(least, digits[i]);
            greatest = Math.max(greatest, digits[i]);
        }
        for (int i = from; i < to; i++) {
            digits[i] -= least;
        }
        return bits(greatest - least);
    }

    private void addPlaces(int from, int to, int dropped, int placeBits) {
        for (int i = from; i < to; i++) {
            digits[i] = digits[i] >>> dropped << placeBits | i - from;
        }
    }

    private int endOfTie(int start, int to, int placeBits) {
        int end = start + 1;
        while (end < to && (digits[end] ^ digits[start]) >>> placeBits == 0) {
            end++;
        }
        return end;
    }

    private void breakTie(int from, int to, int key, int step, boolean bitsAreLeft) {
        FlatColumn cells = keys.get(key);
        int row = order[from];
        if (bitsAreLeft) {
            sort(from, to, key, step);
        } else if (step == NULLS ? !cells.nulls().get(row) : bytesLeft(cells, row, step) > BYTES_A_STEP) {
            sort(from, to, key, step + 1);
        } else {
            sortByKey(from, to, key + 1);
        }
    }

    private static long digit(FlatColumn cells, int row, int step) {
        if (step == NULLS) {
            return cells.nulls().get(row) ? 0 : 1;
        }
        if (!cells.hasBytes()) {
            return cells.numbers()[row];
        }
        // Zeros fill in for missing bytes, and then the shorter comes first.
        int left = bytesLeft(cells, row, step);
        long next = Long.reverseBytes(
                (long) PackedColumn.LONGS.get(cells.array(row), cells.offset(row) + step * BYTES_A_STEP));
        long own = next & ~(-1L >>> Byte.SIZE * Math.min(left, BYTES_A_STEP));
        return own >>> Long.SIZE - Byte.SIZE * BYTES_A_STEP - LENGTH_BITS | Math.min(left, BYTES_A_STEP + 1);
    }

    private static int bytesLeft(FlatColumn cells, int row, int step) {
        return cells.hasBytes() ? Math.min(cells.length(row), MAX_KEY_BYTES) - step * BYTES_A_STEP : 0;
    }

    private void sortDigits(int from, int to, int placeBits, int keyBits) {
        int passes = (keyBits + RADIX_BITS - 1) / RADIX_BITS;
        if (to - from < ROWS_A_PASS * passes) {
            Arrays.sort(digits, from, to);
            return;
        }
        int width = (keyBits + passes - 1) / passes;
        for (int pass = 0; pass < passes; pass++) {
            countingSort(from, to, placeBits + pass * width, (1 << width) - 1);
        }
    }

    private void countingSort(int from, int to, int shift, int mask) {
        int[] starts = new int[mask + 2];
        for (int i = from; i < to; i++) {
            starts[((int) (digits[i] >>> shift) & mask) + 1]++;
        }
        starts[0] = from;
        for (int bucket = 0; bucket < mask; bucket++) {
            starts[bucket + 1] += starts[bucket];
        }
        for (int i = from; i < to; i++) {
            spare[starts[(int) (digits[i] >>> shift) & mask]++] = digits[i];
        }
        System.arraycopy(spare, from, digits, from, to - from);
    }

    private void reorder(int from, int to, int placeBits) {
        for (int i = from; i < to; i++) {
            spare[i] = order[from + (int) (digits[i] & (1L << placeBits) - 1)];
        }
        for (int i = from; i < to; i++) {
            order[i] = (int) spare[i];
        }
    }

    private static int bits(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }
}
