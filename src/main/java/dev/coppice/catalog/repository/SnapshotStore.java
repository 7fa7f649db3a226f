package dev.coppice.catalog.repository;

import com.google.common.collect.ListMultimap;
import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.catalog.snapshot.DatasetContents;
import dev.coppice.catalog.snapshot.HistoryDiff;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads the catalog's snapshot from its database, and writes each change to it in one durable transaction. */
public final class SnapshotStore {
    private final Database database;
    private final ProjectRow.Repository projects;
    private final DatasetRow.Repository datasets;
    private final TableRow.Repository tables;
    private final RoutineRow.Repository routines;
    private final PolicyRow.Repository policies;
    private final AuditRow.Repository audit;
    private final WriteStreamRows streams;
    private final TableFileRows files;
    private final HistoryStore history;

    public SnapshotStore(Database database) {
        this.database = database;
        projects = database.repository(ProjectRow.Repository.class);
        datasets = database.repository(DatasetRow.Repository.class);
        tables = database.repository(TableRow.Repository.class);
        routines = database.repository(RoutineRow.Repository.class);
        policies = database.repository(PolicyRow.Repository.class);
        audit = database.repository(AuditRow.Repository.class);
        streams = new WriteStreamRows(database.sql());
        files = new TableFileRows(database.sql());
        history = new HistoryStore(database);
    }

    public Snapshot load() {
        ListMultimap<UUID, DataFile> filesOf = files.current();
        Map<DatasetId, SortedMap<String, Table>> tablesOf = new HashMap<>();
        for (TableRow row : tables.findAll()) {
            Table table = row.toTable(TableFiles.of(filesOf.get(row.tableKey())));
            membersOf(table.id().datasetId(), tablesOf).put(row.name(), table);
        }
        Map<DatasetId, SortedMap<String, Routine>> routinesOf = new HashMap<>();
        for (RoutineRow row : routines.findAll()) {
            membersOf(row.id().datasetId(), routinesOf).put(row.id().routine(), row.toRoutine());
        }
        return history.addTo(new Snapshot(
                        projects.findAll().stream()
                                .collect(Collectors.toUnmodifiableMap(ProjectRow::id, ProjectRow::toProject)),
                        datasets.findAll().stream()
                                .collect(Collectors.toUnmodifiableMap(
                                        DatasetRow::id,
                                        row -> new DatasetContents(
                                                row.toDataset(),
                                                Collections.unmodifiableSortedMap(membersOf(row.id(), tablesOf)),
                                                Collections.unmodifiableSortedMap(membersOf(row.id(), routinesOf)),
                                                Map.of()))),
                        policies.findAll().stream()
                                .collect(Collectors.toUnmodifiableMap(PolicyRow::resource, PolicyRow::toPolicy)))
                .withStreams(streams.all(filesOf)));
    }

    private static <V> SortedMap<String, V> membersOf(DatasetId dataset, Map<DatasetId, SortedMap<String, V>> members) {
        return members.computeIfAbsent(dataset, id -> new TreeMap<>());
    }

    /** The files that nothing had any more, and that are not deleted yet. A copy may have taken one up again. */
    public List<DataFile> droppedFiles() {
        return files.gone();
    }

    public List<AuditEntry> audit(String text, long offset, int count) {
        return audit.findMatching(text, offset, count).stream()
                .map(AuditRow::toEntry)
                .toList();
    }

    public long auditSize(String text) {
        return audit.countMatching(text);
    }

    public boolean isSeeded() {
        return database.sql()
                .sql("SELECT EXISTS (SELECT 1 FROM seed)")
                .query(Boolean.class)
                .single();
    }

    /** Call it within the transaction that saves the seed. */
    public void markSeeded(String source) {
        database.sql().sql("INSERT INTO seed VALUES (?)").param(source).update();
    }

    public boolean isDiskFull() {
        return database.isDiskFull();
    }

    /** Throws if the change is sure not to be saved. */
    public void checkWritable(SnapshotDiff difference) {
        database.checkWritable(difference.addsAnything());
    }

    /**
     * @param dropped the files, old or just written, that nothing has after the change
     * @param alongside writes to other repositories in the same transaction
     */
    public void save(
            SnapshotDiff difference,
            HistoryDiff past,
            List<DataFile> dropped,
            List<AuditEntry> audited,
            Runnable alongside) {
        database.transactDurably(() -> {
            apply(
                    difference.projects(),
                    old -> projects.deleteById(old.id()),
                    now -> projects.insert(ProjectRow.of(now)));
            apply(
                    difference.datasets(),
                    old -> datasets.deleteById(old.id()),
                    now -> datasets.insert(DatasetRow.of(now)));
            apply(
                    difference.routines(),
                    old -> routines.deleteById(old.id()),
                    now -> routines.insert(RoutineRow.of(now)));
            difference.streams().forEach(streams::save);
            saveTables(difference.tables());
            difference.policies().forEach(this::savePolicy);
            files.save(difference.files(), dropped);
            history.save(past);
            alongside.run();
            audited.forEach(entry -> audit.save(AuditRow.of(entry)));
        });
    }

    /** Call it once the files are deleted. */
    public void forgetDropped(List<DataFile> deleted) {
        if (!database.isEphemeral()) {
            database.transact(() -> files.forget(deleted));
        }
    }

    /** All the old rows go first, since a key or a name may pass from one to another. */
    static <T> void apply(List<SnapshotDiff.Change<T>> changes, Consumer<T> delete, Consumer<T> insert) {
        changes.stream()
                .map(SnapshotDiff.Change::before)
                .filter(Objects::nonNull)
                .forEach(delete);
        changes.stream()
                .map(SnapshotDiff.Change::after)
                .filter(Objects::nonNull)
                .forEach(insert);
    }

    /** Most commits change only a table's files, and then the rest of its row need not be written again. */
    private void saveTables(List<SnapshotDiff.Change<Table>> changes) {
        List<SnapshotDiff.Change<Table>> redefined = new ArrayList<>();
        for (SnapshotDiff.Change<Table> change : changes) {
            Table before = change.before();
            Table after = change.after();
            if (before != null && after != null && after.differsOnlyInRows(before)) {
                database.sql()
                        .sql("UPDATE catalog_table SET version = ?, modified = ? WHERE table_key = ?")
                        .params(after.version(), after.modified(), after.key())
                        .update();
            } else {
                redefined.add(change);
            }
        }
        apply(redefined, old -> tables.deleteById(old.key()), now -> tables.insert(TableRow.of(now)));
    }

    private void savePolicy(ResourceId resource, Policy policy) {
        policies.deleteById(PolicyRow.Key.of(resource));
        if (!policy.equals(Policy.NONE)) {
            policies.insert(PolicyRow.of(resource, policy));
        }
    }
}
