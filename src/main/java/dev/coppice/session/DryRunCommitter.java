package dev.coppice.session;

import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.PendingWrite;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies changes to its own snapshot alone, where later statements find them. It writes nothing and locks nothing. */
final class DryRunCommitter implements Committer {
    private Snapshot snapshot;
    private @Nullable Snapshot beforeTransaction;

    DryRunCommitter(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public Snapshot grants() {
        return snapshot;
    }

    @Override
    public void refresh() {}

    @Override
    public List<DataFile> write(Function<PendingWrite, List<DataFile>> filling) {
        return List.of();
    }

    @Override
    public void commit(Consumer<Draft> change, Instant now) {
        Draft draft = new Draft(snapshot, now);
        change.accept(draft);
        snapshot = draft.snapshot();
    }

    @Override
    public void commitAtOnce(Consumer<Draft> change, Instant now) {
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
