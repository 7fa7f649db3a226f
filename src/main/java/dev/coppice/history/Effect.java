package dev.coppice.history;

import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import org.jspecify.annotations.Nullable;

/**
 * Records what a statement did to the catalog, or which table a job wrote.
 *
 * @param rows how many a query wrote to its destination; null for other jobs, and in the records of 0.1.0
 * @param transaction what became of the transaction that it was part of, if there was one
 * @param renamed the name that a table has after RENAME TO
 */
public record Effect(
        Operation operation,
        ResourceId target,
        @Nullable Long rows,
        @Nullable TransactionState transaction,
        @Nullable TableId renamed) {

    public enum Operation {
        CREATE,
        REPLACE,
        ALTER,
        /** An alteration that asked for what was so already. */
        KEEP,
        DROP,
        SKIP,
        WRITE
    }

    public enum TransactionState {
        OPEN,
        COMMITTED,
        ROLLED_BACK,
        /** The server stopped during a job that may have committed it. */
        UNKNOWN
    }

    Effect within(TransactionState state) {
        return new Effect(operation, target, rows, state, renamed);
    }
}
