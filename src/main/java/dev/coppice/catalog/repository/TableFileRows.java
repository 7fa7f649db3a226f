package dev.coppice.catalog.repository;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.store.Documents;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.PartitionId;
import dev.coppice.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Keeps a row for each stay of a file in a table, with the version in which the file came and the one in which it went.
 * Re-clustering swaps files within a version, so that version has the new files, and the earlier ones have the old.
 * A row that has gone stays until its file is deleted, and so tells a start what is left to delete.
 *
 * <p>It is plain SQL, because a commit can have ten thousand of these rows and a start reads them all. Warm, that many take
 * 0.24 s of CPU to write and 0.02 s to read this way, and 0.43 s and 0.17 s with a repository's saveAll and findAll.
 */
final class TableFileRows {
    private static final String COLUMNS =
            "table_key, path, partition_id, row_count, physical_bytes, logical_bytes, written, sorted_by, large_values";

    private final JdbcClient sql;

    TableFileRows(JdbcClient sql) {
        this.sql = sql;
    }

    /** By their tables' keys, each partition's in order. */
    ListMultimap<UUID, DataFile> current() {
        ListMultimap<UUID, DataFile> files = ArrayListMultimap.create();
        sql.sql("SELECT " + COLUMNS + " FROM table_file WHERE removed_version IS NULL ORDER BY id")
                .query(row -> {
                    files.put(row.getObject(1, UUID.class), read(row));
                });
        return files;
    }

    /** Those that have left a table. Another may still have them. */
    List<DataFile> gone() {
        return sql.sql("SELECT " + COLUMNS + " FROM table_file WHERE removed_version IS NOT NULL")
                .query((row, index) -> read(row))
                .list();
    }

    /** @param unreferenced the files, old or just written, that no table has after the changes */
    void save(List<SnapshotDiff.FileChange> changes, List<DataFile> unreferenced) {
        Set<DataFile> doomed = new HashSet<>(unreferenced);
        Set<DataFile> unrecorded = new HashSet<>(unreferenced);
        for (SnapshotDiff.FileChange change : changes) {
            for (DataFile file : change.removed()) {
                unrecorded.remove(file);
                if (change.dropsTable() && !doomed.contains(file)) {
                    // Or each copy that is made and dropped would leave its rows for as long as its source lasts.
                    sql.sql("DELETE FROM table_file WHERE path = ? AND table_key = ?")
                            .params(file.path(), change.table())
                            .update();
                } else {
                    sql.sql(
                                    "UPDATE table_file SET removed_version = ? WHERE path = ? AND table_key = ? AND removed_version IS NULL")
                            .params(change.version(), file.path(), change.table())
                            .update();
                }
            }
            Set<DataFile> added = new HashSet<>(change.added());
            for (DataFile file : change.appended()) {
                if (added.contains(file)) {
                    insert(change.table(), file, change.version(), null);
                } else {
                    moveToEnd(change.table(), file);
                }
            }
        }
        unrecorded.forEach(file -> insert(null, file, 0, 0L));
    }

    /** Call it once the files are deleted. */
    void forget(List<DataFile> files) {
        files.forEach(file -> sql.sql("DELETE FROM table_file WHERE path = ? AND removed_version IS NOT NULL")
                .param(file.path())
                .update());
    }

    private void moveToEnd(UUID table, DataFile file) {
        sql.sql("INSERT INTO table_file (" + COLUMNS + ", added_version) SELECT " + COLUMNS
                        + ", added_version FROM OLD TABLE"
                        + " (DELETE FROM table_file WHERE path = ? AND table_key = ? AND removed_version IS NULL)")
                .params(file.path(), table)
                .update();
    }

    private void insert(@Nullable UUID table, DataFile file, long added, @Nullable Long removed) {
        Map<Integer, Integer> large = file.largeValues();
        sql.sql("INSERT INTO table_file (" + COLUMNS
                        + ", added_version, removed_version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(Values.list(
                        table,
                        file.path(),
                        file.partition().number(),
                        file.rows(),
                        file.physicalBytes(),
                        file.logicalBytes(),
                        file.written(),
                        Documents.write(file.sortedBy()),
                        large == null ? null : Documents.write(large),
                        added,
                        removed))
                .update();
    }

    private static DataFile read(ResultSet row) throws SQLException {
        String large = row.getString(9);
        return new DataFile(
                row.getString(2),
                new PartitionId(row.getLong(3)),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getObject(7, Instant.class),
                List.of(Documents.read(row.getString(8), Integer[].class)),
                large == null ? null : Documents.readMap(large, Integer.class, Integer.class));
    }
}
