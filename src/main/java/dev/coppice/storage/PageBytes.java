package dev.coppice.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.BytesInput;

/** Part of a page, in Parquet's encodings for runs of integers. Parquet's own encoders take them one call at a time. */
final class PageBytes {
    private static final int DELTA_BLOCK = 128;
    private static final int MINIBLOCK = 32;

    private ByteBuffer bytes = ByteBuffer.allocate(0);

    /** The buffer, with room for this much more. */
    ByteBuffer reserve(int length) {
        if (bytes.remaining() < length) {
            bytes = ByteBuffer.allocate(2 * bytes.position() + length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(bytes.flip());
        }
        return bytes;
    }

    int size() {
        return bytes.position();
    }

    byte[] array() {
        return bytes.array();
    }

    BytesInput input() {
        return BytesInput.from(array(), 0, size());
    }

    void clear() {
        bytes.clear();
    }

    /** RLE: after their length in bytes, one repeated run if they are all the same, and else one bit-packed run. */
    void putLevels(long[] levels, int count, int width, boolean allSame) {
        int start = size();
        reserve(Integer.BYTES).putInt(0);
        if (allSame && width <= Byte.SIZE) {
            putUnsigned((long) count << 1);
            reserve(1).put((byte) levels[0]);
        } else {
            int groups = (count + Byte.SIZE - 1) / Byte.SIZE;
            putUnsigned((long) groups << 1 | 1);
            putPacked(levels, 0, count, width, groups * width);
        }
        bytes.putInt(start, size() - start - Integer.BYTES);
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
        long[] deltas = new long[DELTA_BLOCK];
        for (int first = 1; first < count; first += DELTA_BLOCK) {
            int length = Math.min(DELTA_BLOCK, count - first);
            long least = Long.MAX_VALUE;
            for (int i = 0; i < length; i++) {
                long delta = values[first + i] - values[first + i - 1];
                deltas[i] = int32 ? (int) delta : delta;
                least = Math.min(least, deltas[i]);
            }
            putSigned(least);
            putMiniblocks(deltas, length, least);
        }
    }

    private void putMiniblocks(long[] deltas, int length, long least) {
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
        ByteBuffer out = reserve(paddedLength + Long.BYTES);
        int end = out.position() + paddedLength;
        long word = 0;
        int used = 0;
        for (int i = from; i < to; i++) {
            word |= values[i] << used;
            used += width;
            if (used >= Long.SIZE) {
                out.putLong(word);
                used -= Long.SIZE;
                word = used == 0 ? 0 : values[i] >>> width - used;
            }
        }
        for (; out.position() < end; word = 0) {
            out.putLong(word);
        }
        out.position(end);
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
