package dev.coppice.catalog.commit;

import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Turns a draft's changes into revisions and deletions. It must be told of each change before that is made. */
final class HistoryRecorder {
    private final Instant now;
    private final Map<TableId, PendingRevision> pending = new LinkedHashMap<>();
    private Author author = Author.SERVER;

    HistoryRecorder(Instant now) {
        this.now = now;
    }

    void setAuthor(Author changed) {
        author = changed;
    }

    void changing(Snapshot before, TableId table, Revision.Kind kind, RowChanges rows) {
        if (table.isLasting()) {
            pending.computeIfAbsent(
                            table,
                            id -> new PendingRevision(before.findVersion(id).orElse(null)))
                    .add(kind, rows);
        }
    }

    Snapshot renaming(Snapshot before, TableId from, TableId to) {
        changing(before, from, Revision.Kind.RENAME, RowChanges.NONE);
        PendingRevision moved = pending.remove(from);
        if (moved == null) {
            return before;
        }
        pending.put(to, moved);
        TableHistory history = before.contents(from.datasetId()).history(from.table());
        return withHistory(withHistory(before, from, TableHistory.empty()), to, history);
    }

    Snapshot deleting(Snapshot before, TableId table) {
        DatasetContents contents = before.contents(table.datasetId());
        Snapshot after =
                deleting(before, table, DatasetContents.empty(contents.dataset()), List.of(before.table(table)));
        return withHistory(after, table, TableHistory.empty());
    }

    Snapshot deleting(Snapshot before, DatasetId dataset) {
        DatasetContents contents = before.contents(dataset);
        DatasetContents routines =
                new DatasetContents(contents.dataset(), Collections.emptySortedMap(), contents.routines(), Map.of());
        return deleting(before, dataset, routines, contents.tables().values());
    }

    private Snapshot deleting(Snapshot before, ResourceId resource, DatasetContents rest, Collection<Table> tables) {
        if (!resource.isLasting()) {
            return before;
        }
        Map<String, TableHistory> histories = new HashMap<>();
        for (Table table : tables) {
            PendingRevision deletion =
                    new PendingRevision(before.findVersion(table.id()).orElseThrow());
            deletion.add(Revision.Kind.DELETE, RowChanges.NONE);
            histories.put(table.id().table(), deletion.appendTo(settled(before, table), null, author, now));
        }
        Map<ResourceId, Policy> policies = new HashMap<>();
        Stream.<Stream<? extends ResourceId>>of(
                        Stream.of(resource),
                        tables.stream().map(Table::id),
                        rest.routines().values().stream().map(Routine::id))
                .flatMap(ids -> ids)
                // A view may have another text by the time of a restore.
                .forEach(id -> policies.put(
                        id, before.policy(id).revoking(grant -> grant.view().isPresent())));
        policies.values().removeIf(Policy.NONE::equals);
        return before.withDeletions(before.deletions()
                .appending(new Deletion(
                        UUID.randomUUID(),
                        now,
                        author,
                        resource,
                        rest.withHistories(histories),
                        Map.copyOf(policies))));
    }

    Snapshot finish(Snapshot changed) {
        Snapshot recorded = changed;
        for (TableId table : List.copyOf(pending.keySet())) {
            recorded = withHistory(recorded, table, settled(changed, changed.table(table)));
        }
        return recorded;
    }

    /** The table's history, with what is pending for it. */
    private TableHistory settled(Snapshot snapshot, Table table) {
        TableHistory history =
                snapshot.contents(table.id().datasetId()).history(table.id().table());
        PendingRevision revision = pending.remove(table.id());
        return revision == null ? history : revision.appendTo(history, table, author, now);
    }

    static Snapshot withHistory(Snapshot snapshot, TableId table, TableHistory history) {
        DatasetContents contents = snapshot.contents(table.datasetId());
        return history.isEmpty() && !contents.histories().containsKey(table.table())
                ? snapshot
                : snapshot.withContents(table.datasetId(), contents.withHistory(table.table(), history));
    }
}
