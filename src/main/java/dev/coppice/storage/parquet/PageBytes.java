package dev.coppice.storage.parquet;

import com.google.common.primitives.Longs;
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

    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private long[] deltas = {};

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
    void putLevels(long[] levels, int count, int width) {
        int start = claim(Integer.BYTES);
        putRuns(levels, count, width);
        bytes.putInt(start, size() - start - Integer.BYTES);
    }

    /** RLE: a long run of one value as its length, and what lies between such runs bit-packed, in eights. */
    void putRuns(long[] values, int count, int width) {
        int packedFrom = 0;
        for (int start = 0; start < count; ) {
            int end = start + 1;
            while (end < count && values[end] == values[start]) {
                end++;
            }
            if (end - start >= SHORTEST_RUN || end - start == count) {
                putEights(values, packedFrom, start, width);
                putUnsigned((long) (end - start) << 1);
                putPacked(values, start, start + 1, width, (width + Byte.SIZE - 1) / Byte.SIZE);
                start = end;
                packedFrom = end;
            } else {
                start += Byte.SIZE;
            }
        }
        putEights(values, packedFrom, count, width);
    }

    private void putEights(long[] values, int from, int to, int width) {
        int eights = (to - from + Byte.SIZE - 1) / Byte.SIZE;
        if (eights > 0) {
            putUnsigned((long) eights << 1 | 1);
            putPacked(values, from, to, width, eights * width);
        }
    }

    /** PLAIN, of so many bytes each. */
    void putFixed(long[] values, int count, int width) {
        int at = claim(count * width);
        byte[] array = array();
        for (int i = 0; i < count; i++) {
            PackedColumn.LONGS.set(array, at + i * width, values[i]);
        }
    }

    /** PLAIN, from zeros and ones. */
    void putBooleans(long[] values, int count) {
        putPacked(values, 0, count, 1, (count + Byte.SIZE - 1) / Byte.SIZE);
    }

    /** DELTA_BINARY_PACKED. Differences wrap round at the width of their type. */
    void putDeltas(long[] values, int count, boolean int32) {
        putUnsigned(DELTA_BLOCK);
        putUnsigned(DELTA_BLOCK / MINIBLOCK);
        putUnsigned(count);
        putSigned(count == 0 ? 0 : values[0]);
        deltas = Longs.ensureCapacity(deltas, DELTA_BLOCK, 0);
        for (int first = 1; first < count; first += DELTA_BLOCK) {
            int length = Math.min(DELTA_BLOCK, count - first);
            long least = Long.MAX_VALUE;
            for (int i = 0; i < length; i++) {
                long delta = values[first + i] - values[first + i - 1];
                deltas[i] = int32 ? (int) delta : delta;
                least = Math.min(least, deltas[i]);
            }
            putSigned(least);
            putMiniblocks(length, least);
        }
    }

    private void putMiniblocks(int length, long least) {
        int widths = size();
        reserve(Integer.BYTES).putInt(0);
        for (int from = 0; from < length; from += MINIBLOCK) {
            int to = Math.min(length, from + MINIBLOCK);
            long bits = 0;
            for (int i = from; i < to; i++) {
                deltas[i] -= least;
                bits |= deltas[i];
            }
            int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
            bytes.put(widths + from / MINIBLOCK, (byte) width);
            putPacked(deltas, from, to, width, width * MINIBLOCK / Byte.SIZE);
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
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            reserve(1).put((byte) (rest | 0x80));
        }
        reserve(1).put((byte) rest);
    }
}
