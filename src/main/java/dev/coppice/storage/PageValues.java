package dev.coppice.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The values of a page that are not NULL, gathered so that each step of encoding them is one tight loop. */
final class PageValues {
    private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();

    record Encoded(BytesInput bytes, Encoding encoding) {}

    private final PrimitiveTypeName type;

    /** What comes before each value in {@link #plain}: its length, if that varies. */
    private final int prefix;

    /** Each value or, for the types that are bytes, where it ends in {@link #plain}. */
    private long[] numbers = new long[64];

    private final PageBytes plain = new PageBytes();
    private int size;

    PageValues(PrimitiveTypeName type) {
        this.type = type;
        this.prefix = type == PrimitiveTypeName.BINARY ? Integer.BYTES : 0;
    }

    void add(long number) {
        if (size == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * size);
        }
        numbers[size++] = number;
    }

    void add(byte[] source, int from, int length) {
        ByteBuffer out = plain.reserve(prefix + length);
        if (prefix > 0) {
            out.putInt(length);
        }
        add(out.put(source, from, length).position());
    }

    int size() {
        return size;
    }

    long textBytes() {
        return prefix == 0 ? 0 : plain.size() - (long) prefix * size;
    }

    private int start(int value) {
        return prefix + (value == 0 ? 0 : (int) numbers[value - 1]);
    }

    private Binary binary(int value) {
        return Binary.fromReusedByteArray(plain.array(), start(value), (int) numbers[value] - start(value));
    }

    void addTo(Statistics<?> statistics) {
        switch (type) {
            case BOOLEAN -> forEach(i -> statistics.updateStats(numbers[i] != 0));
            case INT32 -> forExtremes(number -> statistics.updateStats((int) number));
            case INT64 -> forExtremes(statistics::updateStats);
            case DOUBLE -> forEach(i -> statistics.updateStats(Double.longBitsToDouble(numbers[i])));
            case BINARY -> addTextTo(statistics);
            default -> forEach(i -> statistics.updateStats(binary(i)));
        }
    }

    private void forEach(IntConsumer action) {
        for (int i = 0; i < size; i++) {
            action.accept(i);
        }
    }

    private void forExtremes(LongConsumer action) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            min = Math.min(min, numbers[i]);
            max = Math.max(max, numbers[i]);
        }
        if (size > 0) {
            action.accept(min);
            action.accept(max);
        }
    }

    private void addTextTo(Statistics<?> statistics) {
        int min = 0;
        int max = 0;
        for (int i = 1; i < size; i++) {
            if (compare(i, max) > 0) {
                max = i;
            } else if (compare(i, min) < 0) {
                min = i;
            }
        }
        if (size > 0) {
            statistics.updateStats(binary(min));
            statistics.updateStats(binary(max));
        }
    }

    private int compare(int left, int right) {
        byte[] bytes = plain.array();
        return Arrays.compareUnsigned(
                bytes, start(left), (int) numbers[left], bytes, start(right), (int) numbers[right]);
    }

    /** Null for BOOLEAN, which takes a bit anyway. */
    @Nullable
    DictionaryValuesWriter newDictionary(int bytes) {
        Encoding indexes = Encoding.RLE_DICTIONARY;
        return switch (type) {
            case BOOLEAN -> null;
            case INT32 ->
                new DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter(bytes, indexes, Encoding.PLAIN, HEAP);
            case INT64 ->
                new DictionaryValuesWriter.PlainLongDictionaryValuesWriter(bytes, indexes, Encoding.PLAIN, HEAP);
            case DOUBLE ->
                new DictionaryValuesWriter.PlainDoubleDictionaryValuesWriter(bytes, indexes, Encoding.PLAIN, HEAP);
            case BINARY ->
                new DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter(bytes, indexes, Encoding.PLAIN, HEAP);
            default ->
                new DictionaryValuesWriter.PlainFixedLenArrayDictionaryValuesWriter(
                        bytes, ParquetSchema.NUMERIC_BYTES, indexes, Encoding.PLAIN, HEAP);
        };
    }

    /** Null once the dictionary is full, after which it serves only the earlier pages. */
    @Nullable
    Encoded encodeWith(DictionaryValuesWriter dictionary) {
        dictionary.reset();
        for (int i = 0; i < size && !dictionary.shouldFallBack(); i++) {
            write(i, dictionary);
        }
        return dictionary.shouldFallBack() ? null : new Encoded(dictionary.getBytes(), dictionary.getEncoding());
    }

    /** Without a dictionary: integers as packed differences, which DuckDB reads faster than compressed plain ones. */
    Encoded encode() {
        switch (type) {
            case BOOLEAN -> plain.putBooleans(numbers, size);
            case INT32, INT64 -> plain.putDeltas(numbers, size, type == PrimitiveTypeName.INT32);
            case DOUBLE -> forEach(i -> plain.reserve(Long.BYTES).putLong(numbers[i]));
            default -> {}
        }
        return new Encoded(plain.input(), isInteger() ? Encoding.DELTA_BINARY_PACKED : Encoding.PLAIN);
    }

    boolean isInteger() {
        return type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64;
    }

    private void write(int value, ValuesWriter writer) {
        switch (type) {
            case INT32 -> writer.writeInteger((int) numbers[value]);
            case INT64 -> writer.writeLong(numbers[value]);
            case DOUBLE -> writer.writeDouble(Double.longBitsToDouble(numbers[value]));
            default -> writer.writeBytes(binary(value));
        }
    }

    void clear() {
        size = 0;
        plain.clear();
    }
}
