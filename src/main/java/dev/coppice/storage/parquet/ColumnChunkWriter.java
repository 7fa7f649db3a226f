package dev.coppice.storage.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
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

    private final PrimitiveType type;
    private final int present;
    private final boolean repeated;
    private final PageWriter pages;
    private final LevelsWriter repetitions;
    private final LevelsWriter definitions;
    private final PageValues values;
    private final PageBytes levels = new PageBytes();
    private @Nullable DictionaryValuesWriter dictionary;
    private boolean dictionaryIsUsed;

    /** @param dictionaryBytes 0 for no dictionary */
    ColumnChunkWriter(ColumnDescriptor column, PageWriter pages, int dictionaryBytes) {
        this.type = column.getPrimitiveType();
        this.present = column.getMaxDefinitionLevel();
        this.repeated = column.getMaxRepetitionLevel() > 0;
        this.pages = pages;
        this.repetitions = new LevelsWriter(column.getMaxRepetitionLevel());
        this.definitions = new LevelsWriter(present);
        this.values = new PageValues(type.getPrimitiveTypeName());
        this.dictionary = dictionaryBytes == 0 || type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN
                ? null
                : new DictionaryValuesWriter(type.getPrimitiveTypeName(), dictionaryBytes);
    }

    boolean takesBytes() {
        return values.hasBytes();
    }

    /** Of a column that is this leaf alone. */
    void add(FlatColumn cells) {
        definitions.add(cells.size(), present, cells.nulls());
        values.add(cells.withoutNulls());
    }

    void add(long number, int repetition) {
        addLevels(repetition, present);
        values.add(number);
    }

    void add(byte[] source, int from, int length, int repetition) {
        addLevels(repetition, present);
        values.add(source, from, length);
    }

    /** By itself, it adds a NULL or an empty array. */
    void addLevels(int repetition, int definition) {
        if (repeated) {
            repetitions.add(repetition);
        }
        definitions.add(definition);
    }

    void endPage(int rows) throws IOException {
        Statistics<?> statistics = Statistics.createStats(type);
        statistics.incrementNumNulls(definitions.size() - values.size());
        SizeStatistics sizes =
                new SizeStatistics(type, values.textBytes(), repetitions.histogram(0), definitions.histogram(1));
        PageValues.Encoded encoded = encodeValues();
        // NaNs are counted as they are added.
        (values.isFloat() ? values : encoded.values()).addTo(statistics);
        int count = definitions.size();
        repetitions.moveTo(levels);
        definitions.moveTo(levels);
        pages.writePage(
                BytesInput.concat(levels.input(), encoded.bytes()),
                count,
                rows,
                statistics,
                sizes,
                GeospatialStatistics.noopBuilder().build(),
                Encoding.RLE,
                Encoding.RLE,
                encoded.encoding());
        levels.clear();
        values.clear();
    }

    /** A dictionary is used if it halves its first page, and from then on until it is full. */
    private PageValues.Encoded encodeValues() throws IOException {
        if (dictionary != null && dictionaryIsUsed) {
            PageValues.Encoded indexes = dictionary.encode(values);
            if (indexes != null) {
                return indexes;
            }
            finish();
        }
        PageValues.Encoded direct = values.encode();
        if (dictionary == null || values.size() == 0) {
            return direct;
        }
        long directBytes = direct.bytes().size();
        boolean narrow = values.isInteger() && directBytes <= (long) NARROW * values.size();
        PageValues.Encoded indexes = narrow ? null : dictionary.encode(values);
        if (indexes != null && dictionary.bytes() + indexes.bytes().size() < directBytes / 2) {
            dictionaryIsUsed = true;
            return indexes;
        }
        dictionary = null;
        return direct;
    }

    void finish() throws IOException {
        if (dictionary != null && dictionaryIsUsed) {
            pages.writeDictionaryPage(dictionary.toPage());
        }
        dictionary = null;
    }
}
