package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The values of a page that are not NULL, gathered so that each step of encoding them is one tight loop. */
final class PageValues {
    /** @param values each of the page's at least once, for its bounds */
    record Encoded(BytesInput bytes, Encoding encoding, PageValues values) {}

    private final PrimitiveTypeName type;
    private final boolean hasBytes;

    /** What comes before each value in {@link #plain}: its length, if that varies. */
    private final int prefix;

    /** Each value or, for the types that are bytes, where it starts in {@link #plain} above and its length below. */
    private long[] numbers = new long[64];

    private final PageBytes plain = new PageBytes();
    private int size;

    PageValues(PrimitiveTypeName type) {
        this.type = type;
        this.hasBytes = type == PrimitiveTypeName.BINARY || type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
        this.prefix = type == PrimitiveTypeName.BINARY ? Integer.BYTES : 0;
    }

    void add(long number) {
        if (size == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * size);
        }
        numbers[size++] = number;
    }

    void add(byte[] source, int from, int length) {
        int at = plain.claim(prefix + length);
        byte[] bytes = plain.array();
        PackedColumn.LONGS.set(bytes, at, (long) length);
        System.arraycopy(source, from, bytes, at + prefix, length);
        add((long) (at + prefix) << Integer.SIZE | length);
    }

    void add(PageValues other, int value) {
        if (hasBytes) {
            add(other.plain.array(), other.start(value), other.length(value));
        } else {
            add(other.numbers[value]);
        }
    }

    void add(FlatColumn cells) {
        numbers = Longs.ensureCapacity(numbers, size + cells.size(), 0);
        if (hasBytes) {
            plain.reserve(Math.toIntExact(cells.sum() + (long) prefix * cells.size() + PackedColumn.SLACK));
            for (int row = 0; row < cells.size(); row++) {
                add(cells.array(row), cells.offset(row), cells.length(row));
            }
        } else {
            System.arraycopy(cells.numbers(), 0, numbers, size, cells.size());
            size += cells.size();
        }
    }

    int size() {
        return size;
    }

    boolean hasBytes() {
        return hasBytes;
    }

    boolean isFloat() {
        return type == PrimitiveTypeName.DOUBLE;
    }

    boolean isInteger() {
        return type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64;
    }

    long textBytes() {
        return prefix == 0 ? 0 : plain.size() - (long) prefix * size;
    }

    private int start(int value) {
        return (int) (numbers[value] >>> Integer.SIZE);
    }

    private int length(int value) {
        return (int) numbers[value];
    }

    /** Eight of a value's bytes, the first highest, with zeros past its end. */
    private long word(int value, int from) {
        long word = Long.reverseBytes((long) PackedColumn.LONGS.get(plain.array(), start(value) + from));
        int left = length(value) - from;
        return left >= Long.BYTES ? word : word & ~(-1L >>> Byte.SIZE * left);
    }

    long hash(int value) {
        long hash = hasBytes ? length(value) : numbers[value];
        for (int from = 0; hasBytes && from < length(value); from += Long.BYTES) {
            hash = 31 * Long.rotateLeft(hash, 29) + word(value, from);
        }
        return hash ^ hash >>> Integer.SIZE;
    }

    boolean isSame(int value, PageValues other, int otherValue) {
        return hasBytes ? compare(value, other, otherValue) == 0 : numbers[value] == other.numbers[otherValue];
    }

    /** As unsigned bytes, but for the sign of a decimal. */
    private int compare(int value, PageValues other, int otherValue) {
        int shared = Math.min(length(value), other.length(otherValue));
        for (int from = 0; from < shared; from += Long.BYTES) {
            long left = word(value, from);
            long right = other.word(otherValue, from);
            if (left != right) {
                return from == 0 && type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                        ? Long.compare(left, right)
                        : Long.compareUnsigned(left, right);
            }
        }
        return length(value) - other.length(otherValue);
    }

    PageValues sorted() {
        PageValues sorted = new PageValues(type);
        IntStream.range(0, size)
                .boxed()
                .sorted((left, right) ->
                        hasBytes ? compare(left, this, right) : Long.compare(numbers[left], numbers[right]))
                .forEachOrdered(value -> sorted.add(this, value));
        return sorted;
    }

    private Binary binary(int value) {
        return Binary.fromReusedByteArray(plain.array(), start(value), length(value));
    }

    void addTo(Statistics<?> statistics) {
        switch (type) {
            case BOOLEAN -> forExtremes(number -> statistics.updateStats(number != 0));
            case INT32 -> forExtremes(number -> statistics.updateStats((int) number));
            case INT64 -> forExtremes(statistics::updateStats);
            case DOUBLE -> {
                for (int i = 0; i < size; i++) {
                    statistics.updateStats(Double.longBitsToDouble(numbers[i]));
                }
            }
            default -> addBytesTo(statistics);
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

    private void addBytesTo(Statistics<?> statistics) {
        int min = 0;
        int max = 0;
        for (int i = 1; i < size; i++) {
            if (compare(i, this, max) > 0) {
                max = i;
            } else if (compare(i, this, min) < 0) {
                min = i;
            }
        }
        if (size > 0) {
            statistics.updateStats(binary(min));
            statistics.updateStats(binary(max));
        }
    }

    /** Without a dictionary: integers as packed differences, which DuckDB reads faster than compressed plain ones. */
    Encoded encode() {
        if (isInteger()) {
            plain.putDeltas(numbers, size, type == PrimitiveTypeName.INT32);
            return new Encoded(plain.input(), Encoding.DELTA_BINARY_PACKED, this);
        }
        return new Encoded(plain().input(), Encoding.PLAIN, this);
    }

    /** How long {@link #plain()} is, for any type but BOOLEAN. */
    int plainBytes() {
        return hasBytes ? plain.size() : size * (type == PrimitiveTypeName.INT32 ? Integer.BYTES : Long.BYTES);
    }

    /** Once, after the last value. */
    PageBytes plain() {
        if (type == PrimitiveTypeName.BOOLEAN) {
            plain.putBooleans(numbers, size);
        } else if (!hasBytes) {
            plain.putFixed(numbers, size, type == PrimitiveTypeName.INT32 ? Integer.BYTES : Long.BYTES);
        }
        return plain;
    }

    void clear() {
        size = 0;
        plain.clear();
    }
}
