package dev.coppice.session;

import dev.coppice.access.Access;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.User;
import dev.coppice.storage.PendingWrite;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Commits each change to the catalog as it comes, or all those of a transaction together at its end. */
final class DurableCommitter implements Committer {
    private final Sessions shared;
    private final User user;
    private final Needs needs;
    private final Leases leases;
    private final UncommittedFiles uncommitted;
    private Progress progress = new Progress();
    private Runnable beforeCommit = () -> {};
    private Snapshot snapshot;
    private @Nullable Transaction transaction;
    private Author.@Nullable Job job;
    private long commits;

    DurableCommitter(Sessions shared, User user, Needs needs, Leases leases) {
        this.shared = shared;
        this.user = user;
        this.needs = needs;
        this.leases = leases;
        this.uncommitted = new UncommittedFiles(shared.storage(), shared.catalog());
        this.snapshot = Snapshot.EMPTY;
    }

    @Override
    public void serve(Progress next, Runnable hook) {
        progress = next;
        job = null;
        beforeCommit = hook;
        current().ifPresent(Transaction::resume);
        refresh();
    }

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    /** The latest, even inside a transaction, so that a revoked grant holds at once. */
    @Override
    public Snapshot grants() {
        return shared.catalog().snapshot();
    }

    @Override
    public Snapshot withPast() {
        return leases.withPast();
    }

    @Override
    public void attributeTo(Author.Job running) {
        job = running;
    }

    @Override
    public void refresh() {
        if (transaction == null) {
            uncommitted.discard();
            leases.release();
            snapshot = leases.latest();
        }
    }

    @Override
    public List<DataFile> write(Function<PendingWrite, List<DataFile>> filling) {
        return uncommitted.add(filling);
    }

    @Override
    public void commit(Consumer<Draft> change, Instant now) {
        if (transaction == null) {
            publish(change);
            return;
        }
        Draft draft = new Draft(snapshot, now);
        change.accept(draft);
        transaction.add(change);
        snapshot = draft.snapshot();
    }

    @Override
    public void commitAtOnce(Consumer<Draft> change, Instant now) {
        shared.catalog().commit(change);
        commit(change, now);
    }

    private void publish(Consumer<Draft> change) {
        beforeCommit.run();
        commits++;
        uncommitted.commit(draft -> {
            needs.checkForCommit(new Access(shared.accounts().current(user), draft.snapshot()));
            draft.actAs(user, job);
            change.accept(draft);
        });
        snapshot = leases.latest();
    }

    @Override
    public <T> T mutating(TableId table, Supplier<T> work) {
        if (transaction != null) {
            transaction.lock(table);
            return work.get();
        }
        shared.locks().lock(table, progress);
        long before = commits;
        try {
            return work.get();
        } finally {
            if (commits != before) {
                shared.transactions().mutated(table);
            }
            shared.locks().unlock(table);
        }
    }

    @Override
    public boolean isOpen() {
        return transaction != null;
    }

    @Override
    public Optional<Transaction> current() {
        return Optional.ofNullable(transaction);
    }

    @Override
    public void begin() {
        OpenTransactions.Entry entry = shared.transactions().enter();
        try {
            refresh();
        } finally {
            transaction = new Transaction(shared.now(), snapshot, entry, shared.locks());
        }
    }

    @Override
    public void commit() {
        Transaction ending = Objects.requireNonNull(transaction);
        List<TableId> mutated = ending.mutated(snapshot);
        try {
            progress.check();
            publish(ending::applyTo);
            ending.committed();
        } finally {
            mutated.forEach(shared.transactions()::mutated);
            endTransaction();
            refresh();
        }
    }

    @Override
    public void rollBack() {
        endTransaction();
        refresh();
    }

    private void endTransaction() {
        if (transaction != null) {
            transaction.end();
            transaction = null;
        }
    }

    @Override
    public void close() {
        endTransaction();
        uncommitted.discard();
        // An idle client session would otherwise keep an old catalog in memory.
        snapshot = Snapshot.EMPTY;
    }
}
