package dev.coppice.session;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.PendingWrite;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies changes to its own snapshot alone, where later statements find them. It writes nothing and locks nothing. */
final class DryRunCommitter implements Committer {
    private final Leases leases;
    private Snapshot snapshot;
    private @Nullable Snapshot beforeTransaction;

    /** @param transaction the catalog as a transaction that is open already sees it */
    DryRunCommitter(Leases leases, @Nullable Snapshot transaction) {
        Snapshot latest = leases.latest();
        this.leases = leases;
        this.snapshot = transaction == null ? latest : transaction;
        this.beforeTransaction = transaction == null ? null : latest;
    }

    @Override
    public void serve(Progress job, Runnable beforeCommit) {}

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public Snapshot grants() {
        return beforeTransaction == null ? snapshot : beforeTransaction;
    }

    /** Its own, which may have tables that the catalog lacks. It reads their footers, so it needs the lease too. */
    @Override
    public Snapshot withPast() {
        leases.withPast();
        return grants();
    }

    @Override
    public void refresh() {}

    @Override
    public List<DataFile> write(Function<PendingWrite, List<DataFile>> filling) {
        return List.of();
    }

    @Override
    public void commit(Consumer<Draft> change, Instant now) {
        snapshot = changed(snapshot, change, now);
    }

    private static Snapshot changed(Snapshot before, Consumer<Draft> change, Instant now) {
        Draft draft = new Draft(before, now);
        change.accept(draft);
        return draft.finish();
    }

    @Override
    public void commitAtOnce(Consumer<Draft> change, Instant now) {
        if (beforeTransaction != null) {
            beforeTransaction = changed(beforeTransaction, change, now);
        }
        commit(change, now);
    }

    @Override
    public <T> T mutating(TableId table, Supplier<T> work) {
        return work.get();
    }

    @Override
    public boolean isOpen() {
        return beforeTransaction != null;
    }

    @Override
    public Optional<Transaction> current() {
        return Optional.empty();
    }

    @Override
    public void begin() {
        beforeTransaction = snapshot;
    }

    @Override
    public void commit() {
        beforeTransaction = null;
    }

    @Override
    public void rollBack() {
        snapshot = Objects.requireNonNull(beforeTransaction);
        beforeTransaction = null;
    }

    @Override
    public void close() {}
}
