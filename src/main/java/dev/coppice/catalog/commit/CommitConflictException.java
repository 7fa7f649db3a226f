package dev.coppice.catalog.commit;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.TableId;

/**
 * A {@link TableOperation} was refused because its table has changed since the version that it was based on. Nothing was
 * committed, so the caller may read the table again and repeat its work.
 */
public final class CommitConflictException extends CoppiceException {
    private final transient TableOperation operation;

    CommitConflictException(TableOperation operation) {
        super(Reason.INVALID_QUERY, message(operation.base().id()));
        this.operation = operation;
    }

    private static String message(TableId table) {
        return "Could not serialize access to table " + table.project() + ":" + table.dataset() + "." + table.table()
                + " due to concurrent update";
    }

    public TableOperation operation() {
        return operation;
    }

    public TableId table() {
        return operation.base().id();
    }
}
