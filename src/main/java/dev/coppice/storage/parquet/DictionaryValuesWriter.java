package dev.coppice.storage.parquet;

import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The distinct values of a column, in Parquet's plain encoding. */
final class DictionaryValuesWriter {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final PrimitiveTypeName type;
    private final int mostBytes;
    private final PageValues entries;

    /** An open hash table, at most half full, of each entry's number plus one. */
    private final int[] slots;

    /** For each slot, the latest of the pages that had its value. */
    private final int[] lastPages;

    private int pages;
    private int entriesInUse;
    private int bytesInUse;

    DictionaryValuesWriter(PrimitiveTypeName type, int mostBytes) {
        this.type = type;
        this.mostBytes = mostBytes;
        this.entries = new PageValues(type);
        this.slots = new int[Integer.highestOneBit(mostBytes)];
        this.lastPages = new int[slots.length];
    }

    /**
     * Null once it is full, after which it serves only the earlier pages. The first page's values are numbered in their own
     * order, so that files which hold the same few values have the same dictionary, and a {@code Slice} can join them.
     */
    PageValues.@Nullable Encoded encode(PageValues page) {
        if (pages == 0) {
            PageValues.Encoded trial = new DictionaryValuesWriter(type, mostBytes).number(page);
            if (trial == null) {
                return null;
            }
            number(trial.values().sorted());
        }
        return number(page);
    }

    private PageValues.@Nullable Encoded number(PageValues page) {
        PageValues distinct = new PageValues(type);
        pages++;
        long[] indexes = new long[page.size()];
        for (int value = 0; value < indexes.length; value++) {
            int slot = slotOf(page, value);
            if (slots[slot] == 0) {
                entries.add(page, value);
                slots[slot] = entries.size();
                if (entries.plainBytes() > mostBytes) {
                    return null;
                }
            }
            if (lastPages[slot] != pages) {
                lastPages[slot] = pages;
                distinct.add(page, value);
            }
            indexes[value] = slots[slot] - 1;
        }
        entriesInUse = entries.size();
        bytesInUse = entries.plainBytes();
        int width = Math.max(1, BytesUtils.getWidthFromMaxInt(Math.max(0, entriesInUse - 1)));
        PageBytes out = new PageBytes();
        out.reserve(1).put((byte) width);
        out.putRuns(indexes, indexes.length, width);
        return new PageValues.Encoded(out.input(), Encoding.RLE_DICTIONARY, distinct);
    }

    private int slotOf(PageValues page, int value) {
        int mask = slots.length - 1;
        int slot = (int) (page.hash(value) * GOLDEN_RATIO >>> Long.numberOfLeadingZeros(mask));
        while (slots[slot] != 0 && !page.isSame(value, entries, slots[slot] - 1)) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    int bytes() {
        return bytesInUse;
    }

    DictionaryPage toPage() {
        return new DictionaryPage(
                BytesInput.from(entries.plain().array(), 0, bytesInUse), entriesInUse, Encoding.PLAIN);
    }
}
