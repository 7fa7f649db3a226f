package dev.coppice.job.statement;

import dev.coppice.job.session.Transaction;
import dev.coppice.job.write.TableWrites;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.TableId;

/** A table changed between a statement's reading and its commit. Outside a transaction the statement runs again. */
final class Conflict extends RuntimeException {
    private final transient TableId table;

    Conflict(TableId table) {
        super(null, null, false, false);
        this.table = table;
    }

    CoppiceException abortingTransaction() {
        return Transaction.aborted(table);
    }

    CoppiceException forUser() {
        return TableWrites.conflict(table);
    }
}
