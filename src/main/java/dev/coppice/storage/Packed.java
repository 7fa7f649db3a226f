package dev.coppice.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The form in which rows wait to be written, in memory or spilled: with no object each, and sortable as bytes.
 *
 * <p>A row is its length, its sort key's length, the key, and its values. A value is a byte that says whether it is
 * present and, if it is, a long, or a length and bytes, or a count and elements, or a struct's fields.
 */
final class Packed {
    static final int HEADER = 2 * Integer.BYTES;
    static final byte NULL = 0;
    static final byte PRESENT = 1;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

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

    static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    static long getLong(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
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

        void putInt(int value) {
            int at = reserve(Integer.BYTES);
            INTS.set(bytes, at, value);
        }

        void putLong(long value) {
            int at = reserve(Long.BYTES);
            LONGS.set(bytes, at, value);
        }

        void putBytes(byte[] source, int from, int length) {
            int at = reserve(length);
            System.arraycopy(source, from, bytes, at, length);
        }

        private int reserve(int length) {
            int at = size;
            size += length;
            if (size > bytes.length) {
                bytes = Arrays.copyOf(bytes, size + size / 2);
            }
            return at;
        }
    }
}
