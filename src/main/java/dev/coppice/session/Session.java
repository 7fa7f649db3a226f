package dev.coppice.session;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.JobId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.EngineKind;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.metadata.User;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session says who runs one job and where, and leads to the job's rights, transactions, bill and notes. Whether it is
 * a run or a dry run is settled when {@link Sessions} opens it. Only the job's own thread uses it. What BigQuery
 * calls a session is a {@link ClientSession}.
 */
public sealed class Session implements AutoCloseable permits DryRunSession {
    public static final String ID_VARIABLE = "session_id";

    private final Sessions shared;
    private final User user;
    private final ProjectId project;
    private final Progress progress;
    private final Mode mode;
    private final Committer committer;
    private final AccessControl accessControl;
    private final Billing billing = new Billing();
    private final Notes notes = new Notes();
    private final DatasetId temporaryDataset;
    private @Nullable DatasetId defaultDataset;
    private @Nullable EngineKind askedEngine;
    private Map<String, Supplier<Table>> definedTables = Map.of();
    private Instant now;

    /**
     * The parts that differ between a run, a dry run and the validator, in a client session or not.
     *
     * @param clientSessionId empty for the dry run of a job that would create one
     */
    record Mode(
            SessionState state, @Nullable String clientSessionId, boolean waitsForPendingTables, Runnable onClose) {}

    Session(
            Sessions shared,
            User user,
            ProjectId project,
            @Nullable DatasetId defaultDataset,
            Progress progress,
            Mode mode) {
        this.shared = shared;
        this.user = user;
        this.project = project;
        this.defaultDataset = defaultDataset == null ? mode.state().locals().defaultDataset() : defaultDataset;
        this.progress = progress;
        this.mode = mode;
        this.committer = mode.state().committer();
        this.accessControl = new AccessControl(
                () -> shared.accounts().current(user), committer, mode.state().needs());
        this.temporaryDataset = mode.state().temporaryDataset();
        this.now = shared.now();
    }

    /** As their account is now. */
    public User user() {
        return shared.accounts().current(user);
    }

    public ProjectId project() {
        return project;
    }

    /** Whether the server's data goes when it stops. */
    public boolean isEphemeral() {
        return shared.storage().isEphemeral();
    }

    public Progress progress() {
        return progress;
    }

    /** When the statement began. */
    public Instant now() {
        return now;
    }

    public AccessControl accessControl() {
        return accessControl;
    }

    public Transactions transactions() {
        return committer;
    }

    public Billing billing() {
        return billing;
    }

    public Notes notes() {
        return notes;
    }

    /** The catalog as the statement sees it, with the session's own changes. */
    public Snapshot snapshot() {
        return committer.snapshot();
    }

    /** The catalog to read tables' past in. It lacks an open transaction's changes, and keeps old files for the statement. */
    public Snapshot snapshotWithPast() {
        return committer.withPast();
    }

    /** Tables' histories put the commits that follow down to this job. */
    public void attributeTo(JobId job) {
        committer.attributeTo(new Author.Job(job.project(), job.id()));
    }

    /** By the grants of this moment. The statement does not come to rely on its answers. */
    public Access access() {
        return accessControl.access();
    }

    /** Fails unless the user has the permission, on which the statement then relies. */
    public void authorize(Permission permission, ResourceId resource) {
        accessControl.authorize(permission, resource);
    }

    public @Nullable DatasetId defaultDataset() {
        return defaultDataset;
    }

    public void setDefaultDataset(@Nullable DatasetId dataset) {
        defaultDataset = dataset;
        locals().setDefaultDataset(dataset);
    }

    /** Moves the default dataset there, and every dataset that a statement names without a project. */
    public void setDatasetProject(ProjectId datasetProject) {
        defaultDataset = defaultDataset == null ? null : datasetProject.dataset(defaultDataset.dataset());
        locals().setDatasetProject(datasetProject);
    }

    public Locals locals() {
        return mode.state().locals();
    }

    /** Null outside a client session. */
    public @Nullable String clientSessionId() {
        return mode.clientSessionId();
    }

    public boolean inClientSession() {
        return clientSessionId() != null;
    }

    /** The live ones of every user. It checks no permission. */
    public Stream<ClientSession> clientSessions() {
        return shared.clients().all();
    }

    /**
     * Ends a client session. This job's own goes with the job. Its transaction stays open until then and cannot commit,
     * so that the statements which follow do not take effect without those that came before.
     */
    public void abortClientSession(String id) {
        shared.clients().abort(id, this);
        if (id.equals(clientSessionId())) {
            committer.current().ifPresent(transaction -> transaction.doom(ClientSessions.expired(id)));
        }
    }

    /** Null if the job leaves the choice to the server. */
    public @Nullable EngineKind askedEngine() {
        return askedEngine;
    }

    public void askFor(@Nullable EngineKind engine) {
        askedEngine = engine;
    }

    /** Gives this job external tables of its own, each of which is worked out when its name is first used. */
    public void defineTables(Map<String, Supplier<Table>> tables) {
        definedTables = tables;
    }

