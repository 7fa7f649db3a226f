package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.commit.Expiry;
import dev.coppice.catalog.commit.Recovery;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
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
}
