package dev.coppice.engine.duckdb.internal;

import dev.coppice.engine.duckdb.internal.StringWindows.Window;
import dev.coppice.sql.function.BytesBody;
import dev.coppice.sql.function.TextSlice;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Reads the strings of a vector. Each is its length, then either its bytes or a pointer to them. */
final class StringReader {
    static final int WIDTH = 16;
    static final int POINTER = 8;
    static final int INLINE_BYTES = 12;

    /** A longer string gains nothing from sharing a window, and is not kept on the heap. */
    private static final int LONGEST_SHARING = 1024;

    private final ByteBuffer data;
    private final BitSet nulls;
    private final int soundRows;
    private @Nullable Window[] windows = {};
    private int firstInWindows;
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
        Window window = windowOf(row, length, row + 1);
        int start = window.placeOf(pointer(row));
        return Arrays.copyOfRange(window.bytes(), start, start + length);
    }

    @Nullable
    Object read(int row, BytesBody.Reader reader) {
        int length = length(row);
        if (length <= INLINE_BYTES) {
            return reader.read(get(row), 0, length);
        }
        Window window = windowOf(row, length, row + 1);
        int start = window.placeOf(pointer(row));
        Object result = reader.read(window.bytes(), start, start + length);
        // A slice would keep the whole of a long string on the heap.
        return length > LONGEST_SHARING ? TextSlice.decoded(result) : result;
    }

    long hash(int row, BytesBody.Hash hash) {
        int length = length(row);
        if (length <= INLINE_BYTES) {
            return hash.of(get(row), 0, length);
        }
        Window window = windowOf(row, length, row + 1);
        int start = window.placeOf(pointer(row));
        return hash.of(window.bytes(), start, start + length);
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
                Window window = windowOf(from + i, length, from + offsets.length - 1);
                System.arraycopy(window.bytes(), window.placeOf(pointer(from + i)), bytes, offsets[i], length);
            }
        }
        return bytes;
    }

    /** @param wanted the end of the rows that are about to be read */
    private Window windowOf(int row, int length, int wanted) {
        if (row < firstInWindows || row >= firstInWindows + windows.length) {
            shareWindows(row, Math.max(soundRows, wanted));
        }
        Window shared = windows[row - firstInWindows];
        return shared != null ? shared : new Window(pointer(row), length);
    }

    private void shareWindows(int from, int to) {
        firstInWindows = from;
        windows = new Window[to - from];
        StringWindows pages = new StringWindows(to - from);
        for (int row = from; row < to; row++) {
            int length = length(row);
            if (length > INLINE_BYTES && length <= LONGEST_SHARING) {
                windows[row - from] = pages.add(pointer(row), length);
            }
        }
    }

    private long pointer(int row) {
        return data.getLong(row * WIDTH + POINTER);
    }
}
