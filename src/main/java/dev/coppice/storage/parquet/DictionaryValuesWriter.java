package dev.coppice.storage.parquet;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of a column. All its pages have their bytes in the same arrays, where they stay. */
final class DictionaryValuesWriter {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
    private static final int FIRST_CAPACITY = 64;
    private static final int SLOTS_AN_ENTRY = 4;

    private final PrimitiveTypeName type;
    private final boolean hasBytes;
    private final byte[][] arrays;
    private final long mostBytes;

    /** An open hash table of each entry's number plus one. */
    private int[] slots = {};

    private long[] keys = {};
    private long[] numbers = {};
    private long[] places = {};
    private int size;
    private long bytes;
    private int sizeInUse;
    private int[] lastPage = {};

    private DictionaryValuesWriter(PageValues first, long mostBytes) {
        this.type = first.type();
        this.hasBytes = PageValues.isBytes(type);
        this.arrays = first.cells().arrays();
        this.mostBytes = mostBytes;
        grow();
    }

    /**
     * Null unless the dictionary and the first page come to less than the bytes that it is worth. That page's values are
     * numbered in their own order, so that files which hold the same few values have the same dictionary, and a
     * {@code Slice} can join them.
     */
    static @Nullable DictionaryValuesWriter start(PageValues first, long worthBytes, int mostBytes) {
        DictionaryValuesWriter trial = new DictionaryValuesWriter(first, Math.min(worthBytes, mostBytes));
        PageBytes indexes = new PageBytes();
        if (!trial.put(first.cells(), indexes) || trial.bytes + indexes.size() >= worthBytes) {
            return null;
        }
        FlatColumn entries = trial.entries();
        int[] order = RowSorter.sort(RowSelection.firstRows(entries.size()), List.of(entries));
        DictionaryValuesWriter sorted = new DictionaryValuesWriter(first, mostBytes);
        sorted.number(entries.select(order, 0, order.length));
        return sorted;
    }

    /** Adds the numbers of a page's values to it. False once it is full, after which it serves only the earlier pages. */
    boolean put(FlatColumn values, PageBytes page) {
        int[] indexes = number(values);
        if (indexes == null) {
            return false;
        }
        lastPage = indexes;
        sizeInUse = size;
        int width = Math.max(1, BytesUtils.getWidthFromMaxInt(Math.max(0, size - 1)));
        page.reserve(1).put((byte) width);
        page.putRuns(indexes, width);
        return true;
    }

    private int @Nullable [] number(FlatColumn values) {
        long[] valueKeys = hasBytes ? keysOf(values) : values.numbers();
        int[] indexes = new int[valueKeys.length];
        for (int value = 0; value < indexes.length; value++) {
            long key = valueKeys[value];
            int slot = firstSlot(key);
            int entry = slots[slot] - 1;
            while (entry >= 0 && (keys[entry] != key || (hasBytes && key < 0 && !isSame(entry, values, value)))) {
                slot = slot + 1 & slots.length - 1;
                entry = slots[slot] - 1;
            }
            if (entry < 0) {
                entry = add(slot, key, values, value);
                if (bytes > mostBytes) {
                    return null;
                }
            }
            indexes[value] = entry;
        }
        return indexes;
    }

    /** Up to seven bytes are their own key, with their length. That of more is a hash, and negative. */
    private static long[] keysOf(FlatColumn values) {
        long[] keys = new long[values.size()];
        for (int value = 0; value < keys.length; value++) {
            byte[] array = values.array(value);
            int offset = values.offset(value);
            int length = values.length(value);
            long key = PackedColumn.word(array, offset, length) ^ (long) length << Long.SIZE - Byte.SIZE;
            for (int at = Long.BYTES; at < length; at += Long.BYTES) {
                key = Long.rotateLeft(key * GOLDEN_RATIO, 29) ^ PackedColumn.word(array, offset + at, length - at);
            }
            keys[value] = length < Long.BYTES ? key : key ^ key >>> Integer.SIZE | Long.MIN_VALUE;
        }
        return keys;
    }

    private boolean isSame(int entry, FlatColumn values, int value) {
        int start = (int) places[entry];
        int offset = values.offset(value);
        return Arrays.equals(
                arrays[(int) (places[entry] >>> Integer.SIZE)],
                start,
                start + (int) numbers[entry],
                values.array(value),
                offset,
                offset + values.length(value));
    }

    private int firstSlot(long key) {
        return (int) ((key ^ key >>> Integer.SIZE) * GOLDEN_RATIO >>> Long.numberOfLeadingZeros(slots.length - 1));
    }

    private int add(int slot, long key, FlatColumn values, int value) {
        keys[size] = key;
        numbers[size] = values.numbers()[value];
        places[size] = hasBytes ? values.places()[value] : 0;
        bytes += PageValues.plainWidth(type) + (hasBytes ? numbers[size] : 0);
        slots[slot] = ++size;
        if (size == keys.length) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        int capacity = Math.max(FIRST_CAPACITY, 4 * size);
        keys = Arrays.copyOf(keys, capacity);
        numbers = Arrays.copyOf(numbers, capacity);
        places = Arrays.copyOf(places, capacity);
        slots = new int[SLOTS_AN_ENTRY * capacity];
        for (int entry = 0; entry < size; entry++) {
            int slot = firstSlot(keys[entry]);
            while (slots[slot] != 0) {
                slot = slot + 1 & slots.length - 1;
            }
            slots[slot] = entry + 1;
        }
    }

    private FlatColumn entries() {
        return new FlatColumn(
                Arrays.copyOf(numbers, sizeInUse), new BitSet(), arrays, Arrays.copyOf(places, sizeInUse));
    }

    /** Each once, for their bounds. */
    PageValues valuesOfLastPage() {
        boolean[] used = new boolean[size];
        for (int entry : lastPage) {
            used[entry] = true;
        }
        int[] entries = new int[size];
        int count = 0;
        for (int entry = 0; entry < size; entry++) {
            entries[count] = entry;
            count += used[entry] ? 1 : 0;
        }
        return new PageValues(type, new FlatColumn(numbers, new BitSet(), arrays, places).select(entries, 0, count));
    }

    DictionaryPage toPage() {
        PageBytes page = new PageBytes();
        new PageValues(type, entries()).putPlain(page);
        return new DictionaryPage(page.input(), sizeInUse, Encoding.PLAIN);
    }
}
