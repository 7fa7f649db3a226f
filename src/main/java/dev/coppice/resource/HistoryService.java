package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Erasure;
import dev.coppice.catalog.commit.Expiry;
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
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.statement.Statement.IfTaken;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the rules for seeing tables' past and what was deleted, for bringing them back, and for erasing them. */
public final class HistoryService {
    private static final List<Permission> TO_RESTORE =
            List.of(Permission.TABLES_UPDATE, Permission.TABLES_UPDATE_DATA, Permission.TABLES_GET_DATA);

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

    /** The size of the files that are kept for the table's past alone. */
    public long bytes(User user, TableId id) {
        Access access = new Access(user, catalog.snapshot());
        access.check(Permission.TABLES_GET, id);
        return access.snapshot().timeline(id, sessions.now()).physicalBytes();
    }

    public void restore(User user, TableId id, Instant moment) {
        restore(user, id, moment, restoration -> {});
    }

    /**
     * Makes the table's next version what it was at that moment.
     *
     * @param precondition sees it in the same commit, and may throw
     */
    public void restore(User user, TableId id, Instant moment, Consumer<Restoration> precondition) {
        try (Session session = Definitions.open(sessions, user, id)) {
            TO_RESTORE.forEach(permission -> session.authorize(permission, id));
            session.mutating(
                    id, () -> session.commit(draft -> precondition.accept(restore(draft, session.user(), id, moment))));
        }
    }

    /** What a restore would do now. It refuses as that would, and changes nothing. */
    public Restoration preview(User user, TableId id, Instant moment) {
        Access access = new Access(user, catalog.snapshot());
        TO_RESTORE.forEach(permission -> access.check(permission, id));
        return restore(new Draft(access.snapshot(), sessions.now()), user, id, moment);
    }

    /** Whether the user may restore versions at all. A restricted column can still rule one out. */
    public boolean mayRestore(User user, Table table) {
        Access access = new Access(user, catalog.snapshot());
        return table.definition().isWritable()
                && TO_RESTORE.stream().allMatch(permission -> access.allows(permission, table.id()));
    }

    /** The table's columns may change, so the user must read them all. */
    private static Restoration restore(Draft draft, User user, TableId id, Instant moment) {
        Timeline timeline = draft.snapshot().timeline(id, draft.now());
        Table old = timeline.at(moment).readable();
        Table present = timeline.latest().table();
        present.checkWritable();
        Access access = new Access(user, draft.snapshot());
        Stream.of(present, old)
                .forEach(table -> Need.Columns.of(table, table.schema().columns(), draft.snapshot())
                        .check(access));
        List<Revision> undone = timeline.steps()
                .map(Timeline.Step::revision)
                .takeWhile(revision -> revision.time().isAfter(moment))
                .toList();
        if (undone.isEmpty()) {
            throw CoppiceException.invalid(
                    id.describe() + " has not changed since then, so there is nothing to restore.");
        }
        draft.audit(user, "Restored " + id.describe() + " to how it was at " + moment);
        new Recovery(draft).restore(id, moment);
        Table restored = draft.snapshot().table(id);
        long expiredRows = Expiry.expired(restored, draft.now()).stream()
                .mapToLong(Partition::rows)
                .sum();
        return new Restoration(present, restored, undone.size(), undone.get(undone.size() - 1), expiredRows);
    }

    /** For how long these tables of the dataset would be kept if they were deleted; empty if there is no room for them. */
    public Optional<Duration> keptFor(DatasetId dataset, Collection<Table> tables) {
        long bytes = tables.stream()
                .mapToLong(table -> table.files().physicalBytes())
                .sum();
        return catalog.snapshot()
                .findDataset(dataset)
                .filter(found -> dataset.isLasting() && catalog.hasRoomInHistory(bytes))
                .map(Dataset::timeTravelWindow);
    }

    /** Runs a deletion. Gives what it deleted, if the budget lets that stay and the user may bring it back. */
    public Optional<Deletion> deleteAndKeep(User user, ResourceId id, Runnable delete) {
        Instant start = sessions.now();
        delete.run();
        catalog.trimHistory();
        return deletedSince(start, id, catalog.snapshot()).filter(deletion -> mayUndelete(user, deletion));
    }

    private Optional<Deletion> deletedSince(Instant start, ResourceId id, Snapshot snapshot) {
        return snapshot.deletions(sessions.now())
                .takeWhile(deletion -> !deletion.time().isBefore(start))
                .filter(deletion -> deletion.resource().equals(id))
                .findFirst();
    }

    /** The project's deleted tables and datasets that the user may see, newest first. */
    public Stream<Deletion> deletions(User user, ProjectId project) {
        Snapshot snapshot = catalog.snapshot();
        return snapshot.deletions(sessions.now())
                .filter(deletion ->
                        deletion.resource().projectId().equals(project) && maySee(user, snapshot, deletion));
    }

    public Deletion deletion(User user, ProjectId project, UUID id) {
        return find(catalog.snapshot(), user, project, id);
    }

    /** The deletion of the dataset that a deleted table was in. */
    public Deletion datasetOf(User user, Deletion table) {
        DatasetId id = table.contents().dataset().id();
        return deletions(user, id.projectId())
                .filter(deletion -> isOfDataset(deletion, table))
                .findFirst()
                .orElseThrow(() -> CoppiceException.invalid(id.describe()
                        + " must be restored first, but it is no longer kept, or you have no right to it."));
    }

