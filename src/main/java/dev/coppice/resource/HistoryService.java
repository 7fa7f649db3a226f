package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Expiry;
import dev.coppice.catalog.commit.Recovery;
import dev.coppice.catalog.commit.UpdateMetadata;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds the rules for seeing a table's earlier versions, and for restoring one. */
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
            Function<Draft, Restoration> restore = prepare(session, id, moment);
            session.mutating(id, () -> session.commit(draft -> precondition.accept(restore.apply(draft))));
        }
    }

    /** What a restore would do now. It refuses as that would, and changes nothing. */
    public Restoration preview(User user, TableId id, Instant moment) {
        try (Session session = Definitions.open(sessions, user, id)) {
            return prepare(session, id, moment).apply(new Draft(session.snapshot(), sessions.now()));
        }
    }

    /** Whether the server has room for any history. */
    public boolean isKept() {
        return catalog.hasRoomInHistory(0);
    }

    /** Whether the user may restore versions at all. A restricted column can still rule one out. */
    public boolean mayRestore(User user, Table table) {
        Access access = new Access(user, catalog.snapshot());
        return (table.definition().isWritable() || table.definition() instanceof Definition.View)
                && TO_RESTORE.stream().allMatch(permission -> access.allows(permission, table.id()));
    }

    /** A view's former query is analyzed here, before the commit, as a new one would be. */
    private Function<Draft, Restoration> prepare(Session session, TableId id, Instant moment) {
        TO_RESTORE.forEach(permission -> session.authorize(permission, id));
        Table former =
                session.snapshot().timeline(id, sessions.now()).at(moment).table();
        if (!(former.definition() instanceof Definition.View view)) {
            return draft -> restoration(
                    draft, session.user(), id, moment, () -> restoreTable(draft, session.user(), id, moment));
        }
        Schema columns = Views.schemaOfFormer(session, former, view);
        return draft -> restoration(draft, session.user(), id, moment, () -> {
            new Recovery(draft).restore(id, moment);
            Table restored = draft.snapshot().table(id);
            if (!restored.definition().equals(view)) {
                throw CoppiceException.invalid(id.describe() + " has just been replaced. Try again.");
            }
            draft.apply(new UpdateMetadata(restored, restored.withSchema(columns)));
        });
    }

    /** The table's columns may change, so the user must read them all. */
    private static void restoreTable(Draft draft, User user, TableId id, Instant moment) {
        Snapshot snapshot = draft.snapshot();
        Table present = snapshot.table(id);
        present.checkWritable();
        Stream.of(present, snapshot.timeline(id, draft.now()).at(moment).readable())
                .forEach(table -> Need.Columns.of(table, table.schema().columns(), snapshot)
                        .check(new Access(user, snapshot)));
        new Recovery(draft).restore(id, moment);
    }

    /** Runs a restore, audits it, and tells what it did. */
    private static Restoration restoration(Draft draft, User user, TableId id, Instant moment, Runnable restore) {
        Snapshot before = draft.snapshot();
        Timeline timeline = before.timeline(id, draft.now());
        List<Revision> undone = timeline.steps()
                .map(Timeline.Step::revision)
                .takeWhile(revision -> revision.time().isAfter(moment))
                .toList();
        if (undone.isEmpty()) {
            throw CoppiceException.invalid(
                    id.describe() + " has not changed since then, so there is nothing to restore.");
        }
        draft.audit(user, "Restored " + id.describe() + " to how it was at " + moment);
        restore.run();
        Table restored = draft.snapshot().table(id);
        return new Restoration(
                before.table(id),
                timeline.at(moment).table(),
                restored,
                undone,
                Expiry.expired(restored, draft.now()),
                before.isAuthorized(id) && !draft.snapshot().isAuthorized(id));
    }
}
