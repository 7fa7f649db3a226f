package dev.coppice.execution.result;

import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;

/** Roughly how much of the heap a batch takes. */
final class BatchSizes {
    private static final int OBJECT = 48;

    private BatchSizes() {}

    static long of(Batch batch) {
        return batch.columns().stream()
                .mapToLong(vector -> of(vector, batch.size()))
                .sum();
    }

    private static long of(Vector vector, int size) {
        return 2 * OBJECT + 8L * size + contents(vector, size);
    }

    private static long contents(Vector vector, int size) {
        if (vector instanceof Vector.Binaries binaries) {
            return binaries.data().length;
        }
        if (vector instanceof Vector.Lists lists) {
            return of(lists.elements(), lists.elementCount());
        }
        if (vector instanceof Vector.Structs structs) {
            return structs.fields().stream().mapToLong(field -> of(field, size)).sum();
        }
        if (vector instanceof Vector.Numerics) {
            return 8L * size;
        }
        return vector instanceof Vector.Objects ? 2L * OBJECT * size : 0;
    }
}
