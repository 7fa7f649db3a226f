package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Recovery;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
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
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the rules for seeing deleted tables and datasets, and for bringing them back. */
public final class DeletionService {
    private final Sessions sessions;
    private final Catalog catalog;

    public DeletionService(Sessions sessions) {
        this.sessions = sessions;
        this.catalog = sessions.catalog();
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

    Optional<Deletion> deletedSince(Instant start, ResourceId id, Snapshot snapshot) {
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
    static boolean isOfDataset(Deletion deletion, Deletion other) {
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

    Deletion find(Snapshot snapshot, User user, ProjectId project, UUID id) {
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
