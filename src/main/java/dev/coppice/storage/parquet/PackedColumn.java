package dev.coppice.storage.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;

/**
 * A packed column is a {@link FlatColumn} in one array, to wait in memory or in a spill: a header, a bit for each NULL,
 * the other cells' numbers as distances from the least in as few bytes as hold them, and then their bytes.
 */
public final class PackedColumn {
    /** Cells are read eight bytes at a time, so a packed column has this many to spare at its end. */
    public static final int SLACK = Long.BYTES;

    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int HEADER = 2 + Integer.BYTES + Long.BYTES;

    /** A column of nothing but NULLs has only the first byte of a header. */
    private static final byte[] NULL_NUMBERS = {0};

    private static final byte[] NULL_BYTES = {1};

    private PackedColumn() {}

    public static byte[] pack(FlatColumn cells) {
        if (cells.isAllNull()) {
            return cells.hasBytes() ? NULL_BYTES : NULL_NUMBERS;
        }
        FlatColumn present = cells.withoutNulls();
        long[] numbers = present.numbers();
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (long number : numbers) {
            least = Math.min(least, number);
            greatest = Math.max(greatest, number);
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(greatest - least) / Byte.SIZE;
        byte[] nulls = cells.nulls().toByteArray();
        int at = HEADER + nulls.length;
        byte[] packedColumn = new byte
                [Math.toIntExact(at + (long) width * numbers.length + (cells.hasBytes() ? present.sum() : 0) + SLACK)];
        ByteBuffer.wrap(packedColumn)
                .put((byte) (cells.hasBytes() ? 1 : 0))
                .put((byte) width)
                .putLong(least)
                .putInt(nulls.length)
                .put(nulls);
        for (long number : numbers) {
            LONGS.set(packedColumn, at, number - least);
            at += width;
        }
        if (cells.hasBytes()) {
            present.copyBytes(packedColumn, at);
        }
        return packedColumn;
    }

    /** Up to eight of so many bytes, the first lowest, with zeros past their end. */
    static long word(byte[] packedColumn, int at, int length) {
        long word = (long) LONGS.get(packedColumn, at);
        return length >= Long.BYTES ? word : word & ~(-1L << Byte.SIZE * length);
    }

    /** One column of all these segments, of which there is at least one. The cells' bytes stay in the packed columns. */
    static FlatColumn unpack(List<Segment> segments, int column) {
        byte[][] packedColumns = new byte[segments.size()][];
        int size = 0;
        for (int segment = 0; segment < packedColumns.length; segment++) {
            packedColumns[segment] = segments.get(segment).packedColumns().get(column);
            size += segments.get(segment).rows();
        }
        FlatColumn cells = packedColumns[0][0] == 0
                ? FlatColumn.ofNumbers(new long[size], new BitSet())
                : new FlatColumn(new long[size], new BitSet(), packedColumns, new long[size]);
        for (int segment = 0, from = 0; segment < packedColumns.length; segment++) {
            int to = from + segments.get(segment).rows();
            int bytesAt = unpackNumbers(packedColumns[segment], cells, from, to);
            if (cells.hasBytes()) {
                placeBytes((long) segment << Integer.SIZE | bytesAt, cells, from, to);
            }
            from = to;
        }
        return cells;
    }

    /** Returns where the numbers end. */
    private static int unpackNumbers(byte[] packedColumn, FlatColumn cells, int from, int to) {
        if (packedColumn.length < HEADER) {
            cells.nulls().set(from, to);
            return 0;
        }
        ByteBuffer header = ByteBuffer.wrap(packedColumn).position(1);
        int width = header.get();
        long least = header.getLong();
        int nullBytes = header.getInt();
        long mask = width == 0 ? 0 : -1L >>> Long.SIZE - Byte.SIZE * width;
        long[] numbers = cells.numbers();
        int at = HEADER + nullBytes;
        BitSet nulls = BitSet.valueOf(header.limit(at));
        // A run of values, and then a run of NULLs.
        for (int row = 0; row < to - from; ) {
            int next = nulls.nextSetBit(row);
            int end = next < 0 ? to - from : next;
            for (; row < end; row++) {
                numbers[from + row] = least + ((long) LONGS.get(packedColumn, at) & mask);
                at += width;
            }
            row = nulls.nextClearBit(end);
            cells.nulls().set(from + end, from + row);
        }
        return at;
    }

    private static void placeBytes(long start, FlatColumn cells, int from, int to) {
        long place = start;
        for (int row = from; row < to; row++) {
            cells.places()[row] = place;
            place += cells.numbers()[row];
        }
    }
}
