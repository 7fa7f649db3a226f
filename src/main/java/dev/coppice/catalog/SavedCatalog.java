package dev.coppice.catalog;

import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.UnknownOutcomeException;
import dev.coppice.catalog.repository.SnapshotStore;
import dev.coppice.catalog.snapshot.HistoryDiff;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.metadata.DataFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Saves the catalog's commits, and knows which files they have left behind. Readers may be ahead of it: by an expiry, a
 * rewind or a seed. It is used only in a writer's turn.
 */
final class SavedCatalog {
    private static final int MOST_UNSAVED_AUDIT = 1000;

    private final SnapshotStore store;
    private final boolean ephemeral;
    private final FileReferences references;
    private final List<AuditEntry> unsavedAudit = new ArrayList<>();
    private Snapshot snapshot = Snapshot.EMPTY;
    private boolean inDoubt;

    /** The files of the commits that are held back. Null unless they are. */
    private @Nullable Set<DataFile> held;

    SavedCatalog(SnapshotStore store, boolean ephemeral, FileReferences references) {
        this.store = store;
        this.ephemeral = ephemeral;
        this.references = references;
    }

    /** Forgets whatever is not in the database. */
    Snapshot load(long commit) {
        Snapshot loaded = store.load().implyingProjects(snapshot.impliesProjects());
        references.reset(loaded, store.droppedFiles(), commit);
        inDoubt = false;
        snapshot = loaded;
        unsavedAudit.clear();
        return loaded;
    }

    /** From a save that failed until the next {@link #load}. */
    boolean isInDoubt() {
        return inDoubt;
    }

    boolean isHolding() {
        return held != null;
    }

    boolean isBehind(Snapshot visible) {
        return snapshot != visible && held == null;
    }

    Snapshot implyProjects() {
        snapshot = snapshot.implyingProjects(true);
        return snapshot;
    }

    /** Until {@link #stopHolding}, no commit is saved. The first one after it saves them all. */
    void holdBack() {
        held = new HashSet<>();
    }

    /** Returns the files that were written meanwhile. */
    Set<DataFile> stopHolding() {
        Set<DataFile> written = Objects.requireNonNull(held);
        held = null;
        return written;
    }

    /** @param base what the draft was made from */
    void save(Snapshot base, Draft draft, Collection<DataFile> written, long commit) {
        if (held != null) {
            hold(base, draft, written, held);
            return;
        }
        SnapshotDiff difference = SnapshotDiff.between(snapshot, draft.snapshot());
        HistoryDiff past = HistoryDiff.between(snapshot, draft.snapshot());
        if (ephemeral) {
            keepInMemory(draft);
            references.drop(references.count(difference, past, written, commit));
        } else {
            store.checkWritable(difference);
            List<FileReferences.Dropped> dropped = references.count(difference, past, written, commit);
            write(draft, difference, past, dropped);
            references.drop(dropped);
        }
        snapshot = draft.snapshot();
    }

    /** Saves only the new files, as ones that no table has, so that the start after a kill deletes them. */
    private void hold(Snapshot base, Draft draft, Collection<DataFile> written, Set<DataFile> earlier) {
        Set<DataFile> fresh = new HashSet<>(written);
        SnapshotDiff.between(base, draft.snapshot()).files().forEach(change -> fresh.addAll(change.added()));
        fresh.removeAll(earlier);
        if (!fresh.isEmpty() && !ephemeral) {
            saveBeside(List.copyOf(fresh), List.of(), () -> {});
        }
        earlier.addAll(fresh);
        auditLater(draft);
    }

    private void write(Draft draft, SnapshotDiff difference, HistoryDiff past, List<FileReferences.Dropped> dropped) {
        try {
            store.save(
                    difference,
                    past,
                    dropped.stream().map(FileReferences.Dropped::file).toList(),
                    Stream.concat(unsavedAudit.stream(), draft.audited().stream())
                            .toList(),
                    draft::writeAlongside);
        } catch (RuntimeException e) {
            inDoubt = true;
            throw new UnknownOutcomeException(e);
        }
        unsavedAudit.clear();
    }

    /** No later start reads the snapshot back, so the database gets only what is read from it: accounts and the audit log. */
    private void keepInMemory(Draft draft) {
        if (draft.writesAlongside() || unsavedAudit.size() >= MOST_UNSAVED_AUDIT) {
            saveAudit(draft::writeAlongside);
        }
        auditLater(draft);
    }

    /** Its entries go with the next save. */
    void auditLater(Draft draft) {
        unsavedAudit.addAll(draft.audited());
    }

    void saveAudit(Runnable alongside) {
        saveBeside(List.of(), unsavedAudit, alongside);
        unsavedAudit.clear();
    }

    /** Leaves the saved snapshot as it is. */
    private void saveBeside(List<DataFile> dropped, List<AuditEntry> audited, Runnable alongside) {
        store.save(
                SnapshotDiff.between(snapshot, snapshot),
                HistoryDiff.between(snapshot, snapshot),
                dropped,
                audited,
                alongside);
    }
}
