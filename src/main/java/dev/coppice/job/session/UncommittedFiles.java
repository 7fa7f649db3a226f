package dev.coppice.job.session;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Draft;
import dev.coppice.catalog.UnknownOutcomeException;
import dev.coppice.model.DataFile;
import dev.coppice.storage.Storage;
import dev.coppice.storage.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The files that a session has written and not yet committed. */
final class UncommittedFiles {
    private final Storage storage;
    private final List<Write> writes = new ArrayList<>();
    private final List<DataFile> files = new ArrayList<>();

    UncommittedFiles(Storage storage) {
        this.storage = storage;
    }

    List<DataFile> add(Function<Write, List<DataFile>> filling) {
        Write write = storage.begin();
        writes.add(write);
        List<DataFile> added = filling.apply(write);
        files.addAll(added);
        return added;
    }

    /** Commits a change that may use the files. If the change throws, they stay, for another try. */
    void commit(Catalog catalog, Consumer<Draft> change) {
        try {
            catalog.commit(change, files);
        } catch (UnknownOutcomeException e) {
            // The next start settles them by what the catalog then holds.
            writes.forEach(Write::leavePending);
            discard();
            throw e;
        }
        writes.forEach(Write::keep);
        discard();
    }

    void discard() {
        writes.forEach(Write::close);
        writes.clear();
        files.clear();
    }
}
