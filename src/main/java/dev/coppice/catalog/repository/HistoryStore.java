package dev.coppice.catalog.repository;

import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.HistoryDiff;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.version.Log;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.id.DatasetId;
import dev.coppice.metadata.Revision;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Reads and writes the kept past: tables' histories, and deletions. */
final class HistoryStore {
    private final DeletionRow.Repository deletions;
    private final HistoryRow.Repository histories;
    private final RevisionRows revisions;

    HistoryStore(Database database) {
        deletions = database.repository(DeletionRow.Repository.class);
        histories = database.repository(HistoryRow.Repository.class);
        revisions = new RevisionRows(database.sql());
    }

    Snapshot addTo(Snapshot present) {
        Map<UUID, Log<Revision>> logs = revisions.all();
        Map<DatasetId, Map<String, TableHistory>> live = new HashMap<>();
        Map<UUID, Map<String, TableHistory>> deleted = new HashMap<>();
        for (HistoryRow row : histories.findAll()) {
            Map<String, TableHistory> siblings = row.deletion() == null
                    ? live.computeIfAbsent(new DatasetId(row.project(), row.dataset()), id -> new HashMap<>())
                    : deleted.computeIfAbsent(row.deletion(), id -> new HashMap<>());
            siblings.put(row.name(), new TableHistory(row.id(), Objects.requireNonNull(logs.get(row.id()))));
        }
        Log<Deletion> log = Log.empty();
        for (DeletionRow row : deletions.findAll()) {
            log = log.with(row.number(), row.toDeletion(deleted.getOrDefault(row.id(), Map.of())));
        }
        Snapshot whole = present.withDeletions(log);
        for (Map.Entry<DatasetId, Map<String, TableHistory>> dataset : live.entrySet()) {
            whole = whole.withContents(
                    dataset.getKey(), whole.contents(dataset.getKey()).withHistories(dataset.getValue()));
        }
        return whole;
    }

    /** Call it within the commit's transaction. */
    void save(HistoryDiff difference) {
        SnapshotStore.apply(
                difference.deletions(),
                old -> deletions.deleteById(old.value().id()),
                now -> deletions.insert(DeletionRow.of(now)));
        SnapshotStore.apply(
                difference.owners(),
                old -> histories.deleteById(old.history()),
                now -> histories.insert(HistoryRow.of(now)));
        revisions.save(difference);
    }
}
