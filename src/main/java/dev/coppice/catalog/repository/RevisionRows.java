package dev.coppice.catalog.repository;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.coppice.catalog.snapshot.HistoryDiff;
import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.version.Log;
import dev.coppice.metadata.Author;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.TableFiles;
import dev.coppice.metadata.TableVersion;
import dev.coppice.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Keeps a row for each revision. It is plain SQL for the reason that {@link TableFileRows} is. */
final class RevisionRows {
    private static final String COLUMNS = "history, number, time, author, kind, base_version, base_time, former, files,"
            + " inserted_rows, updated_rows, deleted_rows";

    private final JdbcClient sql;

    private record FormerDocument(TableRow table, Set<String> restrictedColumns) {}

    /** A file is often in several of the lists, which therefore have places in {@code files}. */
    private record FilesDocument(
            List<DataFile> files,
            List<Integer> removed,
            List<Integer> added,
            List<Integer> inserted,
            List<Integer> deleted,
            List<Integer> edits,
            List<Integer> edited) {

        static FilesDocument of(Revision revision) {
            Map<DataFile, Integer> places = new LinkedHashMap<>();
            RowChanges rows = revision.rows();
            List<List<Integer>> lists = List.of(
                            revision.removed(),
                            revision.added(),
                            rows.inserted(),
                            rows.deleted(),
                            rows.edits(),
                            rows.edited())
                    .stream()
                    .map(files -> files.stream()
                            .map(file -> places.computeIfAbsent(file, fresh -> places.size()))
                            .toList())
                    .toList();
            return new FilesDocument(
                    List.copyOf(places.keySet()),
                    lists.get(0),
                    lists.get(1),
                    lists.get(2),
                    lists.get(3),
                    lists.get(4),
                    lists.get(5));
        }
    }

    RevisionRows(JdbcClient sql) {
        this.sql = sql;
    }

    /** By their histories' ids. */
    Map<UUID, Log<Revision>> all() {
        Map<UUID, Log<Revision>> logs = new HashMap<>();
        Interner<DataFile> files = Interners.newStrongInterner();
        sql.sql("SELECT " + COLUMNS + " FROM revision").query(row -> {
            UUID history = row.getObject("history", UUID.class);
            logs.put(history, logs.getOrDefault(history, Log.empty()).with(row.getLong("number"), read(row, files)));
        });
        return logs;
    }

    void save(HistoryDiff difference) {
        difference
                .dropped()
                .forEach(gone -> sql.sql("DELETE FROM revision WHERE history = ? AND number = ?")
                        .params(gone.history(), gone.number())
                        .update());
        difference.added().forEach(this::insert);
    }

    private void insert(HistoryDiff.NumberedRevision numbered) {
        Revision revision = numbered.revision();
        TableVersion former = revision.former();
        sql.sql("INSERT INTO revision (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(Values.list(
                        numbered.history(),
                        numbered.number(),
                        revision.time(),
                        Documents.write(revision.author()),
                        revision.kind().name(),
                        revision.baseVersion(),
                        revision.baseTime(),
                        former == null
                                ? null
                                : Documents.write(
                                        new FormerDocument(TableRow.of(former.table()), former.restrictedColumns())),
                        Documents.write(FilesDocument.of(revision)),
                        revision.rows().insertedRows(),
                        revision.rows().updatedRows(),
                        revision.rows().deletedRows()))
                .update();
    }

    private static Revision read(ResultSet row, Interner<DataFile> interner) throws SQLException {
        String former = row.getString("former");
        FilesDocument document = Documents.read(row.getString("files"), FilesDocument.class);
        Function<List<Integer>, List<DataFile>> files = places -> List.copyOf(
                places.stream().map(document.files::get).map(interner::intern).toList());
        return new Revision(
                row.getObject("time", Instant.class),
                Documents.read(row.getString("author"), Author.class),
                Revision.Kind.valueOf(row.getString("kind")),
                row.getLong("base_version"),
                row.getObject("base_time", Instant.class),
                former == null ? null : toVersion(Documents.read(former, FormerDocument.class)),
                files.apply(document.removed),
                files.apply(document.added),
                new RowChanges(
                        files.apply(document.inserted),
                        files.apply(document.deleted),
                        files.apply(document.edits),
                        files.apply(document.edited),
                        row.getLong("inserted_rows"),
                        row.getLong("updated_rows"),
                        row.getLong("deleted_rows")));
    }

    private static TableVersion toVersion(FormerDocument former) {
        return new TableVersion(former.table.toTable(TableFiles.EMPTY), former.restrictedColumns);
    }
}
