package dev.coppice.execution.script;

import dev.coppice.catalog.commit.CommitConflictException;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.Report;
import dev.coppice.session.Session;
import dev.coppice.session.Transaction;
import dev.coppice.sql.grammar.GoogleSqlParser.TransactionStepContext;
import java.util.Locale;

/** Runs a script's BEGIN, COMMIT and ROLLBACK. */
final class TransactionControl {
    private final Session session;

    /** A handler's ROLLBACK then has nothing left to do, and must not hide the cause behind an error of its own. */
    private boolean commitFailed;

    TransactionControl(Session session) {
        this.session = session;
    }

    Outcome run(TransactionStepContext node) {
        String keyword = node.kind.getText().toUpperCase(Locale.ROOT);
        boolean isRolledBack = commitFailed && node.ROLLBACK() != null;
        commitFailed = false;
        if (node.BEGIN() != null) {
            begin();
        } else if (session.inTransaction()) {
            end(node);
        } else if (!isRolledBack) {
            throw CoppiceException.invalidQuery(keyword + " TRANSACTION needs a transaction that has begun");
        }
        return Outcome.of(Report.of(keyword + "_TRANSACTION"));
    }

    private void begin() {
        if (session.inTransaction()) {
            throw CoppiceException.invalidQuery("A transaction has already begun, and transactions cannot be nested");
        }
        session.transactions().begin();
    }

    private void end(TransactionStepContext node) {
        if (node.ROLLBACK() != null) {
            session.transactions().rollBack();
            return;
        }
        try {
            session.transactions().commit();
        } catch (RuntimeException e) {
            commitFailed = true;
            throw e instanceof CommitConflictException conflict ? Transaction.aborted(conflict.table()) : e;
        }
    }
}
