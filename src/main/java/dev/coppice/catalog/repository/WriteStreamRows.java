package dev.coppice.catalog.repository;

import com.google.common.collect.ListMultimap;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.stream.OpenStreams;
import dev.coppice.catalog.stream.Staged;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import dev.coppice.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Keeps a row for each write stream. It is plain SQL, since a repository would more than double a group commit's time. */
final class WriteStreamRows {
    private final JdbcClient sql;

    WriteStreamRows(JdbcClient sql) {
        this.sql = sql;
    }

    /** @param files by their streams' keys, in order */
    OpenStreams all(ListMultimap<UUID, DataFile> files) {
        OpenStreams streams = OpenStreams.NONE;
        for (WriteStream stream : sql.sql("SELECT * FROM write_stream")
                .query((row, index) -> read(row, files))
                .list()) {
            streams = streams.with(stream);
        }
        return streams;
    }

    void save(SnapshotDiff.Change<WriteStream> change) {
        WriteStream before = change.before();
        WriteStream after = change.after();
        if (before != null && after != null && before.differsOnlyInRows(after)) {
            sql.sql("UPDATE write_stream SET used = ?, row_count = ? WHERE stream_key = ?")
                    .params(after.used(), after.rows(), after.origin().key())
                    .update();
            return;
        }
        if (before != null) {
            sql.sql("DELETE FROM write_stream WHERE stream_key = ?")
                    .param(before.origin().key())
                    .update();
        }
        if (after != null) {
            insert(after);
        }
    }

    private void insert(WriteStream stream) {
        WriteStream.Origin origin = stream.origin();
        TableId table = stream.id().table();
        sql.sql("INSERT INTO write_stream VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
                .params(Values.list(
                        origin.key(),
                        table.project(),
                        table.dataset(),
                        table.table(),
                        stream.id().name(),
                        origin.table(),
                        origin.kind().name(),
                        origin.created(),
                        stream.used(),
                        stream.rows(),
                        stream.staged().first(),
                        Documents.write(stream.staged().schema()),
                        stream.ended(),
                        stream.committed()))
                .update();
    }

    private static WriteStream read(ResultSet row, ListMultimap<UUID, DataFile> files) throws SQLException {
        UUID key = row.getObject("stream_key", UUID.class);
        long rows = row.getLong("row_count");
        TableId table = new TableId(row.getString("project"), row.getString("dataset"), row.getString("table_name"));
        return new WriteStream(
                new WriteStream.Origin(
                        new StreamId(table, row.getString("name")),
                        key,
                        row.getObject("table_key", UUID.class),
                        WriteStream.Kind.valueOf(row.getString("kind")),
                        row.getObject("created", Instant.class)),
                row.getObject("used", Instant.class),
                rows,
                Staged.none(row.getLong("first_staged"))
                        .adding(files.get(key), rows, Documents.read(row.getString("staged_schema"), Schema.class)),
                row.getObject("ended", Instant.class),
                row.getObject("committed", Instant.class));
    }
}
