package dev.coppice.catalog.snapshot;

import dev.coppice.catalog.snapshot.SnapshotDiff.Change;
import dev.coppice.catalog.version.Log;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Revision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Lists how the kept past changed from one snapshot to the next, in time that follows the changes. */
public record HistoryDiff(
        List<Change<Log.Entry<Deletion>>> deletions,
        List<Change<Owner>> owners,
        List<NumberedRevision> dropped,
        List<NumberedRevision> added) {

    /**
     * Says whose history it is.
     *
     * @param deletion null unless the table is deleted
     */
    public record Owner(
            UUID history, TableId table, @Nullable UUID deletion) {}

    public record NumberedRevision(UUID history, long number, Revision revision) {}

    private record Owned(Owner owner, TableHistory history) {}

    public static HistoryDiff between(Snapshot before, Snapshot after) {
        HistoryDiff diff = new HistoryDiff(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<UUID, Owned> old = new HashMap<>();
        Map<UUID, Owned> now = new HashMap<>();
        for (Change<DatasetContents> change : SnapshotDiff.changes(before.datasets, after.datasets)) {
            gather(change, null, old, now);
        }
        before.deletions().compare(after.deletions(), (one, other) -> {
            Deletion first = one == null ? null : one.value();
            Deletion second = other == null ? null : other.value();
            if (first == null
                    || second == null
                    || !first.with(second.contents()).equals(second)) {
                diff.deletions.add(new Change<>(one, other));
            }
            if (first != null) {
                gather(new Change<>(first.contents(), null), first.id(), old, now);
            }
            if (second != null) {
                gather(new Change<>(null, second.contents()), second.id(), old, now);
            }
        });
        SnapshotDiff.changes(old, now).forEach(diff::add);
        return diff;
    }

    private static void gather(
            Change<DatasetContents> change, @Nullable UUID deletion, Map<UUID, Owned> old, Map<UUID, Owned> now) {
        DatasetContents none = DatasetContents.empty(change.either().dataset());
        Map<String, TableHistory> before =
                Objects.requireNonNullElse(change.before(), none).histories();
        Map<String, TableHistory> after =
                Objects.requireNonNullElse(change.after(), none).histories();
        SnapshotDiff.changedKeys(before, after).forEach(name -> {
            TableId table = none.dataset().id().table(name);
            own(before.get(name), table, deletion, old);
            own(after.get(name), table, deletion, now);
        });
    }

    private static void own(
            @Nullable TableHistory history, TableId table, @Nullable UUID deletion, Map<UUID, Owned> owned) {
        if (history != null) {
            owned.put(history.id(), new Owned(new Owner(history.id(), table, deletion), history));
        }
    }

    private void add(Change<Owned> change) {
        Owned before = change.before();
        Owned after = change.after();
        if (before == null || after == null || !before.owner.equals(after.owner)) {
            owners.add(new Change<>(before == null ? null : before.owner, after == null ? null : after.owner));
        }
        UUID history = change.either().history.id();
        revisionsOf(before).compare(revisionsOf(after), (one, other) -> {
            if (one != null) {
                dropped.add(new NumberedRevision(history, one.number(), one.value()));
            }
            if (other != null) {
                added.add(new NumberedRevision(history, other.number(), other.value()));
            }
        });
    }

    private static Log<Revision> revisionsOf(@Nullable Owned owned) {
        return owned == null ? Log.empty() : owned.history.revisions();
    }
}
