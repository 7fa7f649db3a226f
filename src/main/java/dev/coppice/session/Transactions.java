package dev.coppice.session;

/** Begins and ends a session's multi-statement transactions, of which at most one is open at a time. */
public interface Transactions {
    boolean isOpen();

    void begin();

    /** If it fails, the transaction is rolled back. */
    void commit();

    void rollBack();
}
