package dev.coppice.execution.query;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An engine's rows, which fail if their files changed while it read them. So does a failure of the engine, which would
 * otherwise hide its cause.
 */
final class ConfirmedRows implements RowStream {
    private final Runnable confirm;
    private final Runnable findFault;
    private final boolean eachBatch;
    private final RowStream rows;
    private boolean unconfirmed;

    /** For a reader that gives out and commits nothing before it has read the last row, or closed the stream. */
    static RowStream atTheEnd(Supplier<RowStream> start, Runnable confirm, Runnable findFault) {
        return new ConfirmedRows(start, confirm, findFault, false);
    }

    /** For a reader that passes rows on as they come. */
    static RowStream batchByBatch(Supplier<RowStream> start, Runnable confirm) {
        return new ConfirmedRows(start, confirm, () -> {}, true);
    }

    private ConfirmedRows(Supplier<RowStream> start, Runnable confirm, Runnable findFault, boolean eachBatch) {
        this.confirm = confirm;
        this.findFault = findFault;
        this.eachBatch = eachBatch;
        try {
            this.rows = start.get();
        } catch (RuntimeException e) {
            throw explained(e);
        }
    }

    @Override
    public @Nullable Batch next() {
        Batch batch;
        try {
            batch = rows.next();
        } catch (RuntimeException e) {
            throw explained(e);
        }
        unconfirmed = true;
        if (batch == null || eachBatch) {
            confirm();
        }
        return batch;
    }

    /** The engine does not say which file it could not read. */
    private RuntimeException explained(RuntimeException failure) {
        confirm();
        if (failure instanceof CoppiceException known && known.reason() == Reason.INVALID) {
            findFault.run();
        }
        return failure;
    }

    private void confirm() {
        unconfirmed = false;
        confirm.run();
    }

    @Override
    public void close() {
        rows.close();
        if (unconfirmed) {
            confirm();
        }
    }
}
