package dev.coppice.session;

import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.User;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers all that statements leave for later ones. A job has its own, unless it borrows that of a client session. */
record SessionState(Committer committer, Needs needs, Leases leases, Locals locals, DatasetId temporaryDataset) {
    static SessionState ofRun(Sessions shared, User user, ProjectId project) {
        Needs needs = new Needs();
        Leases leases = new Leases(shared.catalog());
        return new SessionState(
                new DurableCommitter(shared, user, needs, leases),
                needs,
                leases,
                new Locals(),
                DatasetId.temporary(project));
    }

    static SessionState ofDryRun(Catalog catalog, Summary start) {
        Needs needs = new Needs();
        needs.carry(start.reads());
        Leases leases = new Leases(catalog);
        return new SessionState(
                new DryRunCommitter(leases, start.transaction()),
                needs,
                leases,
                start.locals().copy(),
                start.temporaryDataset());
    }

    /**
     * A copy that other threads may read.
     *
     * @param transaction the catalog as the open transaction sees it
     */
    record Summary(
            Locals locals,
            long size,
            List<Need> reads,
            @Nullable Snapshot transaction,
            DatasetId temporaryDataset) {
        static Summary empty(ProjectId project) {
            return new Summary(new Locals(), 0, List.of(), null, DatasetId.temporary(project));
        }
    }

    /** Ends a job of a client session. Only a transaction keeps files from being deleted until the next one. */
    Summary pause(Catalog catalog) {
        boolean inTransaction = committer.isOpen();
        needs.nextStatement(inTransaction);
        if (!inTransaction) {
            release();
            Snapshot latest = catalog.snapshot();
            if (locals.isEmpty()
                    && (!latest.exists(temporaryDataset)
                            || latest.tables(temporaryDataset).isEmpty())) {
                // Nothing that was read lives on, so later results need no right to it.
                needs.dropCarried();
            }
        }
        return new Summary(
                locals.copy(),
                locals.size(),
                needs.carried(),
                inTransaction ? committer.snapshot() : null,
                temporaryDataset);
    }

    /** Rolls back, and frees files and locks. */
    void release() {
        try {
            committer.close();
        } finally {
            leases.release();
        }
    }

    /** The same, and drops the temporary tables. */
    void end(Catalog catalog) {
        release();
        if (catalog.snapshot().exists(temporaryDataset)) {
            catalog.commit(draft -> draft.dropDataset(temporaryDataset, true));
        }
    }
}
