package dev.coppice.storage;

import java.util.Arrays;

/** {@link Packed} rows in memory. It starts small, since a write may have one for each of thousands of partitions. */
final class RowBuffer {
    private static final int FIRST_PAGE = 512;

    /** Below the size that G1 treats as humongous. */
    private static final int LARGEST_PAGE = 256 << 10;

    private byte[][] pages = new byte[4][];
    private int pageCount;
    private byte[] page = {};
    private int filled;

    /** For each row, its page above and its offset below. */
    private long[] addresses = {};

    private int size;
    private long packedBytes;
    private long pageBytes;

    void add(byte[] source, int row) {
        int length = Packed.length(source, row);
        if (length + Packed.SLACK > page.length - filled) {
            addPage(length + Packed.SLACK);
        }
        if (size == addresses.length) {
            addresses = Arrays.copyOf(addresses, size + size / 2 + 8);
        }
        System.arraycopy(source, row, page, filled, length);
        addresses[size++] = (long) (pageCount - 1) << Integer.SIZE | filled;
        filled += length;
        packedBytes += length;
    }

    private void addPage(int atLeast) {
        page = new byte[Math.max(atLeast, (int) Math.min(LARGEST_PAGE, FIRST_PAGE + pageBytes / 4))];
        if (pageCount == pages.length) {
            pages = Arrays.copyOf(pages, 2 * pageCount);
        }
        pages[pageCount++] = page;
        pageBytes += page.length;
        filled = 0;
    }

    int size() {
        return size;
    }

    long packedBytes() {
        return packedBytes;
    }

    /** What it holds, and what sorting it will need. */
    long memoryBytes() {
        return pageBytes + 3L * Long.BYTES * addresses.length;
    }

    boolean fillsFile() {
        return size >= FileShape.MAX_ROWS || packedBytes >= FileShape.MAX_BYTES;
    }

    byte[] page(int row) {
        return pages[(int) (addresses[row] >>> Integer.SIZE)];
    }

    int offset(int row) {
        return (int) addresses[row];
    }

    /** By key. Rows with equal keys keep their order. */
    void sort() {
        if (size > 1 && Packed.keyLength(page(0), offset(0)) > 0) {
            sort(0, size, 0, new long[size], new long[size]);
        }
    }

    /**
     * Sorts rows whose keys agree in their first {@code depth} bytes. Each row's next few bytes and its place make one
     * long, so the comparisons touch no row; those that tie are sorted again by the bytes after.
     */
    private void sort(int from, int to, int depth, long[] digits, long[] moved) {
        int width = Long.numberOfLeadingZeros(to - from) / Byte.SIZE;
        long placeMask = -1L >>> width * Byte.SIZE;
        for (int row = from; row < to; row++) {
            digits[row] = (keyBytes(row, depth) & ~placeMask | row - from) ^ Long.MIN_VALUE;
        }
        Arrays.sort(digits, from, to);
        for (int row = from; row < to; row++) {
            moved[row] = addresses[from + (int) (digits[row] & placeMask)];
        }
        System.arraycopy(moved, from, addresses, from, to - from);
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && ((digits[end] ^ digits[start]) & ~placeMask) == 0) {
                end++;
            }
            if (end - start > 1 && Packed.keyLength(page(start), offset(start)) > depth + width) {
                sort(start, end, depth + width, digits, moved);
            }
        }
    }

    /** Eight bytes of a row's key, with zeros past its end. */
    private long keyBytes(int row, int depth) {
        byte[] bytes = page(row);
        int left = Packed.keyLength(bytes, offset(row)) - depth;
        long value = Packed.getBytes(bytes, offset(row) + Packed.HEADER + depth);
        return left >= Long.BYTES ? value : value & ~(-1L >>> Byte.SIZE * left);
    }

    RowCursor cursor() {
        return new RowCursor() {
            private int row = -1;

            @Override
            public boolean advance() {
                return ++row < size;
            }

            @Override
            public byte[] bytes() {
                return page(row);
            }

            @Override
            public int offset() {
                return RowBuffer.this.offset(row);
            }
        };
    }
}
