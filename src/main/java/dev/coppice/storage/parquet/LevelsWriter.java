package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;

/** The repetition or the definition levels of a page. */
final class LevelsWriter {
    private final int highest;
    private long[] levels = new long[64];
    private int size;

    LevelsWriter(int highest) {
        this.highest = highest;
    }

    void add(int level) {
        if (size == levels.length) {
            levels = Arrays.copyOf(levels, 2 * size);
        }
        levels[size++] = level;
    }

    /** So many of one level, but for some that are zero. */
    void add(int count, int level, BitSet zeros) {
        levels = Longs.ensureCapacity(levels, size + count, 0);
        Arrays.fill(levels, size, size + count, level);
        for (int zero = zeros.nextSetBit(0); zero >= 0; zero = zeros.nextSetBit(zero + 1)) {
            levels[size + zero] = 0;
        }
        size += count;
    }

    int size() {
        return size;
    }

    /** Parquet leaves it out where the counts of values and of nulls say as much. */
    List<Long> histogram(int needlessUpTo) {
        if (highest <= needlessUpTo) {
            return List.of();
        }
        long[] counts = new long[highest + 1];
        for (int i = 0; i < size; i++) {
            counts[(int) levels[i]]++;
        }
        return Longs.asList(counts);
    }

    /** And starts on the next page. */
    void moveTo(PageBytes page) {
        if (highest > 0) {
            page.putLevels(levels, size, BytesUtils.getWidthFromMaxInt(highest));
        }
        size = 0;
    }
}
