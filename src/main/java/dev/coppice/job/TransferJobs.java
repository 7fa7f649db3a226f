package dev.coppice.job;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.load.Copies;
import dev.coppice.execution.load.CopyKind;
import dev.coppice.execution.load.Export;
import dev.coppice.execution.load.Exports;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.load.Loads;
import dev.coppice.execution.load.TransferStatements;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.load.WholeTables;
import dev.coppice.execution.query.StoredRows;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.write.Destination;
import dev.coppice.format.FilePreview;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.history.Transferred;
import dev.coppice.metadata.EngineKind;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts load, copy and extract jobs for the console and the API. */
public final class TransferJobs {
    private static final int PREVIEW_ROWS = 10;

    private final Jobs jobs;
    private final Loads loads;
    private final Exports exports;
    private final Copies copies;
    private final WholeTables tables;
    private final Uploads uploads;

    public TransferJobs(Jobs jobs, TransferStatements statements, StoredRows stored, Uploads uploads) {
        this.jobs = jobs;
        this.loads = statements.loads();
        this.exports = statements.exports();
        this.tables = new WholeTables(stored, loads.queries());
        this.copies = new Copies(tables, loads.queries());
        this.uploads = uploads;
    }

    /** The schema and the first rows that a load into a new table would give. It throws the load's own errors. */
    public FilePreview preview(User user, FileInput input) {
        return loads.readers().preview(loads.request(user, input), PREVIEW_ROWS, new Progress());
    }

    /** The same for rows that join a table, whose columns decide how the files are read. */
    public FilePreview preview(JobOptions options, FileInput input, Destination destination) {
        return jobs.inSession(
                options.user(), options.project(), session -> loads.preview(input, destination, PREVIEW_ROWS, session));
    }

    /** An upload is discarded once it is loaded. If the job fails it stays, to be tried with other options. */
    public Job load(JobOptions options, FileInput input, Destination destination) {
        return load(options, input, destination, () -> {});
    }

    /** An upload is discarded whatever becomes of the job. */
    public Job loadOnce(JobOptions options, FileInput input, Destination destination) {
        try {
            return load(options, input, destination, () -> discard(input));
        } catch (RuntimeException e) {
            discard(input);
            throw e;
        }
    }

    private Job load(JobOptions options, FileInput input, Destination destination, Runnable onFailure) {
        String summary = "Load " + input.describe() + " into " + destination.decorated();
        EngineKind engine = EngineKind.askedBy(options.labels());
        return jobs.start(options, JobType.LOAD, summary, (session, children) -> {
            session.askFor(engine);
            try {
                Report report = loads.load(input, destination.in(session), Report.NONE, session);
                discard(input);
                return Outcome.of(report);
            } catch (RuntimeException e) {
                onFailure.run();
                throw e;
            }
        });
    }

    private void discard(FileInput input) {
        if (input.upload() != null) {
            uploads.discard(input.upload());
        }
    }

    /** Throws at once what a load would fail with for want of a dataset or a permission. Call it before a long upload. */
    public void checkDestination(JobOptions options, Destination destination) {
        jobs.inValidator(options, null, session -> {
            Loads.authorize(destination.in(session), session);
            return destination;
        });
    }

    /** A new table gets the layout of the first source. Any id may have a partition decorator, and a source a time decorator. */
    public Job copy(JobOptions options, List<TableId> sources, Destination destination) {
        return copy(options, sources, destination, CopyKind.COPY);
    }

    public Job copy(JobOptions options, List<TableId> sources, Destination destination, CopyKind kind) {
        if (sources.isEmpty() || (sources.size() > 1 && kind != CopyKind.COPY)) {
            throw CoppiceException.invalid("A copy needs a source table, and a clone or a snapshot exactly one");
        }
        String names = sources.stream().map(TableId::toString).collect(Collectors.joining(", "));
        return jobs.start(
                jobs.inImpliedSession(options, Stream.concat(sources.stream(), Stream.of(destination.table()))),
                JobType.COPY,
                "Copy " + names + " to " + destination.decorated(),
                (session, children) -> Outcome.of(copies.copy(
                        sources.stream().map(session::resolve).toList(), destination.in(session), kind, session)));
    }

    public Job export(JobOptions options, TableId source, Export export) {
        return jobs.start(
                jobs.inImpliedSession(options, Stream.of(source)),
                JobType.EXTRACT,
                "Export " + source + " to " + export.path(),
                (session, children) -> {
                    Table table = tables.find(session.resolve(source), session);
                    Transferred moved = exports.write(
                            export,
                            table.schema(),
                            () -> tables.read(table, table.schema().columns(), session),
                            session);
                    return Outcome.of(Report.NONE
                            .withReferencedTables(List.of(table.id()))
                            .withTransferred(new Transferred(
                                    moved.files(),
                                    moved.fileBytes(),
                                    moved.rows(),
                                    table.files().logicalBytes(),
                                    0)));
                });
    }
}
