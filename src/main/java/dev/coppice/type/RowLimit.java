package dev.coppice.type;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;

/** These checks refuse a row that is larger than BigQuery allows. */
public final class RowLimit {
    private static final long MAX_BYTES = 100 << 20;

    private RowLimit() {}

    /** For a row on its way to a table. */
    public static void checkStored(long bytes) {
        check(bytes, "");
    }

    /** For a row that a query gives. */
    public static void checkComputed(long bytes) {
        check(bytes, "Resources exceeded during query execution: ");
    }

    private static void check(long bytes, String prefix) {
        if (bytes > MAX_BYTES) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    prefix + "A row is larger than the limit of " + ByteSizes.format(MAX_BYTES) + ".");
        }
    }
}
