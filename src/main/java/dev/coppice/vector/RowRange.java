package dev.coppice.vector;

import java.util.List;

/** The rows of some vectors from one place up to another, for a reader that needs no copy of them. */
public record RowRange(Batch batch, int from, int to) {
    /** Of a BIGNUMERIC, the widest of the values that are objects. */
    private static final int OBJECT_BYTES = 32;

    public int size() {
        return to - from;
    }

    public static int rowsIn(List<RowRange> ranges) {
        return ranges.stream().mapToInt(RowRange::size).sum();
    }

    /** About what they take laid out by column, with eight bytes for each value or offset. */
    public long bytes() {
        return bytes(batch.columns(), from, to);
    }

    private static long bytes(List<Vector> vectors, int from, int to) {
        long bytes = 0;
        for (Vector vector : vectors) {
            bytes += (long) Long.BYTES * (to - from) + contents(vector, from, to);
        }
        return bytes;
    }

    private static long contents(Vector vector, int from, int to) {
        if (vector instanceof Vector.Binaries binaries) {
            return binaries.offsets()[to] - binaries.offsets()[from];
        } else if (vector instanceof Vector.Lists lists) {
            return bytes(List.of(lists.elements()), lists.offsets()[from], lists.offsets()[to]);
        } else if (vector instanceof Vector.Structs structs) {
            return bytes(structs.fields(), from, to);
        } else if (vector instanceof Vector.Numerics) {
            return (long) Long.BYTES * (to - from);
        }
        return vector instanceof Vector.Objects ? (long) OBJECT_BYTES * (to - from) : 0;
    }
}
