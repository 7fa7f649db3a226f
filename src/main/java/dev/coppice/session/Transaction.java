package dev.coppice.session;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect;
import dev.coppice.metadata.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An open transaction holds the snapshot that it began with, its changes, and its locks. It never waits for a lock, so there
 * are no deadlocks. As in BigQuery, one that meets another's change to a table is aborted.
 */
public final class Transaction {
    private final String id = UUID.randomUUID().toString();
    private final CompletableFuture<Effect.TransactionState> outcome = new CompletableFuture<>();
    private final Instant began;
    private final Snapshot start;
    private final OpenTransactions.Entry entry;
    private final TableLocks locks;
    private final List<Consumer<Draft>> changes = new ArrayList<>();
    private final Set<TableId> locked = new HashSet<>();
    /** Why it can no longer commit. */
    private @Nullable CoppiceException doom;
    /** The tables that it had locked, while it is suspended. */
    private @Nullable List<TableId> yielded;

    Transaction(Instant began, Snapshot start, OpenTransactions.Entry entry, TableLocks locks) {
        this.began = began;
        this.start = start;
        this.entry = entry;
        this.locks = locks;
    }

    public String id() {
        return id;
    }

    Instant began() {
        return began;
    }

    /** Tells the listener what became of it, once it has ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the listener.
    public void whenEnded(Consumer<Effect.TransactionState> listener) {
        outcome.thenAccept(listener);
    }

    public static CoppiceException aborted(TableId table) {
        return CoppiceException.invalidQuery("Transaction is aborted due to concurrent update against table " + table);
    }

    /** Holds the table until the transaction ends, provided that no one else has changed its rows since the start. */
    void lock(TableId table) {
        if (!tryLock(table)) {
            throw aborted(table);
        }
    }

    private boolean tryLock(TableId table) {
        if (!locked.contains(table) && locks.tryLock(table)) {
            locked.add(table);
        }
        if (!locked.contains(table) || entry.missed(table)) {
            doom(aborted(table));
            return false;
        }
        return true;
    }

    void doom(CoppiceException cause) {
        doom = cause;
    }

    /** Gives up its locks while its client is away, so that it holds nobody up. */
    void suspend() {
        if (yielded == null) {
            yielded = List.copyOf(locked);
            locked.forEach(locks::unlock);
            locked.clear();
            entry.letGo();
        }
    }

    /** Takes them back. If another job has used one meanwhile, the transaction can no longer commit. */
    void resume() {
        if (yielded != null) {
            entry.hold();
            yielded.forEach(this::tryLock);
            yielded = null;
        }
    }

    void add(Consumer<Draft> change) {
        changes.add(change);
    }

    /** A handler that swallows the conflict cannot commit the rest. */
    void applyTo(Draft draft) {
        if (doom != null) {
            throw doom;
        }
        changes.forEach(change -> change.accept(draft));
    }

    /** The locked tables that it has written to, given how they look to it now. */
    List<TableId> mutated(Snapshot own) {
        return locked.stream()
                .filter(table -> !own.findTable(table)
                        .map(Table::version)
                        .equals(start.findTable(table).map(Table::version)))
                .toList();
    }

    void committed() {
        outcome.complete(Effect.TransactionState.COMMITTED);
    }

    void end() {
        locked.forEach(locks::unlock);
        entry.close();
        outcome.complete(Effect.TransactionState.ROLLED_BACK);
    }
}