    /** One of those, unless a temporary table hides it. It hides any table of the default dataset. */
    public Optional<Supplier<Table>> definedTable(List<String> path) {
        return Optional.ofNullable(path.size() == 1 ? definedTables.get(path.get(0)) : null)
                .filter(table -> !snapshot().exists(temporaryDataset.table(path.get(0))));
    }

    /** Turns the names in the user's own text into ids. */
    public NameResolver paths() {
        return new NameResolver(
                Objects.requireNonNullElse(locals().datasetProject(), project),
                defaultDataset,
                temporaryDataset,
                snapshot());
    }

    /** A fresh environment for one statement's analysis. */
    public StatementEnvironment environment(LocalNames bindings) {
        return new StatementEnvironment(this, bindings);
    }

    /** Starts a script's next statement, or another try at this one. Outside a transaction it sees the latest catalog. */
    public void refresh() {
        now = shared.now();
        accessControl.nextStatement();
        committer.refresh();
    }

    /** Writes rows of {@code layout.storedColumns(schema)}, unchecked. The files go again unless a commit uses them. */
    public List<DataFile> write(Schema schema, Layout layout, RowStream rows) {
        return committer.write(write -> write.add(schema, layout, rows, progress));
    }

    /** The same for files that workers write. */
    public List<DataFile> gather(StagingDirectory.Work work) {
        return committer.write(write -> write.gather(work));
    }

    /**
     * Changes the catalog. Inside a transaction the change is applied to the session's snapshot now, and again to the
     * latest one at COMMIT, so it must check for conflicts itself, and have no other effect.
     */
    public void commit(Consumer<Draft> change) {
        progress.check();
        committer.commit(change, now);
    }

    /**
     * Runs work that changes or replaces a table's rows, while nothing else does. Outside a transaction it waits its turn.
     * Inside one, it aborts the transaction instead.
     */
    public <T> T mutating(TableId table, Supplier<T> work) {
        return committer.mutating(table, work);
    }

    public void mutating(TableId table, Runnable work) {
        mutating(table, () -> {
            work.run();
            return table;
        });
    }

    public boolean inTransaction() {
        return committer.isOpen();
    }

    public DatasetId temporaryDataset() {
        return temporaryDataset;
    }

    /** The table that a job's configuration names, where a client session's are in {@code _SESSION}. */
    public TableId resolve(TableId id) {
        return inClientSession() && id.datasetId().isSessionAlias() ? temporaryDataset.table(id.table()) : id;
    }

    /** Makes the home of the temporary tables, which is dropped with the job or its client session. */
    public void openTemporaryDataset() {
        if (!snapshot().exists(temporaryDataset)) {
            // At once, since the owner's grant is looked up in the latest catalog.
            committer.commitAtOnce(
                    draft -> {
                        if (!draft.snapshot().exists(temporaryDataset)) {
                            draft.createDataset(Dataset.of(temporaryDataset), user);
                        }
                    },
                    now);
        }
    }

    /** The table with its rows, which for the sample may mean waiting. It checks no permission. */
    public Table table(TableId id) {
        if (id.isTemporary()) {
            checkTemporary(id);
            return snapshot().findTable(id).orElseThrow(() -> CoppiceException.notFound(id));
        }
        if (!id.projectId().equals(ProjectId.PUBLIC)) {
            return snapshot().table(id);
        }
        if (mode.waitsForPendingTables()) {
            shared.pending().await(id, progress);
        } else if (shared.pending().contains(id)) {
            notes.add(id.table() + " is still being generated, so the estimate leaves it out. A run waits for it.");
        }
        return mode.state().leases().latest().table(id);
    }

    /** The rows that an id names, with any partition or time decorator. Their columns are the caller's to authorize. */
    public Table decoratedTable(TableId id) {
        return TimeDecorator.of(id)
                .map(name -> new TimeTravel(this).find(name, Permission.TABLES_GET_DATA))
                .orElseGet(() -> {
                    authorize(Permission.TABLES_GET_DATA, id.undecorated());
                    return Arrangement.narrowed(access(), table(id.undecorated()), id);
                });
    }

    /**
     * A temporary table has no policy of its own. Only its script or the owner of its client session reads it, and only
     * while they may read what went into it.
     */
    private void checkTemporary(TableId id) {
        if (!id.datasetId().equals(temporaryDataset)) {
            mode.state()
                    .needs()
                    .carry(shared.clients()
                            .ownedBy(user)
                            .map(ClientSession::summary)
                            .filter(other -> other.temporaryDataset().equals(id.datasetId()))
                            .findAny()
                            .orElseThrow(() -> CoppiceException.notFound(id))
                            .reads());
        }
        accessControl.checkEarlierReads();
    }

    Literal evaluate(Expr constant) {
        return shared.constants().evaluate(List.of(constant), progress).get(0);
    }

    Optional<Table> virtualTable(List<String> path, NameResolver paths) {
        // The text of a view or a stored routine has no temporary dataset, and sees nothing else of the job's either.
        return definedTable(path)
                .filter(table -> paths.temporary() != null)
                .map(Supplier::get)
                .or(() -> shared.virtualTables().stream()
                        .flatMap(tables -> tables.find(path, paths, this).stream())
                        .findFirst());
    }

    @Override
    public void close() {
        mode.onClose().run();
    }
}
