package dev.coppice.catalog.repository;

import dev.coppice.catalog.store.Documents;
import dev.coppice.catalog.store.Inserts;
import dev.coppice.catalog.stream.Staged;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("WRITE_STREAM")
record WriteStreamRow(
        @Id UUID streamKey,
        String project,
        String dataset,
        String tableName,
        String name,
        UUID tableKey,
        WriteStream.Kind kind,
        Instant created,
        Instant used,
        long rowCount,
        long firstStaged,
        String stagedSchema,
        @Nullable Instant ended,
        @Nullable Instant committed) {

    interface Repository extends ListCrudRepository<WriteStreamRow, UUID>, Inserts<WriteStreamRow> {}

    static WriteStreamRow of(WriteStream stream) {
        WriteStream.Origin origin = stream.origin();
        TableId table = stream.id().table();
        return new WriteStreamRow(
                origin.key(),
                table.project(),
                table.dataset(),
                table.table(),
                stream.id().name(),
                origin.table(),
                origin.kind(),
                origin.created(),
                stream.used(),
                stream.rows(),
                stream.staged().first(),
                Documents.write(stream.staged().schema()),
                stream.ended(),
                stream.committed());
    }

    /** @param files its staged ones, in order */
    WriteStream toStream(List<DataFile> files) {
        StreamId id = new StreamId(new TableId(project, dataset, tableName), name);
        return new WriteStream(
                new WriteStream.Origin(id, streamKey, tableKey, kind, created),
                used,
                rowCount,
                Staged.none(firstStaged).adding(files, rowCount, Documents.read(stagedSchema, Schema.class)),
                ended,
                committed);
    }
}
