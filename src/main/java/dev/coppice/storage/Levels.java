package dev.coppice.storage;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;

/** The repetition or the definition levels of a page. */
final class Levels {
    private final int highest;
    private long[] levels = new long[64];
    private int size;

    Levels(int highest) {
        this.highest = highest;
    }

    void add(int level) {
        if (size == levels.length) {
            levels = Arrays.copyOf(levels, 2 * size);
        }
        levels[size++] = level;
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
            boolean allSame = Arrays.equals(levels, 0, size - 1, levels, 1, size);
            page.putLevels(levels, size, BytesUtils.getWidthFromMaxInt(highest), allSame);
        }
        size = 0;
    }
}
