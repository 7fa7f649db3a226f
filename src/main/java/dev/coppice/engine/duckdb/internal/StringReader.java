package dev.coppice.engine.duckdb.internal;

import dev.coppice.sql.function.HashBody;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;

/**
 * Reads the strings of a vector. Each is its length, then either its bytes or a pointer to them. Following a pointer
 * takes a call into the driver that costs far more than the copy, so strings that lie close together are fetched as one.
 *
 * <p>That reads the native memory between them, where a slip would end the JVM. It stays because copying a table with two
 * columns of 30-byte strings takes 30% more processor time when they are fetched one by one.
 */
final class StringReader {
    private static final int WIDTH = 16;
    private static final int INLINE_BYTES = 12;
    private static final int POINTER = 8;

    /** No unmapped page fits in a smaller gap than this between two strings. */
    private static final int PAGE = 4096;

    private static final int LARGEST_WINDOW = 1 << 17;
    private static final ThreadLocal<ByteBuffer> REQUEST =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(WIDTH).order(ByteOrder.nativeOrder()));

    private final ByteBuffer data;
    private final BitSet nulls;
    private final int soundRows;
    private byte[] window = {};
    private long windowStart;
    private String lastText = "";
    private long lastHead;
    private long lastTail;

    /** @param soundRows how many rows it may look ahead to unasked; a list's unused elements may hold anything */
    StringReader(ByteBuffer data, BitSet nulls, int soundRows) {
        this.data = data;
        this.nulls = nulls;
        this.soundRows = soundRows;
    }

    int length(int row) {
        return nulls.get(row) ? 0 : data.getInt(row * WIDTH);
    }

    byte[] get(int row) {
        int length = length(row);
        if (length <= INLINE_BYTES) {
            byte[] bytes = new byte[length];
            data.get(row * WIDTH + Integer.BYTES, bytes);
            return bytes;
        }
        int start = placeInWindow(row, length, row + 1);
        return Arrays.copyOfRange(window, start, start + length);
    }

    long hash(int row, HashBody.Hash hash) {
        int length = length(row);
        if (length <= INLINE_BYTES) {
            return hash.of(get(row), 0, length);
        }
        int start = placeInWindow(row, length, row + 1);
        return hash.of(window, start, length);
    }

    /** A constant fills its vector with equal entries, which are decoded once. */
    String text(int row) {
        long head = data.getLong(row * WIDTH);
        long tail = pointer(row);
        if (head != lastHead || tail != lastTail) {
            lastText = new String(get(row), StandardCharsets.UTF_8);
            lastHead = head;
            lastTail = tail;
        }
        return lastText;
    }

    /** The bytes of some rows, each at its offset. The last offset is where they end. */
    byte[] copy(int from, int[] offsets) {
        byte[] entries = new byte[(offsets.length - 1) * WIDTH];
        data.get(from * WIDTH, entries);
        byte[] bytes = new byte[offsets[offsets.length - 1]];
        for (int i = 0; i + 1 < offsets.length; i++) {
            int length = offsets[i + 1] - offsets[i];
            if (length <= INLINE_BYTES) {
                System.arraycopy(entries, i * WIDTH + Integer.BYTES, bytes, offsets[i], length);
            } else {
                int start = placeInWindow(from + i, length, from + offsets.length - 1);
                System.arraycopy(window, start, bytes, offsets[i], length);
            }
        }
        return bytes;
    }

    /** @param wanted the end of the rows that are about to be read */
    private int placeInWindow(int row, int length, int wanted) {
        long start = pointer(row);
        if (start < windowStart || start + length > windowStart + window.length) {
            fetchFrom(row, Math.max(soundRows, wanted));
        }
        return (int) (start - windowStart);
    }

    private long pointer(int row) {
        return data.getLong(row * WIDTH + POINTER);
    }

    private void fetchFrom(int first, int limit) {
        long start = pointer(first);
        long end = start + length(first);
        for (int row = first + 1; row < limit && end - start < LARGEST_WINDOW; row++) {
            if (length(row) > INLINE_BYTES) {
                long from = pointer(row);
                long to = from + length(row);
                if (from - end >= PAGE || start - to >= PAGE) {
                    break;
                }
                start = Math.min(start, from);
                end = Math.max(end, to);
            }
        }
        ByteBuffer request =
                REQUEST.get().putInt(0, Math.toIntExact(end - start)).putLong(POINTER, start);
        window = (byte[]) Objects.requireNonNull(CApi.VECTOR_GET_STRING.call(request, 0));
        windowStart = start;
    }
}
