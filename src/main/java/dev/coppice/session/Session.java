package dev.coppice.session;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.catalog.Lease;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Figures;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.EngineKind;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One job's view of the warehouse: who runs it, the snapshot that it reads, and the way in which it commits. Only the
 * job's own thread uses it.
 */
public final class Session implements AutoCloseable {
    private final Sessions shared;
    private final User user;
    private final ProjectId project;
    private final Progress progress;
    private final UncommittedFiles uncommitted;
    private final List<Lease> leases = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Needs needs = new Needs();
    private final DatasetId temporaryDataset;
    private @Nullable DatasetId defaultDataset;
    private @Nullable EngineKind askedEngine;
    private Snapshot snapshot;
    private Instant now;
    private @Nullable Transaction transaction;
    private Runnable beforeCommit = () -> {};
    private long bytesBilledLimit = Long.MAX_VALUE;
    private long bytesBilled;
    private long statementBudget = Long.MAX_VALUE;
    private long billedBeforeStatement;
    private long commits;
    private boolean waitsForPendingTables = true;
    private boolean dryRun;

    Session(Sessions shared, User user, ProjectId project, @Nullable DatasetId defaultDataset, Progress progress) {
        this.shared = shared;
        this.user = user;
        this.project = project;
        this.defaultDataset = defaultDataset;
        this.progress = progress;
        this.uncommitted = new UncommittedFiles(shared.storage());
        this.temporaryDataset = DatasetId.temporary(project);
        this.now = shared.clock().instant().truncatedTo(ChronoUnit.MICROS);
        Lease lease = shared.catalog().lease();
        leases.add(lease);
        this.snapshot = lease.snapshot();
    }

    /** As their account is now. */
    public User user() {
        return shared.accounts().current(user);
    }

    public ProjectId project() {
        return project;
    }

    public Progress progress() {
        return progress;
    }

    /** When the statement began. */
    public Instant now() {
        return now;
    }

    /** The catalog as the statement sees it, with the session's own changes. */
    public Snapshot snapshot() {
        return snapshot;
    }

    /** By the grants of this moment, even inside a transaction, so that a revoked one holds at once. */
    public Access access() {
        return new Access(user(), isDryRun() ? snapshot : shared.catalog().snapshot());
    }

    public void authorize(Permission permission, ResourceId resource) {
        access().check(permission, resource);
        needs.add(new Need.Permit(permission, resource));
    }

    /** Whether the user has the permission. If so, the statement relies on it. */
    public boolean relyOn(Permission permission, ResourceId resource) {
        boolean allowed = access().allows(permission, resource);
        if (allowed) {
            needs.add(new Need.Permit(permission, resource));
        }
        return allowed;
    }

    /** The same for how a table's rows lie. */
    public boolean relyOn(Arrangement arrangement, Table table) {
        List<Need> needed = arrangement.needs(table, snapshot);
        boolean allowed = relyOn(Permission.TABLES_GET_DATA, table.id())
                && needed.stream().allMatch(access()::allows);
        if (allowed) {
            needed.forEach(needs::add);
        }
        return allowed;
    }

    /** The statement commits, and its rows can be read, only while the user has this. */
    public void relyOn(Need need) {
        needs.add(need);
    }

    public void authorizeColumns(Table table, List<Column> columns) {
        Need need = Need.Columns.of(table, columns, snapshot);
        need.check(access());
        needs.add(need);
    }

    /** For whatever takes a table without naming columns: a copy, an export. */
    public void authorizeWhole(Table table) {
        authorize(Permission.TABLES_GET_DATA, table.id());
        authorizeColumns(table, table.schema().columns());
    }

    /** What it takes to read the rows that the statement has just given. */
    public List<Need> takeReads() {
        return needs.takeForResult();
    }

    public @Nullable DatasetId defaultDataset() {
        return defaultDataset;
    }

    public void setDefaultDataset(@Nullable DatasetId dataset) {
        defaultDataset = dataset;
    }

    /** Null if the job leaves the choice to the server. */
    public @Nullable EngineKind askedEngine() {
        return askedEngine;
    }

    public void askFor(@Nullable EngineKind engine) {
        askedEngine = engine;
    }

    /** Turns the names in the user's own text into ids. */
    public NameResolver paths() {
        return new NameResolver(project, defaultDataset, temporaryDataset, snapshot);
    }

    /** A fresh environment for one statement's analysis. */
    public StatementEnvironment environment(LocalNames bindings) {
        return new StatementEnvironment(this, bindings);
    }

    /** Starts a script's next statement, or another try at this one. Outside a transaction it sees the latest catalog. */
    public void refresh() {
        now = shared.clock().instant().truncatedTo(ChronoUnit.MICROS);
        needs.nextStatement(transaction != null);
        if (transaction == null && !isDryRun()) {
            uncommitted.discard();
            releaseLeases();
            snapshot = lease();
        }
    }

    /** Writes rows of {@code layout.storedColumns(schema)}, unchecked. The files go again unless a commit uses them. */
    public List<DataFile> write(Schema schema, Layout layout, RowStream rows) {
        return uncommitted.add(write -> write.add(schema, layout, rows, progress));
    }

    /** The same for files that workers write. */
    public List<DataFile> gather(StagingDirectory.Work work) {
        return uncommitted.add(write -> write.gather(work));
    }

    /**
     * Changes the catalog. Inside a transaction the change is applied to the session's snapshot now, and again to the
     * latest one at COMMIT, so it must check for conflicts itself, and have no other effect.
     */
    public void commit(Consumer<Draft> change) {
        progress.check();
        if (transaction == null && !dryRun) {
            beforeCommit.run();
            commits++;
            uncommitted.commit(shared.catalog(), draft -> {
                needs.checkForCommit(new Access(user(), draft.snapshot()));
                draft.actAs(user);
                change.accept(draft);
            });
            snapshot = lease();
            return;
        }
        Draft draft = new Draft(snapshot, now);
        change.accept(draft);
        if (transaction != null && !dryRun) {
            transaction.add(change);
        }
        snapshot = draft.snapshot();
    }

