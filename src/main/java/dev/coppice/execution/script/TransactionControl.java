package dev.coppice.execution.script;

import dev.coppice.catalog.commit.CommitConflictException;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Report;
import dev.coppice.session.Session;
import dev.coppice.session.Transaction;
import dev.coppice.sql.script.Step.Transaction.Action;

/** Runs a script's BEGIN, COMMIT and ROLLBACK. */
final class TransactionControl {
    private final Session session;

    TransactionControl(Session session) {
        this.session = session;
    }

    Outcome run(Action action) {
        // After a COMMIT that failed, a ROLLBACK has nothing to do, and must not hide the cause behind its own error.
        boolean isRolledBack = session.locals().commitFailed() && action == Action.ROLLBACK;
        session.locals().setCommitFailed(false);
        if (action == Action.BEGIN) {
            begin();
        } else if (session.inTransaction()) {
            end(action);
        } else if (!isRolledBack) {
            throw CoppiceException.invalidQuery(action + " TRANSACTION needs a transaction that has begun");
        }
        return Outcome.of(Report.of(statementType(action)));
    }

    static String statementType(Action action) {
        return action + "_TRANSACTION";
    }

    private void begin() {
        if (session.inTransaction()) {
            throw CoppiceException.invalidQuery("A transaction has already begun, and transactions cannot be nested");
        }
        session.transactions().begin();
    }

    private void end(Action action) {
        if (action == Action.ROLLBACK) {
            session.transactions().rollBack();
            return;
        }
        try {
            session.transactions().commit();
        } catch (RuntimeException e) {
            session.locals().setCommitFailed(true);
            throw e instanceof CommitConflictException conflict ? Transaction.aborted(conflict.table()) : e;
        }
    }
}
