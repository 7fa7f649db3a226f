package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Makes one leaf's pages, a block at a time, for Parquet's page writer. It stands in for Parquet's {@code ColumnWriter}, which
 * does all its bookkeeping for each value, and decides for itself where a page ends.
 */
final class ColumnChunkWriter {
    /** Integers that pack into this many bytes each gain too little from a dictionary to pay for making it. */
    private static final int NARROW = 2;

    private final ColumnDescriptor column;
    private final PrimitiveType type;
    private final PageWriter pages;
    private final PageBytes page;
    private final int dictionaryBytes;
    private boolean mayStartDictionary;
    private @Nullable DictionaryValuesWriter dictionary;

    /**
     * @param page room to work in, which the leaves of a file share
     * @param dictionaryBytes 0 for no dictionary
     */
    ColumnChunkWriter(ColumnDescriptor column, PageWriter pages, PageBytes page, int dictionaryBytes) {
        this.column = column;
        this.type = column.getPrimitiveType();
        this.pages = pages;
        this.page = page;
        this.dictionaryBytes = dictionaryBytes;
        this.mayStartDictionary = dictionaryBytes > 0 && type.getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN;
    }

    boolean takesBytes() {
        return PageValues.isBytes(type.getPrimitiveTypeName());
    }

    /** Of a column that is this leaf alone. */
    void writePage(FlatColumn cells) throws IOException {
        page.clear();
        FlatColumn values = cells.withoutNulls();
        if (values.size() == 0 || values.size() == cells.size()) {
            page.putLevel(values.size() == 0 ? 0 : 1, cells.size());
        } else {
            page.putLevels(definitions(cells.nulls(), cells.size()), 1);
        }
        endPage(values, cells.size(), cells.size(), List.of(), List.of());
    }

    private static int[] definitions(BitSet nulls, int rows) {
        long[] words = Arrays.copyOf(nulls.toLongArray(), rows / Long.SIZE + 1);
        int[] levels = new int[rows];
        for (int row = 0; row < rows; row++) {
            levels[row] = (int) (~words[row / Long.SIZE] >>> row) & 1;
        }
        return levels;
    }

    /** @param values those that are not NULL */
    void writePage(FlatColumn values, int[] repetitions, int[] definitions, int rows) throws IOException {
        page.clear();
        if (column.getMaxRepetitionLevel() > 0) {
            page.putLevels(repetitions, BytesUtils.getWidthFromMaxInt(column.getMaxRepetitionLevel()));
        }
        page.putLevels(definitions, BytesUtils.getWidthFromMaxInt(column.getMaxDefinitionLevel()));
        // Parquet leaves a histogram out where the counts of values and of nulls say as much.
        endPage(
                values,
                definitions.length,
                rows,
                column.getMaxRepetitionLevel() > 0 ? histogram(repetitions, column.getMaxRepetitionLevel()) : List.of(),
                column.getMaxDefinitionLevel() > 1
                        ? histogram(definitions, column.getMaxDefinitionLevel())
                        : List.of());
    }

    private static List<Long> histogram(int[] levels, int highest) {
        long[] counts = new long[highest + 1];
        for (int level : levels) {
            counts[level]++;
        }
        return Longs.asList(counts);
    }

    private void endPage(FlatColumn cells, int count, int rows, List<Long> repetitions, List<Long> definitions)
            throws IOException {
        PageValues values = new PageValues(type.getPrimitiveTypeName(), cells);
        Encoding encoding = putValues(values);
        Statistics<?> statistics = Statistics.createStats(type);
        statistics.incrementNumNulls(count - cells.size());
        // NaNs are counted as they are added.
        (dictionary == null || values.isFloat() ? values : dictionary.valuesOfLastPage()).addTo(statistics);
        pages.writePage(
                page.input(),
                count,
                rows,
                statistics,
                new SizeStatistics(type, values.textBytes(), repetitions, definitions),
                GeospatialStatistics.noopBuilder().build(),
                Encoding.RLE,
                Encoding.RLE,
                encoding);
    }

    /** A dictionary is used if it halves its first page, and from then on until it is full. */
    private Encoding putValues(PageValues values) throws IOException {
        if (mayStartDictionary && values.cells().size() > 0) {
            mayStartDictionary = false;
            long directBytes = values.directBytes();
            boolean narrow = values.isInteger()
                    && directBytes <= (long) NARROW * values.cells().size();
            dictionary = narrow ? null : DictionaryValuesWriter.start(values, directBytes / 2, dictionaryBytes);
        }
        if (dictionary != null && dictionary.put(values.cells(), page)) {
            return Encoding.RLE_DICTIONARY;
        }
        closeDictionary();
        return values.putDirect(page);
    }

    void closeDictionary() throws IOException {
        if (dictionary != null) {
            pages.writeDictionaryPage(dictionary.toPage());
        }
        dictionary = null;
    }
}
