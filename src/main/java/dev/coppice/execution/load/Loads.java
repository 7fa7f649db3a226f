package dev.coppice.execution.load;

import dev.coppice.bucket.BucketService;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.Destination.Allowance;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.FilePreview;
import dev.coppice.format.FileReaders;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.history.Effect;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.history.Transferred;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.session.Session;
import java.util.List;

/** Loads users' files into a table, all of their rows or none. */
public record Loads(BucketService buckets, FileReaders readers, QueryPlanner queries) {

    record Loaded(List<DataFile> files, List<String> notes, long badRows, Placement placement) {}

    /** For a table that has no columns yet. */
    public FileRequest request(User user, FileInput input) {
        ReadOptions options = ReadOptions.parse(input.source().options());
        Upload upload = input.upload();
        List<SourceFile> files = upload == null
                ? buckets.files(user, input.source().uris())
                : List.of(upload.file().named(upload.name()));
        FileRequest request = new FileRequest(
                files, options, input.schema(), input.schema().columns().isEmpty());
        options.checkSuits(request.format());
        return request.withReference(buckets.reference(user, input.source())).mappedBy(input.mapping());
    }

    /** The first rows as a load would add them to a table that exists. It throws what the load would. */
    public FilePreview preview(FileInput input, Destination destination, int rows, Session session) {
        authorize(destination, session);
        FileRequest request = suitedTo(destination, request(session.user(), input), input.autodetect(), session);
        FilePreview preview = readers.preview(request, rows, session.progress());
        DestinationWriter.check(session, destination, preview.schema());
        return preview;
    }

    public static void authorize(Destination destination, Session session) {
        session.authorize(Permission.TABLES_UPDATE_DATA, destination.table());
        session.snapshot().dataset(destination.table().datasetId());
    }

    public Report load(FileInput input, Destination destination, Report report, Session session) {
        authorize(destination, session);
        FileRequest request = suitedTo(destination, request(session.user(), input), input.autodetect(), session);
        Placement placement = queries.router().place(session, request::size);
        Loaded loaded;
        if (placement.isSpark()) {
            // A load that its destination must refuse fails now, from its first rows.
            readers.read(
                    request,
                    session.progress(),
                    files -> DestinationWriter.check(session, destination, files.schema()));
            loaded = new ClusterLoad(queries, session, placement)
                    .load(request, input.source().options(), destination);
        } else {
            loaded = readers.read(request, session.progress(), files -> {
                List<DataFile> written =
                        new DestinationWriter(session, destination, files.schema()).write(files.rows(), queries);
                return new Loaded(written, files.notes(), files.badRows(), placement);
            });
        }
        loaded.notes.forEach(session.notes()::add);
        return report.withEffect(Effect.Operation.WRITE, destination.table())
                .withPlacement(loaded.placement)
                .withTransferred(new Transferred(
                        request.files().size(),
                        request.size(),
                        DataFile.rowsIn(loaded.files),
                        loaded.files.stream().mapToLong(DataFile::logicalBytes).sum(),
                        loaded.badRows));
    }

    /** Where no schema is given, the table's own decides the types, unless the load replaces it with a detected one. */
    private static FileRequest suitedTo(
            Destination destination, FileRequest request, boolean autodetect, Session session) {
        if (!request.detect()) {
            return request;
        }
        Schema known = session.snapshot()
                .findTable(destination.table())
                .map(Table::schema)
                .orElse(Schema.EMPTY);
        boolean detects = autodetect || !request.format().isText();
        if (!detects && known.columns().isEmpty()) {
            throw CoppiceException.invalid("No schema specified on job or table.");
        }
        boolean replaces = destination.mode() == WriteMode.WRITE_TRUNCATE
                && destination.decorated().decorator().isEmpty();
        if (known.columns().isEmpty() || (detects && replaces)) {
            return request;
        }
        if (destination.allows(Allowance.ALLOW_FIELD_RELAXATION)) {
            known = Schema.of(known.columns().stream()
                    .map(column -> column.withRequired(false))
                    .toList());
        }
        if (!request.mapping().isNone()) {
            return request.mappedBy(request.mapping().into(known));
        }
        boolean nothingToDetect = request.format() == FileFormat.NEWLINE_DELIMITED_JSON
                && !destination.allows(Allowance.ALLOW_FIELD_ADDITION);
        return new FileRequest(request.files(), request.options(), known, detects && !nothingToDetect)
                .withReference(request.reference());
    }
}
