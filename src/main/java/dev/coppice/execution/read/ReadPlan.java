package dev.coppice.execution.read;

import dev.coppice.access.Need;
import dev.coppice.sql.plan.Rel;
import java.time.Instant;
import java.util.List;

/**
 * Holds all that it takes to give the same rows in the same order, any number of times.
 *
 * @param query gives the selected columns, whole, of whichever blocks it is handed
 * @param ordered whether a query has sorted the rows
 * @param needs the rights that it relies on
 */
record ReadPlan(
        Rel query, List<FieldSelection> fields, List<ReadBlock> blocks, boolean ordered, List<Need> needs, Hold hold) {
    /** Keeps the blocks' files. */
    interface Hold extends AutoCloseable {
        /** Throws if they have gone all the same. */
        void check();

        default Instant until() {
            return Instant.MAX;
        }

        @Override
        void close();
    }
}
