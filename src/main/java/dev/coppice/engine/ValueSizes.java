package dev.coppice.engine;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How large a value is to an engine, and how large a row may be. */
public final class ValueSizes {
    private static final long MOST_ROW_BYTES = 100 << 20;

    private ValueSizes() {}

    /** Roughly what a value takes in a vector. */
    public static long bytes(@Nullable Object value) {
        long bytes = Long.BYTES;
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof Bytes binary) {
            bytes += binary.array().length;
        } else if (value instanceof List<?> parts) {
            for (Object part : parts) {
                bytes += bytes(part);
            }
        }
        return bytes;
    }

    /** For a row of a result, or a function's arguments. */
    public static void checkRow(long bytes) {
        if (bytes > MOST_ROW_BYTES) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "Resources exceeded during query execution: A row is larger than the limit of "
                            + ByteSizes.format(MOST_ROW_BYTES) + ".");
        }
    }
}
