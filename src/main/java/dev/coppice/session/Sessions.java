package dev.coppice.session;

import dev.coppice.access.Accounts;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.User;
import dev.coppice.storage.Storage;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all sessions share. */
public record Sessions(
        Catalog catalog,
        Accounts accounts,
        Storage storage,
        PendingTables pending,
        List<VirtualTables> virtualTables,
        Clock clock,
        OpenTransactions transactions,
        TableLocks locks) {

    public Sessions(
            Catalog catalog,
            Accounts accounts,
            Storage storage,
            PendingTables pending,
            List<VirtualTables> virtualTables,
            Clock clock) {
        this(catalog, accounts, storage, pending, virtualTables, clock, new OpenTransactions(), new TableLocks());
    }

    public Session open(User user, ProjectId project, @Nullable DatasetId defaultDataset, Progress progress) {
        return new Session(this, user, project, defaultDataset, progress);
    }

    /** For start-up: drops the temporary tables of scripts that a stop cut short. */
    public void dropTemporaryDatasets() {
        catalog.commit(draft -> draft.snapshot().projects().stream()
                .flatMap(project -> draft.snapshot().datasets(project.id()).stream())
                .map(Dataset::id)
                .filter(DatasetId::isTemporary)
                .toList()
                .forEach(id -> draft.dropDataset(id, true)));
    }
}
