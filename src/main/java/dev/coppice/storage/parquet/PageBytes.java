package dev.coppice.storage.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;

/**
 * This buffer holds part of a page, in Parquet's encodings for runs of integers. Parquet's own encoders take them one
 * call at a time.
 */
public final class PageBytes {
    private static final int DELTA_BLOCK = 128;
    private static final int MINIBLOCK = 32;
    private static final int SHORTEST_RUN = 32;
    private static final int LONGEST_UNSIGNED = 10;

    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private final long[] block = new long[DELTA_BLOCK];

    /** The buffer, with room for this much more. */
    public ByteBuffer reserve(int length) {
        if (bytes.remaining() < length) {
            bytes = ByteBuffer.allocate(2 * bytes.position() + length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }

    /** Where this much more starts, for the caller to fill. The eight bytes after it may be read and written too. */
    public int claim(int length) {
        int at = size();
        reserve(length + PackedColumn.SLACK).position(at + length);
        return at;
    }

    public int size() {
        return bytes.position();
    }

    public byte[] array() {
        return bytes.array();
    }

    BytesInput input() {
        return BytesInput.from(array(), 0, size());
    }

    public void clear() {
        bytes.clear();
    }

    /** Their length in bytes, and then their runs. */
    void putLevels(int[] levels, int width) {
        int start = claim(Integer.BYTES);
        putRuns(levels, width);
        bytes.putInt(start, size() - start - Integer.BYTES);
    }

    /** So many of a level that is zero or one. */
    void putLevel(int level, int count) {
        int start = claim(Integer.BYTES);
        putRun(level, count, 1);
        bytes.putInt(start, size() - start - Integer.BYTES);
    }

    /** RLE: a long run of one value as its length, and what lies between such runs bit-packed, in eights. */
    void putRuns(int[] values, int width) {
        int packedFrom = 0;
        for (int start = 0; start < values.length; ) {
            int end = start + 1;
            while (end < values.length && values[end] == values[start]) {
                end++;
            }
            if (end - start >= SHORTEST_RUN || end - start == values.length) {
                putEights(values, packedFrom, start, width);
                putRun(values[start], end - start, width);
                start = end;
                packedFrom = end;
            } else {
                start += SHORTEST_RUN;
            }
        }
        putEights(values, packedFrom, values.length, width);
    }

    private void putRun(int value, int count, int width) {
        putUnsigned((long) count << 1);
        int at = claim((width + Byte.SIZE - 1) / Byte.SIZE);
        PackedColumn.LONGS.set(array(), at, (long) value);
    }

    /** They are packed in parts, since one row's levels may be very many. */
    private void putEights(int[] values, int from, int to, int width) {
        int eights = (to - from + Byte.SIZE - 1) / Byte.SIZE;
        if (eights > 0) {
            putUnsigned((long) eights << 1 | 1);
        }
        for (int first = from; first < to; first += block.length) {
            int count = Math.min(block.length, to - first);
            for (int i = 0; i < count; i++) {
                block[i] = values[first + i];
            }
            putPacked(block, 0, count, width, (count + Byte.SIZE - 1) / Byte.SIZE * width);
        }
    }

    /** PLAIN, of so many bytes each. */
    void putFixed(long[] values, int width) {
        int count = values.length;
        int at = claim(count * width);
        byte[] array = array();
        for (int i = 0; i < count; i++) {
            PackedColumn.LONGS.set(array, at + i * width, values[i]);
        }
    }

    /** PLAIN, from zeros and ones. */
    void putBooleans(long[] values) {
        putPacked(values, 0, values.length, 1, (values.length + Byte.SIZE - 1) / Byte.SIZE);
    }

    /** DELTA_BINARY_PACKED. Differences wrap round at the width of their type. */
    void putDeltas(long[] values, boolean int32) {
        int count = values.length;
        putUnsigned(DELTA_BLOCK);
        putUnsigned(DELTA_BLOCK / MINIBLOCK);
        putUnsigned(count);
        putSigned(count == 0 ? 0 : values[0]);
        for (int first = 1; first < count; first += DELTA_BLOCK) {
            int length = Math.min(DELTA_BLOCK, count - first);
            long least = takeDeltas(values, first, length, int32);
            putSigned(least);
            putMiniblocks(length, least);
        }
    }

    /** Into the block. Returns the least. */
    private long takeDeltas(long[] values, int first, int length, boolean int32) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < length; i++) {
            long delta = values[first + i] - values[first + i - 1];
            block[i] = int32 ? (int) delta : delta;
            least = Math.min(least, block[i]);
        }
        return least;
    }

    private void putMiniblocks(int length, long least) {
        int widths = size();
        reserve(Integer.BYTES).putInt(0);
        for (int from = 0; from < length; from += MINIBLOCK) {
            int to = Math.min(length, from + MINIBLOCK);
            long bits = 0;
            for (int i = from; i < to; i++) {
                block[i] -= least;
                bits |= block[i];
            }
            int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
            bytes.put(widths + from / MINIBLOCK, (byte) width);
            putPacked(block, from, to, width, width * MINIBLOCK / Byte.SIZE);
        }
    }

    /** So many bits of each, lowest first, padded with zeros to this many bytes. */
    private void putPacked(long[] values, int from, int to, int width, int paddedLength) {
        int at = claim(paddedLength);
        int end = at + paddedLength;
        byte[] out = array();
        long word = 0;
        int used = 0;
        for (int i = from; i < to; i++) {
            word |= values[i] << used;
            used += width;
            if (used >= Long.SIZE) {
                PackedColumn.LONGS.set(out, at, word);
                at += Long.BYTES;
                used -= Long.SIZE;
                word = values[i] >>> 1 >>> width - used - 1;
            }
        }
        for (; at < end; at += Long.BYTES) {
            PackedColumn.LONGS.set(out, at, word);
            word = 0;
        }
    }

    private void putSigned(long value) {
        putUnsigned(value << 1 ^ value >> Long.SIZE - 1);
    }

    private void putUnsigned(long value) {
        ByteBuffer out = reserve(LONGEST_UNSIGNED);
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }
}
