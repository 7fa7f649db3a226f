package dev.coppice.session;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.UnknownOutcomeException;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.PendingWrite;
import dev.coppice.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Owns the files that a session has written and not yet committed. */
final class UncommittedFiles {
    private final Storage storage;
    private final Catalog catalog;
    private final List<PendingWrite> writes = new ArrayList<>();
    private final List<DataFile> files = new ArrayList<>();

    UncommittedFiles(Storage storage, Catalog catalog) {
        this.catalog = catalog;
        this.storage = storage;
    }

    List<DataFile> add(Function<PendingWrite, List<DataFile>> filling) {
        PendingWrite write = storage.begin(catalog::makeRoom);
        writes.add(write);
        List<DataFile> added = filling.apply(write);
        files.addAll(added);
        return added;
    }

    /** Commits a change that may use the files. If the change throws, they stay, for another try. */
    void commit(Consumer<Draft> change) {
        try {
            catalog.commit(change, files);
        } catch (UnknownOutcomeException e) {
            // The next start settles them by what the catalog then holds.
            writes.forEach(PendingWrite::leavePending);
            discard();
            throw e;
        }
        writes.forEach(PendingWrite::keep);
        discard();
    }

    void discard() {
        writes.forEach(PendingWrite::close);
        writes.clear();
        files.clear();
    }
}