    /** Whether the first deleted the very dataset that the other is from. */
    private static boolean isOfDataset(Deletion deletion, Deletion other) {
        Dataset dataset = other.contents().dataset();
        return deletion.resource().equals(dataset.id())
                && deletion.contents().dataset().created().equals(dataset.created());
    }

    /** Those that went with it and that the user may see, as they were at their end. */
    public List<Table> tablesOf(User user, Deletion deletion) {
        Access access = new Access(user, catalog.snapshot().guarding(deletion));
        return deletion.timelines(sessions.now())
                .filter(timeline -> access.allows(Permission.TABLES_GET, timeline.id()))
                .map(timeline -> timeline.latest().table())
                .toList();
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
                Deletion found = find(draft.snapshot(), session.user(), project, deletion);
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

    /**
     * @param deletionTime tells which of several, to the millisecond; null for the last
     * @return the catalog with the dataset back in it
     */
    public Snapshot undelete(User user, DatasetId id, @Nullable Instant deletionTime) {
        try (Session session = Definitions.open(sessions, user, id)) {
            undelete(
                    session,
                    id,
                    IfTaken.FAIL,
                    deletion -> deletionTime == null || deletion.time().toEpochMilli() == deletionTime.toEpochMilli());
            return session.snapshot();
        }
    }

    /** Brings back the last dataset of that name, in that location if one is given. */
    public Operation undelete(Session session, DatasetId id, @Nullable String location, IfTaken ifTaken) {
        return undelete(
                session,
                id,
                ifTaken,
                deletion -> location == null
                        || deletion.contents().dataset().location().equalsIgnoreCase(location));
    }

    private static Operation undelete(Session session, DatasetId id, IfTaken ifTaken, Predicate<Deletion> wanted) {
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
                                .filter(wanted)
                                .findFirst()
                                .orElseThrow(() -> CoppiceException.notFound(id)));
            }
            return operation;
        });
    }

    public boolean mayUndelete(User user, Deletion deletion) {
        Snapshot snapshot = catalog.snapshot();
        Access access = new Access(user, snapshot.guarding(deletion));
        return toUndelete(deletion, snapshot).stream()
                .allMatch(need -> access.allows(need.permission(), need.resource()));
    }

    private static void checkUndelete(User user, Deletion deletion, Snapshot snapshot) {
        Access access = new Access(user, snapshot.guarding(deletion));
        toUndelete(deletion, snapshot).forEach(need -> access.check(need.permission(), need.resource()));
    }

    private static List<Need.Permit> toUndelete(Deletion deletion, Snapshot snapshot) {
        ResourceId id = deletion.resource();
        if (!(id instanceof TableId table)) {
            return List.of(
                    new Need.Permit(Permission.DATASETS_CREATE, id.projectId()),
                    new Need.Permit(Permission.DATASETS_GET, id));
        }
        return List.of(
                new Need.Permit(Permission.TABLES_GET_DATA, id),
                snapshot.hasDatasetOf(deletion)
                        ? new Need.Permit(Permission.TABLES_CREATE, table.datasetId())
                        : new Need.Permit(Permission.DATASETS_CREATE, id.projectId()));
    }

    private static ResourceId undeleteTable(Draft draft, Session session, Deletion deletion, TableId name) {
        checkUndelete(session.user(), deletion, draft.snapshot());
        if (draft.snapshot().hasDatasetOf(deletion) && draft.snapshot().exists(name)) {
            throw new CoppiceException(
                    Reason.DUPLICATE,
                    "Already Exists: " + name.describe() + ". In Recently deleted, restore it under another name.");
        }
        draft.audit(
                session.user(),
                "Restored the deleted " + deletion.resource().describe()
                        + (name.equals(deletion.resource()) ? "" : " as " + name.table()));
        new Recovery(draft).undelete(deletion, name);
        return name;
    }

    private static ResourceId undeleteDataset(Draft draft, Session session, Deletion deletion) {
        checkUndelete(session.user(), deletion, draft.snapshot());
        draft.audit(
                session.user(), "Restored the deleted " + deletion.resource().describe());
        new Recovery(draft).undelete(deletion);
        return deletion.resource();
    }

    /** It takes the right to shut the project down, which erases too. */
    public boolean mayErase(User user, ProjectId project) {
        return new Access(user, catalog.snapshot()).allows(Permission.PROJECTS_SET_POLICY, project);
    }

    public void checkErase(User user, ProjectId project) {
        new Access(user, catalog.snapshot()).check(Permission.PROJECTS_SET_POLICY, project);
    }

    /** Frees the files of a deleted table or dataset. A dataset takes along the tables that were deleted from it before. */
    public void erase(User user, ProjectId project, UUID deletion) {
        erasing(user, project, draft -> erase(draft, user, find(draft.snapshot(), user, project, deletion)));
    }

    /** Runs a deletion, and erases what it deleted. Nothing is deleted unless the user may erase. */
    public void deleteAndErase(User user, ResourceId id, Runnable delete) {
        checkErase(user, id.projectId());
        Instant start = sessions.now();
        delete.run();
        erasing(
                user,
                id.projectId(),
                draft -> deletedSince(start, id, draft.snapshot()).ifPresent(deletion -> erase(draft, user, deletion)));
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
        draft.audit(user, "Erased " + erased.resource().describe());
        new Erasure(draft).deletions(deletion -> deletion.id().equals(erased.id()) || isOfDataset(erased, deletion));
    }

    private Deletion find(Snapshot snapshot, User user, ProjectId project, UUID id) {
        return snapshot.deletions(sessions.now())
                .filter(deletion -> deletion.id().equals(id)
                        && deletion.resource().projectId().equals(project)
                        && maySee(user, snapshot, deletion))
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
