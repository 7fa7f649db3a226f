package dev.coppice.session;

import java.util.Optional;

/** Begins and ends a session's multi-statement transactions, of which at most one is open at a time. */
public interface Transactions {
    boolean isOpen();

    /** The open one. A dry run has none to give. */
    Optional<Transaction> current();

    void begin();

    /** If it fails, the transaction is rolled back. */
    void commit();

    void rollBack();
}
