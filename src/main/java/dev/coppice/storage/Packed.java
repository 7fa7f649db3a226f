package dev.coppice.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The form in which rows wait to be written, in memory or spilled: with no object each, and sortable as bytes.
 *
 * <p>A row is its length, its sort key's length, the key, and its values. A value is the byte {@link #NULL}, or starts
 * with a number: itself, or the length of the bytes that follow, or how many elements or fields do. A number is a byte
 * for its width, and so many of its low bytes.
 */
final class Packed {
    static final int HEADER = 2 * Integer.BYTES;
    static final byte NULL = 0;

    /** Numbers are read eight bytes at a time, so an array of rows has this many to spare at its end. */
    static final int SLACK = Long.BYTES;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Packed() {}

    static int length(byte[] bytes, int row) {
        return getInt(bytes, row);
    }

    static int keyLength(byte[] bytes, int row) {
        return getInt(bytes, row + Integer.BYTES);
    }

    static int compareKeys(byte[] left, int leftRow, byte[] right, int rightRow) {
        int leftKey = leftRow + HEADER;
        int rightKey = rightRow + HEADER;
        return Arrays.compareUnsigned(
                left,
                leftKey,
                leftKey + keyLength(left, leftRow),
                right,
                rightKey,
                rightKey + keyLength(right, rightRow));
    }

    private static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    /** The eight bytes from here on, the first of them highest. */
    static long getBytes(byte[] bytes, int at) {
        return Long.reverseBytes((long) LONGS.get(bytes, at));
    }

    /** Its width is at {@code bytes[at]}. */
    static long getNumber(byte[] bytes, int at) {
        int unused = Long.SIZE - Byte.SIZE * bytes[at];
        return (long) LONGS.get(bytes, at + 1) << unused >> unused;
    }

    /** One row at a time, in an array that is used again. */
    static final class Builder {
        private byte[] bytes = new byte[256];
        private int size;

        void start() {
            size = HEADER;
        }

        void endKey() {
            INTS.set(bytes, Integer.BYTES, size - HEADER);
        }

        int size() {
            return size;
        }

        byte[] finish() {
            INTS.set(bytes, 0, size);
            return bytes;
        }

        void putByte(int value) {
            int at = reserve(1);
            bytes[at] = (byte) value;
        }

        void putNumber(long value) {
            int width = (Long.SIZE + Byte.SIZE - Long.numberOfLeadingZeros(value ^ value >> 63)) / Byte.SIZE;
            int at = reserve(1 + width);
            bytes[at] = (byte) width;
            LONGS.set(bytes, at + 1, value);
        }

        void putKey(long value) {
            int at = reserve(Long.BYTES);
            LONGS.set(bytes, at, Long.reverseBytes(value ^ Long.MIN_VALUE));
        }

        /** UTF-8 has no byte 0xFF, so adding one to each frees zero to end the text. */
        void putKey(byte[] utf8, int from, int length) {
            int at = reserve(length + 1);
            byte[] target = bytes;
            int done = 0;
            for (; done + Long.BYTES <= length; done += Long.BYTES) {
                LONGS.set(target, at + done, (long) LONGS.get(utf8, from + done) + 0x0101010101010101L);
            }
            for (; done < length; done++) {
                target[at + done] = (byte) (utf8[from + done] + 1);
            }
            target[at + length] = 0;
        }

        void putBytes(byte[] source, int from, int length) {
            int at = reserve(length);
            System.arraycopy(source, from, bytes, at, length);
        }

        private int reserve(int length) {
            int at = size;
            size += length;
            if (size + SLACK > bytes.length) {
                bytes = Arrays.copyOf(bytes, size + size / 2);
            }
            return at;
        }
    }
}