    /**
     * Runs work that changes or replaces a table's rows, while nothing else does. Outside a transaction it waits its turn.
     * Inside one, it aborts the transaction instead.
     */
    public <T> T mutating(TableId table, Supplier<T> work) {
        if (dryRun) {
            return work.get();
        }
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

    public void mutating(TableId table, Runnable work) {
        mutating(table, () -> {
            work.run();
            return table;
        });
    }

    /** Checks the statement's rights afresh, as a commit does, before an effect outside the catalog. */
    public void reauthorize() {
        progress.check();
        needs.checkForCommit(access());
    }

    /** Makes this a dry run, whose commits reach only its own snapshot, where its later statements find them. */
    public void makeDryRun() {
        dryRun = true;
    }

    public boolean isDryRun() {
        return dryRun;
    }

    public boolean inTransaction() {
        return transaction != null;
    }

    public void beginTransaction() {
        OpenTransactions.Entry entry = shared.transactions().enter();
        try {
            refresh();
        } finally {
            transaction = new Transaction(snapshot, entry, shared.locks());
        }
    }

    /** If it fails, the transaction is rolled back. */
    public void commitTransaction() {
        Transaction ending = Objects.requireNonNull(transaction);
        List<TableId> mutated = ending.mutated(snapshot);
        transaction = null;
        try {
            commit(ending::applyTo);
        } finally {
            mutated.forEach(shared.transactions()::mutated);
            ending.end();
            refresh();
        }
    }

    public void rollBack() {
        Transaction ending = Objects.requireNonNull(transaction);
        snapshot = ending.start();
        transaction = null;
        ending.end();
        refresh();
    }

    public DatasetId temporaryDataset() {
        return temporaryDataset;
    }

    /** Makes the home of this job's temporary tables, which is dropped with the session. */
    public void openTemporaryDataset() {
        if (!snapshot.exists(temporaryDataset)) {
            Consumer<Draft> create = draft -> {
                if (!draft.snapshot().exists(temporaryDataset)) {
                    draft.createDataset(Dataset.of(temporaryDataset), user);
                }
            };
            // Also outside any transaction, since the owner's grant is looked up in the latest catalog.
            if (!dryRun) {
                shared.catalog().commit(create);
            }
            commit(create);
        }
    }

    /** The job fails rather than bill more than this, over all its statements. */
    public void limitBytesBilled(long limit) {
        bytesBilledLimit = limit;
    }

    /** Limits the bytes billed from now on, for the statement of a script that starts. */
    public void budgetStatement(long bytes) {
        statementBudget = bytes;
        billedBeforeStatement = bytesBilled;
    }

    /** Call it with a statement's estimate, before running the statement. */
    public void charge(Figures figures) {
        long total = bytesBilled + figures.bytesBilled();
        if (total > bytesBilledLimit) {
            throw new CoppiceException(
                    Reason.BYTES_BILLED_LIMIT_EXCEEDED,
                    "Query exceeded limit for bytes billed: " + bytesBilledLimit + ". " + total
                            + " or higher required.");
        }
        if (total - billedBeforeStatement > statementBudget) {
            throw new CoppiceException(
                    Reason.BYTES_BILLED_LIMIT_EXCEEDED,
                    "A statement exceeded its statementByteBudget: " + statementBudget + ". "
                            + (total - billedBeforeStatement) + " or higher required.");
        }
        bytesBilled = total;
    }

    /** Adds a sentence to the job's report. */
    public void note(String sentence) {
        if (!notes.contains(sentence)) {
            notes.add(sentence);
        }
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    public void beforeEachCommit(Runnable action) {
        beforeCommit = action;
    }

    /** For the validator, which answers at once, with a note, where a run would wait for the sample. */
    public void doNotWaitForPendingTables() {
        waitsForPendingTables = false;
    }

    /** The table with its rows, which for the sample may mean waiting. It checks no permission. */
    public Table table(TableId id) {
        if (id.isTemporary()) {
            checkTemporary(id);
        }
        if (!id.projectId().equals(ProjectId.PUBLIC)) {
            return snapshot.table(id);
        }
        if (waitsForPendingTables) {
            shared.pending().await(id, progress);
        } else if (shared.pending().contains(id)) {
            note(id.table() + " is still being generated, so the estimate leaves it out. A run waits for it.");
        }
        return lease().table(id);
    }

    /** A temporary table has no policy of its own. Only its script reads it, and only while it may read what went into it. */
    private void checkTemporary(TableId id) {
        if (!id.datasetId().equals(temporaryDataset)) {
            throw CoppiceException.notFound(id);
        }
        needs.checkCarried(access());
    }

    Optional<Table> virtualTable(List<String> path, NameResolver paths) {
        return shared.virtualTables().stream()
                .flatMap(tables -> tables.find(path, paths, this).stream())
                .findFirst();
    }

    private Snapshot lease() {
        Lease lease = shared.catalog().lease();
        leases.add(lease);
        return lease.snapshot();
    }

    private void releaseLeases() {
        leases.forEach(Lease::close);
        leases.clear();
    }

    @Override
    public void close() {
        if (transaction != null) {
            transaction.end();
            transaction = null;
        }
        try {
            uncommitted.discard();
        } finally {
            releaseLeases();
        }
        if (shared.catalog().snapshot().exists(temporaryDataset)) {
            shared.catalog().commit(draft -> draft.dropDataset(temporaryDataset, true));
        }
    }
}
