package dev.coppice.job.result;

import dev.coppice.model.Batch;
import dev.coppice.model.Bytes;
import dev.coppice.model.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Roughly how much of the heap a batch takes. */
final class BatchSizes {
    private static final int OBJECT = 48;

    private BatchSizes() {}

    static long of(Batch batch) {
        return batch.columns().stream()
                .mapToLong(vector -> 2 * OBJECT + 8L * batch.size() + contents(vector))
                .sum();
    }

    private static long contents(Vector vector) {
        if (vector instanceof Vector.Binaries binaries) {
            return binaries.data().length;
        }
        return vector instanceof Vector.Objects objects
                ? Arrays.stream(objects.values()).mapToLong(BatchSizes::ofValue).sum()
                : 0;
    }

    private static long ofValue(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return OBJECT + parts.stream().mapToLong(BatchSizes::ofValue).sum();
        }
        if (value instanceof String text) {
            return OBJECT + text.length();
        }
        return value instanceof Bytes bytes ? OBJECT + bytes.length() : OBJECT;
    }
}
