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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens sessions, as runs or as dry runs, and holds what they all share. */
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
        return open(user, project, defaultDataset, progress, () -> {});
    }

    public Session open(
            User user,
            ProjectId project,
            @Nullable DatasetId defaultDataset,
            Progress progress,
            Runnable beforeCommit) {
        Needs needs = new Needs();
        Leases leases = new Leases(catalog);
        Committer committer = new DurableCommitter(this, user, progress, needs, leases, beforeCommit);
        return new Session(
                this, user, project, defaultDataset, progress, new Session.Mode(committer, needs, leases, true));
    }

    /** Its commits reach only its own snapshot. */
    public DryRunSession openDryRun(User user, ProjectId project, @Nullable DatasetId defaultDataset) {
        return new DryRunSession(this, user, project, defaultDataset, true);
    }

    /** A dry run that answers at once, with a note, where a run would wait for the sample. */
    public DryRunSession openValidator(User user, ProjectId project, @Nullable DatasetId defaultDataset) {
        return new DryRunSession(this, user, project, defaultDataset, false);
    }

    /** As precise as a TIMESTAMP. */
    public Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MICROS);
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
