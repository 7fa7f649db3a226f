package dev.coppice.catalog;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.catalog.commit.Draft;
import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.store.Documents;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the catalog from its database, and writes each change to it. */
final class SnapshotStore {
    private final Database database;

    private record StoredPolicy(ResourceId resource, Policy policy) {}

    SnapshotStore(Database database) {
        this.database = database;
    }

    Snapshot load() {
        ListMultimap<String, DataFile> files = ArrayListMultimap.create();
        database.sql()
                .sql("SELECT table_name, document FROM table_file ORDER BY place")
                .query(row -> {
                    files.put(row.getString(1), Documents.read(row.getString(2), DataFile.class));
                });
        Map<DatasetId, SortedMap<String, Table>> tables = new HashMap<>();
        for (Table table : all("table", Table.class)) {
            membersOf(table.id().datasetId(), tables)
                    .put(
                            table.id().table(),
                            table.withFiles(TableFiles.of(files.get(table.id().describe()))));
        }
        Map<DatasetId, SortedMap<String, Routine>> routines = new HashMap<>();
        for (Routine routine : all("routine", Routine.class)) {
            membersOf(routine.id().datasetId(), routines).put(routine.id().routine(), routine);
        }
        return new Snapshot(
                all("project", Project.class).stream()
                        .collect(Collectors.toUnmodifiableMap(Project::id, project -> project)),
                all("dataset", Dataset.class).stream()
                        .collect(Collectors.toUnmodifiableMap(
                                Dataset::id,
                                dataset -> new DatasetContents(
                                        dataset,
                                        Collections.unmodifiableSortedMap(membersOf(dataset.id(), tables)),
                                        Collections.unmodifiableSortedMap(membersOf(dataset.id(), routines))))),
                all("policy", StoredPolicy.class).stream()
                        .collect(Collectors.toUnmodifiableMap(StoredPolicy::resource, StoredPolicy::policy)));
    }

    private static <V> SortedMap<String, V> membersOf(DatasetId dataset, Map<DatasetId, SortedMap<String, V>> members) {
        return members.computeIfAbsent(dataset, id -> new TreeMap<>());
    }

    private <T> List<T> all(String kind, Class<T> type) {
        return database.sql()
                .sql("SELECT document FROM resource WHERE kind = ?")
                .param(kind)
                .query((row, index) -> Documents.read(row.getString(1), type))
                .list();
    }

    List<DataFile> droppedFiles() {
        return database.sql()
                .sql("SELECT document FROM dropped_file")
                .query((row, index) -> Documents.read(row.getString(1), DataFile.class))
                .list();
    }

    List<AuditEntry> latestAudit(int count) {
        return database.sql()
                .sql("SELECT document FROM audit ORDER BY place DESC LIMIT ?")
                .param(count)
                .query((row, index) -> Documents.read(row.getString(1), AuditEntry.class))
                .list();
    }

    /** Throws if the change is sure not to be saved. */
    void checkWritable(SnapshotDiff difference) {
        database.checkWritable(difference.addsAnything());
    }

    void save(SnapshotDiff difference, List<DataFile> dropped, List<AuditEntry> audited, Draft draft) {
        database.transactDurably(sql -> {
            difference
                    .projects()
                    .forEach(change -> put("project", change.either().id(), change.after()));
            difference
                    .datasets()
                    .forEach(change -> put("dataset", change.either().id(), change.after()));
            difference
                    .routines()
                    .forEach(change -> put("routine", change.either().id(), change.after()));
            difference.tables().forEach(change -> put("table", change.either().id(), change.after()));
            difference
                    .policies()
                    .forEach((id, policy) ->
                            put("policy", id, policy.equals(Policy.NONE) ? null : new StoredPolicy(id, policy)));
            difference.files().forEach(this::saveFiles);
            dropped.forEach(file -> sql.sql("MERGE INTO dropped_file VALUES (?, ?)")
                    .params(file.path(), Documents.write(file))
                    .update());
            draft.writeAlongside(sql);
            audited.forEach(entry -> sql.sql("INSERT INTO audit (document) VALUES (?)")
                    .param(Documents.write(entry))
                    .update());
        });
    }

    void forgetDropped(List<DataFile> files) {
        database.transact(sql -> files.forEach(file -> sql.sql("DELETE FROM dropped_file WHERE path = ?")
                .param(file.path())
                .update()));
    }

    private void put(String kind, ResourceId id, @Nullable Object record) {
        if (record == null) {
            database.sql()
                    .sql("DELETE FROM resource WHERE kind = ? AND name = ?")
                    .params(kind, id.describe())
                    .update();
        } else {
            database.sql()
                    .sql("MERGE INTO resource VALUES (?, ?, ?)")
                    .params(kind, id.describe(), Documents.write(record))
                    .update();
        }
    }

    private void saveFiles(SnapshotDiff.FileChange change) {
        String table = change.table().describe();
        for (DataFile file : change.removed()) {
            database.sql()
                    .sql("DELETE FROM table_file WHERE table_name = ? AND path = ?")
                    .params(table, file.path())
                    .update();
        }
        for (DataFile file : change.added()) {
            database.sql()
                    .sql("INSERT INTO table_file (table_name, path, document) VALUES (?, ?, ?)")
                    .params(table, file.path(), Documents.write(file))
                    .update();
        }
    }
}
