package dev.coppice.common;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts work into tasks. */
public final class Portions {
    private Portions() {}

    /** Runs of neighbours, each of which ends with the item that takes it to the size. */
    public static <T> List<List<T>> of(List<T> items, ToLongFunction<T> sizeOf, long size) {
        List<List<T>> portions = new ArrayList<>();
        int start = 0;
        long filled = 0;
        for (int end = 1; end <= items.size(); end++) {
            filled += sizeOf.applyAsLong(items.get(end - 1));
            if (filled >= size || end == items.size()) {
                portions.add(List.copyOf(items.subList(start, end)));
                start = end;
                filled = 0;
            }
        }
        return portions;
    }
}
