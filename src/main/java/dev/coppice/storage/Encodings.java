package dev.coppice.storage;

import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForInteger;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;

/** Chooses how each column of a file is encoded. */
final class Encodings implements ValuesWriterFactory {
    /** A smaller file has no dictionaries, so that a slice can join the pages of many into one row group. */
    private static final int DICTIONARY_ROWS = 16_384;

    private static final int FIRST_SLAB = 256;
    private static final int LARGEST_SLAB = 1 << 18;
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();

    private final boolean dictionaries;

    /** Every slice carries the dictionary, so it may be only about as large as one page. */
    private final int dictionaryBytes;

    Encodings(int fileRows, int blockRows) {
        this.dictionaries = fileRows >= DICTIONARY_ROWS;
        this.dictionaryBytes = 4 * blockRows;
    }

    @Override
    public void initialize(ParquetProperties properties) {}

    @Override
    public ValuesWriter newValuesWriter(ColumnDescriptor column) {
        Encoding indexes = Encoding.RLE_DICTIONARY;
        return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> new BooleanPlainValuesWriter();
            case INT32 ->
                either(
                        new DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter(
                                dictionaryBytes, indexes, Encoding.PLAIN, HEAP),
                        new DeltaBinaryPackingValuesWriterForInteger(FIRST_SLAB, LARGEST_SLAB, HEAP));
            case INT64 ->
                either(
                        new DictionaryValuesWriter.PlainLongDictionaryValuesWriter(
                                dictionaryBytes, indexes, Encoding.PLAIN, HEAP),
                        new DeltaBinaryPackingValuesWriterForLong(FIRST_SLAB, LARGEST_SLAB, HEAP));
            case DOUBLE ->
                either(
                        new DictionaryValuesWriter.PlainDoubleDictionaryValuesWriter(
                                dictionaryBytes, indexes, Encoding.PLAIN, HEAP),
                        new PlainValuesWriter(FIRST_SLAB, LARGEST_SLAB, HEAP));
            case FIXED_LEN_BYTE_ARRAY ->
                either(
                        new DictionaryValuesWriter.PlainFixedLenArrayDictionaryValuesWriter(
                                dictionaryBytes, ParquetSchema.NUMERIC_BYTES, indexes, Encoding.PLAIN, HEAP),
                        new FixedLenByteArrayPlainValuesWriter(
                                ParquetSchema.NUMERIC_BYTES, FIRST_SLAB, LARGEST_SLAB, HEAP));
            default ->
                either(
                        new DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter(
                                dictionaryBytes, indexes, Encoding.PLAIN, HEAP),
                        new PlainValuesWriter(FIRST_SLAB, LARGEST_SLAB, HEAP));
        };
    }

    private ValuesWriter either(DictionaryValuesWriter dictionary, ValuesWriter fallback) {
        return dictionaries ? FallbackValuesWriter.of(dictionary, fallback) : fallback;
    }
}
