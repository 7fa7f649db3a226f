package dev.coppice.engine;

import dev.coppice.sql.function.TextSlice;
import dev.coppice.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This estimates the memory that a value takes in an engine, which is not the logical size that BigQuery bills. */
public final class ValueSizes {

    private ValueSizes() {}

    /** Roughly what a value takes in a vector. */
    public static long bytes(@Nullable Object value) {
        long bytes = Long.BYTES;
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof TextSlice slice) {
            bytes += slice.length();
        } else if (value instanceof Bytes binary) {
            bytes += binary.array().length;
        } else if (value instanceof List<?> parts) {
            for (Object part : parts) {
                bytes += bytes(part);
            }
        }
        return bytes;
    }
}
