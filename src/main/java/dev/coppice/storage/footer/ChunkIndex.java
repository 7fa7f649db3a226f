package dev.coppice.storage.footer;

import dev.coppice.metadata.ColumnBounds;
import dev.coppice.storage.parquet.FileEncoder;
import dev.coppice.type.ScalarType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Indexes one leaf's pages in a file, one for each block. Its indexes stay in Parquet's compact form until a query asks,
 * since few columns are ever filtered on. Threads that race to decode them get equal results.
 */
public final class ChunkIndex {
    /** Stands for a count that the footer does not give. */
    static final int UNKNOWN = -1;

    /** Each array has a running total before every page and after the last. */
    private record Pages(int[] offsets, long[] logicalBytes, long @Nullable [] nulls) {}

    private record Ranges(List<ColumnBounds> blocks, ColumnBounds whole) {}

    private final Footer footer;
    private final FileSchema.Leaf leaf;
    private final int start;
    private final int length;
    private final int offsetIndexAt;
    private final int columnIndexAt;
    private @Nullable Pages pages;
    private @Nullable Ranges ranges;

    ChunkIndex(Footer footer, FileSchema.Leaf leaf, ColumnChunk chunk) {
        var data = chunk.meta_data;
        this.footer = footer;
        this.leaf = leaf;
        this.start = (int) (data.isSetDictionary_page_offset() ? data.dictionary_page_offset : data.data_page_offset);
        this.length = (int) data.total_compressed_size;
        this.offsetIndexAt = (int) chunk.offset_index_offset;
        this.columnIndexAt = chunk.isSetColumn_index_offset() ? (int) chunk.column_index_offset : UNKNOWN;
    }

    /** Where its dictionary starts, which runs up to the first page. */
    public int start() {
        return start;
    }

    int length() {
        return length;
    }

    public int dictionaryLength() {
        return offset(0) - start;
    }

    /** Where a block's page starts, or for one past the last block, where that ends. */
    public int offset(int block) {
        return pages().offsets[block];
    }

    long logicalBytes(int fromBlock, int toBlock) {
        long[] totals = pages().logicalBytes;
        return totals[toBlock] - totals[fromBlock];
    }

    OptionalLong nullCount(int fromBlock, int toBlock) {
        long[] totals = pages().nulls;
        return totals == null ? OptionalLong.empty() : OptionalLong.of(totals[toBlock] - totals[fromBlock]);
    }

    ColumnBounds bounds(int block) {
        return ranges().blocks.get(block);
    }

    ColumnBounds bounds() {
        return ranges().whole;
    }

    private Pages pages() {
        Pages known = pages;
        if (known == null) {
            known = readPages();
            pages = known;
        }
        return known;
    }

    private Pages readPages() {
        OffsetIndex offsetIndex = offsetIndex();
        ColumnIndex index = columnIndex();
        int count = offsetIndex.page_locations.size();
        int[] offsets = new int[count + 1];
        long[] logicalBytes = new long[count + 1];
        long[] nulls = new long[count + 1];
        for (int page = 0; page < count; page++) {
            PageLocation location = offsetIndex.page_locations.get(page);
            offsets[page] = (int) location.offset;
            offsets[page + 1] = (int) location.offset + location.compressed_page_size;
            long text = offsetIndex.isSetUnencoded_byte_array_data_bytes()
                    ? offsetIndex.unencoded_byte_array_data_bytes.get(page)
                    : 0;
            logicalBytes[page + 1] = logicalBytes[page] + leaf.logicalBytes(values(index, page), text);
            nulls[page + 1] = nulls[page] + (index == null ? 0 : index.null_counts.get(page));
        }
        return new Pages(offsets, logicalBytes, index == null ? null : nulls);
    }

    /** How many values of a page are not NULL. Without an index, each row is taken to have one. */
    private long values(@Nullable ColumnIndex index, int page) {
        if (index == null) {
            return footer.rows(page, page + 1);
        }
        return leaf.repeated()
                ? index.definition_level_histograms.get((page + 1) * (leaf.definition() + 1) - 1)
                : footer.rows(page, page + 1) - index.null_counts.get(page);
    }

    private Ranges ranges() {
        Ranges known = ranges;
        if (known == null) {
            ColumnIndex index = columnIndex();
            List<ColumnBounds> blocks = IntStream.range(0, footer.blocks().size())
                    .mapToObj(page -> index == null ? ColumnBounds.UNKNOWN : readBounds(index, page))
                    .toList();
            known = new Ranges(blocks, Bounds.merge(leaf.type(), blocks));
            ranges = known;
        }
        return known;
    }

    private ColumnBounds readBounds(ColumnIndex index, int page) {
        if (index.null_pages.get(page)) {
            return ColumnBounds.ALL_NULL;
        }
        boolean hasNull = index.null_counts.get(page) > 0;
        long nans = leaf.type() == ScalarType.FLOAT64 ? index.nan_counts.get(page) : 0;
        if (nans == values(index, page)) {
            return new ColumnBounds(null, null, true, false, hasNull, true);
        }
        ByteBuffer min = index.min_values.get(page);
        ByteBuffer max = index.max_values.get(page);
        // BIGNUMERIC is stored as text, whose order is not that of the numbers.
        boolean ordered = leaf.type().isOrderable()
                && leaf.type() != ScalarType.INTERVAL
                && (leaf.type() != ScalarType.BIGNUMERIC || min.equals(max));
        if (!ordered) {
            return new ColumnBounds(null, null, false, true, hasNull, false);
        }
        return new ColumnBounds(
                Bounds.decode(leaf.type(), min),
                Bounds.decode(leaf.type(), max),
                isWhole(min) && isWhole(max),
                true,
                hasNull,
                nans > 0);
    }

    /** Text is cut between characters, so a cut bound may be up to three bytes short of the limit. */
    private static boolean isWhole(ByteBuffer bound) {
        return bound.remaining() < FileEncoder.BOUND_BYTES - 3;
    }

    OffsetIndex offsetIndex() {
        try {
            return Util.readOffsetIndex(footer.indexAt(offsetIndexAt));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Parquet leaves it out when the bounds are huge and cannot be cut, as for kilobytes of 0xFF. */
    private @Nullable ColumnIndex columnIndex() {
        try {
            return columnIndexAt == UNKNOWN ? null : Util.readColumnIndex(footer.indexAt(columnIndexAt));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
