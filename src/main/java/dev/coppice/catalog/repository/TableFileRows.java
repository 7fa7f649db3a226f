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
 * Keeps a row for each file of each table, and one with no table for each file that is left to delete.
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
        sql.sql("SELECT " + COLUMNS + " FROM table_file WHERE table_key IS NOT NULL ORDER BY id")
                .query(row -> {
                    files.put(row.getObject(1, UUID.class), read(row));
                });
        return files;
    }

    /** Those that are left to delete, unless a copy has taken them up again. */
    List<DataFile> gone() {
        return sql.sql("SELECT " + COLUMNS + " FROM table_file WHERE table_key IS NULL")
                .query((row, index) -> read(row))
                .list();
    }

    /** @param unreferenced the files, old or just written, that nothing has after the changes */
    void save(List<SnapshotDiff.FileChange> changes, List<DataFile> unreferenced) {
        for (SnapshotDiff.FileChange change : changes) {
            change.removed().forEach(file -> delete(change.table(), file));
            Set<DataFile> added = new HashSet<>(change.added());
            for (DataFile file : change.appended()) {
                if (!added.contains(file)) {
                    delete(change.table(), file);
                }
                insert(change.table(), file);
            }
        }
        unreferenced.forEach(file -> insert(null, file));
    }

    /** Call it once the files are deleted. */
    void forget(List<DataFile> files) {
        files.forEach(file -> sql.sql("DELETE FROM table_file WHERE path = ? AND table_key IS NULL")
                .param(file.path())
                .update());
    }

    private void delete(UUID table, DataFile file) {
        sql.sql("DELETE FROM table_file WHERE path = ? AND table_key = ?")
                .params(file.path(), table)
                .update();
    }

    private void insert(@Nullable UUID table, DataFile file) {
        Map<Integer, Integer> large = file.largeValues();
        sql.sql("INSERT INTO table_file (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(Values.list(
                        table,
                        file.path(),
                        file.partition().number(),
                        file.rows(),
                        file.physicalBytes(),
                        file.logicalBytes(),
                        file.written(),
                        Documents.write(file.sortedBy()),
                        large == null ? null : Documents.write(large)))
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
