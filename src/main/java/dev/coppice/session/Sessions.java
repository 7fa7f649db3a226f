package dev.coppice.session;

import dev.coppice.access.Accounts;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.User;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.storage.Storage;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens sessions, as runs or as dry runs, and holds what they all share. */
public record Sessions(
        Catalog catalog,
        Accounts accounts,
        Storage storage,
        PendingTables pending,
        List<VirtualTables> virtualTables,
        Clock clock,
        Constants constants,
        OpenTransactions transactions,
        TableLocks locks,
        ClientSessions clients) {

    /** Computes expressions that read no table. */
    public interface Constants {
        List<Literal> evaluate(List<Expr> constants, Progress progress);
    }

    public Sessions(
            Catalog catalog,
            Accounts accounts,
            Storage storage,
            PendingTables pending,
            List<VirtualTables> virtualTables,
            Clock clock,
            Constants constants) {
        this(
                catalog,
                accounts,
                storage,
                pending,
                virtualTables,
                clock,
                constants,
                new OpenTransactions(),
                new TableLocks(),
                new ClientSessions());
    }

    public Session open(User user, ProjectId project, @Nullable DatasetId defaultDataset, Progress progress) {
        return open(user, project, defaultDataset, progress, () -> {}, null);
    }

    /** @param client the one that the job has claimed, if any */
    public Session open(
            User user,
            ProjectId project,
            @Nullable DatasetId defaultDataset,
            Progress progress,
            Runnable beforeCommit,
            @Nullable ClientSession client) {
        SessionState state = client == null ? SessionState.ofRun(this, user, project) : client.state();
        state.committer().serve(progress, beforeCommit);
        Session.Mode mode = client == null
                ? new Session.Mode(state, null, true, () -> state.end(catalog))
                : new Session.Mode(state, client.id(), true, () -> {});
        return new Session(this, user, project, defaultDataset, progress, mode);
    }

    /** Reserves the client session that a job asks for, if any, until {@link ClientSession#release}. */
    public @Nullable ClientSession claim(User user, ProjectId project, ConnectionProperties connection, Progress job) {
        return clients.claim(this, user, project, connection, job);
    }

    /** Its commits reach only its own snapshot. It has a copy of a client session's state, and so claims none. */
    public DryRunSession openDryRun(
            User user, ProjectId project, @Nullable DatasetId defaultDataset, ConnectionProperties connection) {
        return new DryRunSession(this, user, project, defaultDataset, dryMode(user, project, connection, true));
    }

    /** A dry run that answers at once, with a note, where a run would wait for the sample. */
    public DryRunSession openValidator(
            User user, ProjectId project, @Nullable DatasetId defaultDataset, ConnectionProperties connection) {
        return new DryRunSession(this, user, project, defaultDataset, dryMode(user, project, connection, false));
    }

    private Session.Mode dryMode(User user, ProjectId project, ConnectionProperties connection, boolean waits) {
        String id = connection.sessionId();
        SessionState state = SessionState.ofDryRun(
                catalog,
                id == null
                        ? SessionState.Summary.empty(project)
                        : clients.get(user, project, id).summary());
        return new Session.Mode(state, connection.createSession() ? "" : id, waits, state::release);
    }

    /**
     * For a request that names {@code _SESSION} and cannot name a session: the user's only one in the project that has
     * the table, or else their only one there.
     */
    public Optional<ClientSession> implied(User user, TableId table) {
        if (!table.datasetId().isSessionAlias() || catalog.snapshot().exists(table.datasetId())) {
            return Optional.empty();
        }
        List<ClientSession> own = clients.ownedBy(user)
                .filter(client -> client.project().equals(table.projectId()))
                .toList();
        List<ClientSession> fitting = own.size() == 1
                ? own
                : own.stream()
                        .filter(client ->
                                catalog.snapshot().exists(inside(client, table).undecorated()))
                        .toList();
        return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
    }

    /** The table's own id, if it is named by {@code _SESSION} in an {@linkplain #implied implied} session. */
    public TableId resolve(User user, TableId table) {
        return implied(user, table).map(client -> inside(client, table)).orElse(table);
    }

    private static TableId inside(ClientSession client, TableId table) {
        return client.summary().temporaryDataset().table(table.table());
    }

    /** As precise as a TIMESTAMP. */
    public Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MICROS);
    }

    /** For start-up: drops the temporary tables of scripts and client sessions that a stop cut short. */
    public void dropTemporaryDatasets() {
        catalog.commit(draft -> draft.snapshot().projects().stream()
                .flatMap(project -> draft.snapshot().datasets(project.id()).stream())
                .map(Dataset::id)
                .filter(DatasetId::isTemporary)
                .toList()
                .forEach(id -> draft.dropDataset(id, true)));
    }
}
