package dev.coppice.seed;

import com.google.common.base.CharMatcher;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.load.Loads;
import dev.coppice.execution.load.Upload;
import dev.coppice.execution.load.Uploads;
import dev.coppice.execution.result.ChildJobs;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.script.ScriptRunner;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.SchemaChanges;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.history.Faults;
import dev.coppice.history.JobId;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.ProjectService;
import dev.coppice.resource.TableService;
import dev.coppice.session.Session;
import dev.coppice.session.Sessions;
import dev.coppice.sql.script.ScriptParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fills the warehouse from a folder of tables' files and scripts, all or nothing. It leaves no jobs in history. */
public record Seed(
        Sessions sessions,
        ProjectService projects,
        DatasetService datasets,
        TableService tables,
        Uploads uploads,
        Loads loads,
        ScriptRunner scripts) {
    private static final Logger LOG = LoggerFactory.getLogger(Seed.class);
    private static final Pattern ADVISES_AN_OPTION = Pattern.compile("\\b[Ss]et (\\w+_\\w+|encoding)");

    /** Does nothing in a data directory that was seeded before. The thread needs a job's stack. */
    public void plant(Path root, Progress progress) {
        User admin = sessions.accounts().anyAdmin();
        sessions.catalog()
                .seed(
                        admin,
                        root.toAbsolutePath().toString(),
                        () -> blaming(root, () -> plant(new SeedFolder(root), admin, progress)));
    }

    private void plant(SeedFolder folder, User admin, Progress progress) {
        folder.projects.forEach((path, project) -> blaming(path, () -> {
            if (!sessions.catalog().snapshot().exists(project)) {
                projects.create(admin, project, "");
            }
        }));
        folder.datasets.forEach((path, dataset) -> blaming(path, () -> {
            if (!sessions.catalog().snapshot().exists(dataset)) {
                datasets.create(admin, Dataset.of(dataset));
            }
        }));
        folder.schemas.forEach((file, table) -> blaming(
                file, () -> tables.create(admin, Table.of(table, Definition.STORED, SchemaFile.read(textOf(file))))));
        folder.rows.forEach((file, table) -> blaming(file, () -> {
            try (Session session = sessions.open(admin, table.projectId(), null, progress)) {
                load(file, table, session);
            }
        }));
        folder.scripts.forEach(file -> blaming(file, () -> {
            try (Session session = sessions.open(admin, folder.projectOf(file), folder.datasetOf(file), progress)) {
                run(file, session);
            }
        }));
    }

    /** As the console loads a file: the first row of a CSV file is its header, and a schema is matched by name. */
    private void load(Path file, TableId table, Session session) throws IOException {
        session.progress().check();
        if (Files.size(file) == 0 && session.snapshot().exists(table)) {
            return;
        }
        Map<String, String> options = Map.of(
                ReadOptions.ASSUME_HEADER,
                "true",
                "enable_list_inference",
                "true",
                ReadOptions.LOGICAL_TYPES,
                "true",
                "decimal_target_types",
                "NUMERIC,BIGNUMERIC");
        Upload upload;
        try (InputStream content = Files.newInputStream(file)) {
            // The engine reads nothing outside the data directory.
            upload = uploads.receive(session.user(), file.getFileName().toString(), content);
        }
        try {
            loads.load(
                    FileInput.of(upload, options, Schema.EMPTY),
                    Destination.of(table, WriteMode.WRITE_EMPTY),
                    Report.NONE,
                    session);
        } catch (CoppiceException e) {
            throw explain(e, file);
        } finally {
            uploads.discard(upload);
        }
        session.notes().list().forEach(note -> LOG.info("{}: {}", file, note));
    }

    private static CoppiceException explain(CoppiceException fault, Path file) {
        if (fault.text().startsWith(SchemaChanges.MISMATCH) && SeedFolder.hasHeader(file)) {
            return fault.at(new Position(1, 1));
        }
        return ADVISES_AN_OPTION.matcher(fault.text()).find()
                ? CoppiceException.invalid(fault.text() + " A seed takes no such options, so change the file.")
                : fault;
    }

    private void run(Path file, Session session) throws IOException {
        QueryRequest request = QueryRequest.of(textOf(file)).withDefaultDataset(session.defaultDataset());
        try {
            scripts.run(request, session, new Unrecorded(JobId.random(session.project())));
        } catch (CoppiceException e) {
            // A script's failure has its statement's place, but that of a lone statement may have none.
            throw e.position() != null
                    ? e
                    : e.at(ScriptParser.parse(request.sql()).stream()
                            .reduce((earlier, last) -> last)
                            .orElseThrow()
                            .span()
                            .position());
        }
        if (session.inTransaction()) {
            throw CoppiceException.invalid("It ends inside a transaction. Add COMMIT.");
        }
    }

    private static String textOf(Path file) throws IOException {
        try {
            return CharMatcher.is('\uFEFF').trimLeadingFrom(Files.readString(file));
        } catch (CharacterCodingException e) {
            throw CoppiceException.invalid("It is not UTF-8 text");
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    private static void blaming(Path file, Step step) {
        try {
            step.run();
        } catch (SeedException blamed) {
            throw blamed;
        } catch (IOException e) {
            throw new SeedException(file, "It cannot be read: " + e);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw new SeedException(file, Faults.explain(e));
        }
    }

    private record Unrecorded(JobId parent) implements ChildJobs {
        @Override
        public void announce(String statementType) {}

        @Override
        public @Nullable JobId last() {
            return null;
        }

        @Override
        public Outcome run(ScriptPlace place, Supplier<Outcome> statement) {
            return statement.get();
        }
    }
}
