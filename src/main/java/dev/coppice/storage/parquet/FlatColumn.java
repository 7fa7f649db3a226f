package dev.coppice.storage.parquet;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * A flat column is one column of rows on their way into a file. Whatever its type, a cell is NULL, a number or a run of
 * bytes.
 *
 * @param numbers each cell's number, or how many bytes it has; that of a NULL means nothing
 * @param arrays what holds the bytes; none in a column of numbers
 * @param places for each cell of bytes, its array above and its offset below
 */
public record FlatColumn(long[] numbers, BitSet nulls, byte[][] arrays, long[] places) {
    private static final byte[][] NO_ARRAYS = {};
    private static final long[] NO_PLACES = {};
    private static final int TWO_WORDS = 2 * Long.BYTES;

    public static FlatColumn ofNumbers(long[] numbers, BitSet nulls) {
        return new FlatColumn(numbers, nulls, NO_ARRAYS, NO_PLACES);
    }

    /** @param offsets where each cell starts, and then where the last ends */
    static FlatColumn ofBytes(byte[] bytes, int[] offsets, BitSet nulls) {
        long[] lengths = new long[offsets.length - 1];
        long[] places = new long[lengths.length];
        for (int row = 0; row < lengths.length; row++) {
            lengths[row] = offsets[row + 1] - offsets[row];
            places[row] = offsets[row];
        }
        return new FlatColumn(lengths, nulls, new byte[][] {bytes}, places);
    }

    /** One after another. Each has one array at most. */
    static FlatColumn concat(List<FlatColumn> parts) {
        int size = parts.stream().mapToInt(FlatColumn::size).sum();
        FlatColumn all = parts.get(0).hasBytes()
                ? new FlatColumn(new long[size], new BitSet(), new byte[parts.size()][], new long[size])
                : ofNumbers(new long[size], new BitSet());
        for (int part = 0, from = 0;
                part < parts.size();
                from += parts.get(part++).size()) {
            all.put(parts.get(part), part, from);
        }
        return all;
    }

    private void put(FlatColumn cells, int part, int from) {
        System.arraycopy(cells.numbers, 0, numbers, from, cells.size());
        for (int row = cells.nulls.nextSetBit(0); row >= 0; row = cells.nulls.nextSetBit(row + 1)) {
            nulls.set(from + row);
        }
        if (hasBytes()) {
            arrays[part] = cells.arrays[0];
            for (int row = 0; row < cells.size(); row++) {
                places[from + row] = (long) part << Integer.SIZE | cells.places[row];
            }
        }
    }

    public long memoryBytes() {
        return (long) Long.BYTES * (numbers.length + places.length)
                + Stream.of(arrays).mapToLong(array -> array.length).sum();
    }

    public int size() {
        return numbers.length;
    }

    boolean hasBytes() {
        return arrays.length > 0;
    }

    byte[] array(int row) {
        return arrays[(int) (places[row] >>> Integer.SIZE)];
    }

    int offset(int row) {
        return (int) places[row];
    }

    int length(int row) {
        return (int) numbers[row];
    }

    /** Of a NUMERIC, or the nearest that 64 bits hold. */
    long billionths(int row) {
        byte[] bytes = array(row);
        long high = Long.reverseBytes((long) PackedColumn.LONGS.get(bytes, offset(row)));
        long low = Long.reverseBytes((long) PackedColumn.LONGS.get(bytes, offset(row) + Long.BYTES));
        return high == low >> 63 ? low : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    FlatColumn range(int from, int to) {
        return new FlatColumn(
                Arrays.copyOfRange(numbers, from, to),
                nulls.get(from, to),
                arrays,
                hasBytes() ? Arrays.copyOfRange(places, from, to) : NO_PLACES);
    }

    /** The cells that part of a list of rows names. Their bytes stay where they are. */
    public FlatColumn select(int[] rows, int from, int to) {
        BitSet selectedNulls = new BitSet();
        if (!nulls.isEmpty()) {
            long[] words = new long[(to - from + Long.SIZE - 1) / Long.SIZE];
            for (int i = 0; i < to - from; i++) {
                words[i / Long.SIZE] |= (nulls.get(rows[from + i]) ? 1L : 0L) << i;
            }
            selectedNulls = BitSet.valueOf(words);
        }
        return new FlatColumn(
                select(numbers, rows, from, to),
                selectedNulls,
                arrays,
                hasBytes() ? select(places, rows, from, to) : NO_PLACES);
    }

    private static long[] select(long[] values, int[] rows, int from, int to) {
        long[] selected = new long[to - from];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = values[rows[from + i]];
        }
        return selected;
    }

    boolean isAllNull() {
        return nulls.nextClearBit(0) >= size();
    }

    FlatColumn withoutNulls() {
        if (nulls.isEmpty()) {
            return this;
        }
        long[] words = Arrays.copyOf(nulls.toLongArray(), size() / Long.SIZE + 1);
        words[words.length - 1] |= -1L << size();
        int[] rows = new int[size() - nulls.cardinality()];
        int count = 0;
        for (int word = 0; word < words.length; word++) {
            for (long present = ~words[word]; present != 0; present &= present - 1) {
                rows[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(present);
            }
        }
        return new FlatColumn(numbers, new BitSet(), arrays, places).select(rows, 0, count);
    }

    /** All the cells' bytes, as the last thing in the target so far. Those that lie end to end go in one copy. */
    void copyBytes(byte[] target, int start) {
        int at = start;
        for (int first = 0, end; first < places.length; first = end) {
            int length = length(first);
            for (end = first + 1; end < places.length && places[end] == places[first] + length; end++) {
                length += length(end);
            }
            copy(array(first), offset(first), target, at, length);
            at += length;
        }
    }

    /** A short run goes as two words, which saves a call, but spoils the target's bytes after it. */
    private static void copy(byte[] source, int from, byte[] target, int at, int length) {
        if (length <= TWO_WORDS && from + TWO_WORDS <= source.length && at + TWO_WORDS <= target.length) {
            PackedColumn.LONGS.set(target, at, (long) PackedColumn.LONGS.get(source, from));
            PackedColumn.LONGS.set(target, at + Long.BYTES, (long) PackedColumn.LONGS.get(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, at, length);
        }
    }

    /** With no cell longer than this. */
    public FlatColumn cut(int length) {
        if (!hasBytes()) {
            return this;
        }
        long[] lengths = new long[size()];
        for (int row = 0; row < lengths.length; row++) {
            lengths[row] = Math.min(numbers[row], length);
        }
        return new FlatColumn(lengths, nulls, arrays, places);
    }

    long sum() {
        long sum = 0;
        for (long number : numbers) {
            sum += number;
        }
        return sum;
    }
}
