package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * The values of a page that are not NULL. Each step of encoding them is one tight loop.
 *
 * @param cells whose bytes lie in {@link PackedColumn}s
 */
record PageValues(PrimitiveTypeName type, FlatColumn cells) {

    static boolean isBytes(PrimitiveTypeName type) {
        return type == PrimitiveTypeName.BINARY || type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    }

    boolean isFloat() {
        return type == PrimitiveTypeName.DOUBLE;
    }

    boolean isInteger() {
        return type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64;
    }

    long textBytes() {
        return type == PrimitiveTypeName.BINARY ? cells.sum() : 0;
    }

    void addTo(Statistics<?> statistics) {
        if (cells.size() == 0) {
            return;
        }
        switch (type) {
            case BOOLEAN -> forExtremes(number -> statistics.updateStats(number != 0));
            case INT32 -> forExtremes(number -> statistics.updateStats((int) number));
            case INT64 -> forExtremes(statistics::updateStats);
            case DOUBLE -> addFloatsTo(statistics);
            default -> {
                for (int value : extremeBytes()) {
                    statistics.updateStats(binary(value));
                }
            }
        }
    }

    private void forExtremes(LongConsumer action) {
        action.accept(Longs.min(cells.numbers()));
        action.accept(Longs.max(cells.numbers()));
    }

    /** All but those that are strictly within the bounds so far, which no NaN is. */
    private void addFloatsTo(Statistics<?> statistics) {
        double min = Double.POSITIVE_INFINITY;
        double max = Double.NEGATIVE_INFINITY;
        for (long bits : cells.numbers()) {
            double value = Double.longBitsToDouble(bits);
            if (!(value > min && value < max)) {
                statistics.updateStats(value);
                min = value < min ? value : min;
                max = value > max ? value : max;
            }
        }
    }

    /** The places of the least and the greatest run of bytes. */
    private int[] extremeBytes() {
        int min = 0;
        int max = 0;
        long least = rank(0);
        long greatest = least;
        for (int i = 1; i < cells.size(); i++) {
            long rank = rank(i);
            if (rank > greatest || (rank == greatest && compare(i, max) > 0)) {
                max = i;
                greatest = rank;
            } else if (rank < least || (rank == least && compare(i, min) < 0)) {
                min = i;
                least = rank;
            }
        }
        return new int[] {min, max};
    }

    /** In the values' order, though unequal ones may tie. */
    private long rank(int value) {
        return type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                ? cells.billionths(value)
                : Long.reverseBytes(PackedColumn.word(cells.array(value), cells.offset(value), cells.length(value)))
                        ^ Long.MIN_VALUE;
    }

    /** For those of one rank, so they start alike, and decimals have the same sign. */
    private int compare(int left, int right) {
        if (Math.max(cells.length(left), cells.length(right)) <= Long.BYTES) {
            return cells.length(left) - cells.length(right);
        }
        int leftAt = cells.offset(left);
        int rightAt = cells.offset(right);
        return Arrays.compareUnsigned(
                cells.array(left),
                leftAt,
                leftAt + cells.length(left),
                cells.array(right),
                rightAt,
                rightAt + cells.length(right));
    }

    private Binary binary(int value) {
        return Binary.fromReusedByteArray(cells.array(value), cells.offset(value), cells.length(value));
    }

    /** About what they take without a dictionary. */
    long directBytes() {
        if (!isInteger()) {
            return plainBytes();
        }
        PageBytes trial = new PageBytes();
        putDirect(trial);
        return trial.size();
    }

    /**
     * Without a dictionary: integers as packed differences, and text as its lengths and then its bytes. DuckDB reads both
     * faster than plain ones, and text up to twice as fast, as it then checks a whole page's UTF-8 at once.
     */
    Encoding putDirect(PageBytes page) {
        if (isInteger()) {
            page.putDeltas(cells.numbers(), type == PrimitiveTypeName.INT32);
            return Encoding.DELTA_BINARY_PACKED;
        }
        if (type == PrimitiveTypeName.BINARY && cells.size() > 0) {
            page.putDeltas(cells.numbers(), true);
            putBytes(page);
            return Encoding.DELTA_LENGTH_BYTE_ARRAY;
        }
        putPlain(page);
        return Encoding.PLAIN;
    }

    /** What a value takes in the plain encoding besides its bytes, if it has any. For any type but BOOLEAN. */
    static int plainWidth(PrimitiveTypeName type) {
        return switch (type) {
            case INT32, BINARY -> Integer.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> 0;
            default -> Long.BYTES;
        };
    }

    long plainBytes() {
        return (long) plainWidth(type) * cells.size() + (isBytes(type) ? cells.sum() : 0);
    }

    void putPlain(PageBytes page) {
        switch (type) {
            case BOOLEAN -> page.putBooleans(cells.numbers());
            case FIXED_LEN_BYTE_ARRAY -> putBytes(page);
            case BINARY -> {
                for (int i = 0; i < cells.size(); i++) {
                    page.reserve(Integer.BYTES + cells.length(i))
                            .putInt(cells.length(i))
                            .put(cells.array(i), cells.offset(i), cells.length(i));
                }
            }
            default -> page.putFixed(cells.numbers(), plainWidth(type));
        }
    }

    private void putBytes(PageBytes page) {
        int at = page.claim(Math.toIntExact(cells.sum()));
        cells.copyBytes(page.array(), at);
    }
}
