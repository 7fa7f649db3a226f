package dev.coppice.execution.write;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.session.Transaction;

/** A table changed between a statement's reading and its commit. Outside a transaction the statement runs again. */
public final class Conflict extends RuntimeException {
    private final transient TableId table;

    public Conflict(TableId table) {
        super(null, null, false, false);
        this.table = table;
    }

    public CoppiceException abortingTransaction() {
        return Transaction.aborted(table);
    }

    public CoppiceException forUser() {
        return TableWrites.conflict(table);
    }
}
