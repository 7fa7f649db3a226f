package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.commit.Recovery;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect.Operation;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.statement.Statement.IfTaken;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the rules for seeing tables' past and what was deleted, for bringing them back, and for erasing them. */
public final class HistoryService {
    private final Sessions sessions;
    private final Catalog catalog;

    public HistoryService(Sessions sessions) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
    }

    /** For showing it. Its files are not leased, and its partitions are for {@link Arrangement} to guard. */
    public Timeline timeline(User user, TableId id) {
        Access access = new Access(user, catalog.snapshot());
        access.check(Permission.TABLES_GET_DATA, id);
        return access.snapshot().timeline(id, sessions.now());
    }

    /** Makes the table's next version what it was at that moment. Its columns may change, so the user must read them all. */
    public void restore(User user, TableId id, Instant moment) {
        try (Session session = Definitions.open(sessions, user, id)) {
            session.authorize(Permission.TABLES_UPDATE, id);
            session.authorize(Permission.TABLES_UPDATE_DATA, id);
            session.authorize(Permission.TABLES_GET_DATA, id);
            session.mutating(
                    id,
                    () -> session.commit(draft -> {
                        Timeline timeline = draft.snapshot().timeline(id, draft.now());
                        Table old = timeline.at(moment).readable();
                        Table present = timeline.latest().table();
                        present.checkWritable();
                        Access access = new Access(session.user(), draft.snapshot());
                        Stream.of(present, old)
                                .forEach(table -> Need.Columns.of(
                                                table, table.schema().columns(), draft.snapshot())
                                        .check(access));
                        draft.audit(session.user(), "Restored " + id.describe() + " to how it was at " + moment);
                        new Recovery(draft).restore(id, moment);
                    }));
        }
    }

    /** The project's deleted tables and datasets that the user may see, newest first. */
    public Stream<Deletion> deletions(User user, ProjectId project) {
        Snapshot snapshot = catalog.snapshot();
        return snapshot.deletions(sessions.now())
                .filter(deletion ->
                        deletion.resource().projectId().equals(project) && maySee(user, snapshot, deletion));
    }

    /**
     * Brings back a deleted table or dataset, with its grants and its history.
     *
     * @param name a new one for a table, or null
     * @return what it is now
     */
    public ResourceId undelete(User user, ProjectId project, UUID deletion, @Nullable String name) {
        try (Session session = Definitions.open(sessions, user, project)) {
            ResourceId[] restored = {project};
            session.commit(draft -> {
                Deletion found = find(draft, session.user(), project, deletion);
                restored[0] = found.resource() instanceof TableId table
                        ? undeleteTable(
                                draft,
                                session,
                                found,
                                name == null ? table : table.datasetId().table(name))
                        : undeleteDataset(draft, session, found);
            });
            return restored[0];
        }
    }

    /** @param deletionTime tells which of several, to the millisecond; null for the last */
    public Operation undelete(Session session, DatasetId id, @Nullable Instant deletionTime, IfTaken ifTaken) {
        Definitions.prepare(session, id);
        session.authorize(Permission.DATASETS_CREATE, id.projectId());
        return Definitions.commit(session, draft -> {
            Operation operation = Definitions.creation(id, draft.snapshot().exists(id), ifTaken);
            if (operation != Operation.SKIP) {
                undeleteDataset(
                        draft,
                        session,
                        draft.snapshot()
                                .deletions(draft.now())
                                .filter(deletion -> deletion.resource().equals(id))
                                .filter(deletion -> deletionTime == null
                                        || deletion.time().toEpochMilli() == deletionTime.toEpochMilli())
                                .findFirst()
                                .orElseThrow(() -> CoppiceException.notFound(id)));
            }
            return operation;
        });
    }

    private static ResourceId undeleteTable(Draft draft, Session session, Deletion deletion, TableId name) {
        new Access(session.user(), draft.snapshot().guarding(deletion))
                .check(Permission.TABLES_GET_DATA, deletion.resource());
        if (draft.snapshot().hasDatasetOf(deletion)) {
            new Access(session.user(), draft.snapshot()).check(Permission.TABLES_CREATE, name.datasetId());
        }
        draft.audit(
                session.user(),
                "Restored the deleted " + deletion.resource().describe()
                        + (name.equals(deletion.resource()) ? "" : " as " + name.table()));
        new Recovery(draft).undelete(deletion, name);
        return name;
    }

    private static ResourceId undeleteDataset(Draft draft, Session session, Deletion deletion) {
        Access access = new Access(session.user(), draft.snapshot().guarding(deletion));
        access.check(Permission.DATASETS_CREATE, deletion.resource().projectId());
        access.check(Permission.DATASETS_GET, deletion.resource());
        draft.audit(
                session.user(), "Restored the deleted " + deletion.resource().describe());
        new Recovery(draft).undelete(deletion);
        return deletion.resource();
    }

    /** It takes the right to shut the project down, which erases too. */
    public boolean mayErase(User user, ProjectId project) {
        return new Access(user, catalog.snapshot()).allows(Permission.PROJECTS_SET_POLICY, project);
    }

    /** Frees the files of a deleted table or dataset. A dataset takes along the tables that were deleted from it before. */
    public void erase(User user, ProjectId project, UUID deletion) {
        erasing(user, project, draft -> erase(draft, user, find(draft, user, project, deletion)));
    }

    /** Runs a deletion, and erases what it deleted. Nothing is deleted unless the user may erase. */
    public void deleteAndErase(User user, ResourceId id, Runnable delete) {
        new Access(user, catalog.snapshot()).check(Permission.PROJECTS_SET_POLICY, id.projectId());
        Instant start = sessions.now();
        delete.run();
        erasing(
                user,
                id.projectId(),
                draft -> draft.snapshot()
                        .deletions(draft.now())
                        .takeWhile(deletion -> !deletion.time().isBefore(start))
                        .filter(deletion -> deletion.resource().equals(id))
                        .findFirst()
                        .ifPresent(deletion -> erase(draft, user, deletion)));
    }

    /** Frees the files of a table's earlier versions. */
    public void eraseHistory(User user, TableId id) {
        erasing(user, id.projectId(), draft -> {
            draft.snapshot().table(id);
            draft.audit(user, "Erased the history of " + id.describe());
            new Erasure(draft).historyOf(id);
        });
    }

    private void erasing(User user, ProjectId project, Consumer<Draft> change) {
        catalog.commit(draft -> {
            new Access(sessions.accounts().current(user), draft.snapshot())
                    .check(Permission.PROJECTS_SET_POLICY, project);
            change.accept(draft);
        });
    }

    private static void erase(Draft draft, User user, Deletion erased) {
        Dataset dataset = erased.contents().dataset();
        draft.audit(user, "Erased " + erased.resource().describe());
        new Erasure(draft)
                .deletions(deletion -> deletion.id().equals(erased.id())
                        || (erased.resource()
                                        .equals(deletion.contents().dataset().id())
                                && deletion.contents().dataset().created().equals(dataset.created())));
    }

    private static Deletion find(Draft draft, User user, ProjectId project, UUID id) {
        return draft.snapshot()
                .deletions(draft.now())
                .filter(deletion -> deletion.id().equals(id)
                        && deletion.resource().projectId().equals(project)
                        && maySee(user, draft.snapshot(), deletion))
                .findFirst()
                .orElseThrow(() -> new CoppiceException(
                        Reason.NOT_FOUND,
                        "Not found: It has been restored or erased already, or its time travel window has passed."));
    }

    private static boolean maySee(User user, Snapshot snapshot, Deletion deletion) {
        return new Access(user, snapshot.guarding(deletion))
                .allows(
                        deletion.resource() instanceof TableId ? Permission.TABLES_GET : Permission.DATASETS_GET,
                        deletion.resource());
    }
}
