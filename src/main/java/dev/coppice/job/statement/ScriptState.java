package dev.coppice.job.statement;

import dev.coppice.job.record.Effect;
import dev.coppice.job.record.Figures;
import dev.coppice.job.record.JobId;
import dev.coppice.job.record.Report;
import dev.coppice.job.record.RowCounts;
import dev.coppice.job.result.ChildJobs;
import dev.coppice.job.result.Outcome;
import dev.coppice.job.session.Session;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Dataset;
import dev.coppice.model.DatasetId;
import dev.coppice.model.ProjectId;
import dev.coppice.model.Reason;
import dev.coppice.model.ResourceId;
import dev.coppice.model.Routine;
import dev.coppice.model.ScalarType;
import dev.coppice.model.TableId;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.plan.Expr.Literal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What lasts for the whole of one job's text: its totals, its temporary functions and its system variables. */
final class ScriptState {
    static final int MAX_STEPS = 1_000_000;
    /** Calls, EXECUTE IMMEDIATE and blocks together. It keeps the interpreter within the thread's stack. */
    private static final int MAX_DEPTH = 250;

    private final Session session;
    private final @Nullable ChildJobs children;
    private final Instant created;
    private final Map<String, Routine> temporaryRoutines = new HashMap<>();
    private final Set<TableId> referencedTables = new LinkedHashSet<>();
    private final Deque<ScriptFailure> handled = new ArrayDeque<>();
    private final Set<ResourceId> changedTables = new HashSet<>();
    private Figures figures = Figures.NONE;
    private Outcome last = Outcome.of(Report.NONE);
    private @Nullable Long rowCount;
    private @Nullable Object queryLabel;
    private long childJobs;
    private int steps;
    private int depth;

    /** A rehearsal has no child jobs. */
    ScriptState(Session session, @Nullable ChildJobs children) {
        this.session = session;
        this.children = children;
        this.created = session.now();
    }

    Session session() {
        return session;
    }

    Map<String, Routine> temporaryRoutines() {
        return temporaryRoutines;
    }

    /** The failures whose handlers are running, the innermost first. */
    Deque<ScriptFailure> handled() {
        return handled;
    }

    /** Runs a statement as a child job, and adds its cost to the script's. */
    Outcome child(String text, Supplier<Outcome> statement) {

        Outcome outcome = children == null ? statement.get() : children.run(text, statement);
        childJobs++;
        figures = figures.plus(outcome.report().figures());
        referencedTables.addAll(outcome.report().referencedTables());
        if (session.isRehearsal()) {
            noteUnwrittenRows(outcome.report());
        }
        return outcome;
    }

    private void noteUnwrittenRows(Report report) {
        if (report.referencedTables().stream().anyMatch(changedTables::contains)) {
            session.note(
                    "The script reads tables that it changes first. The estimate counts only the rows that they hold now.");
        }
        Effect effect = report.effect();
        if (effect != null
                && (effect.operation() == Effect.Operation.WRITE
                        || report.statementType().endsWith("AS_SELECT"))) {
            changedTables.add(effect.target());
        }
    }

    /** A rehearsal reads no files, so it cannot know the columns that they have given to a table. */
    void checkForeseeable(StepContext next) {
        if (session.isRehearsal()
                && Set.of("LOAD_DATA", "CREATE_EXTERNAL_TABLE")
                        .contains(last.report().statementType())) {
            throw new Unforeseeable(next);
        }
    }

    /** Runs a child job whose result is the script's, unless another follows. */
    void statement(String text, Supplier<Outcome> statement) {
        last = child(text, statement);
        RowCounts counts = last.report().rowCounts();
        rowCount = counts == null ? null : counts.affected();
    }

    Outcome outcome() {
        Report report = Report.of("SCRIPT").withFigures(figures).withReferencedTables(List.copyOf(referencedTables));
        return last.report().statementType().equals("SELECT") ? last.withReport(report) : Outcome.of(report);
    }

    /** Counts a statement or a turn of a loop. */
    void step() {
        session.progress().check();
        if (++steps > MAX_STEPS) {
            throw new CoppiceException(
                    Reason.RESOURCES_EXCEEDED,
                    "The script ran more than " + MAX_STEPS + " statements and turns of loops");
        }
    }

    <T> T nested(Supplier<T> work) {
        try {
            if (++depth > MAX_DEPTH) {
                throw CoppiceException.invalidQuery(
                        "The script's calls and blocks are nested more than " + MAX_DEPTH + " deep");
            }
            return work.get();
        } finally {
            depth--;
        }
    }

    /** By its folded name. */
    Optional<Literal> systemVariable(String name) {
        DatasetId dataset = session.defaultDataset();
        JobId lastJob = children == null ? null : children.last();
        return Optional.ofNullable(
                switch (name) {
                    case "project_id" -> text(session.project());
                    case "dataset_project_id" -> text(dataset == null ? session.project() : dataset.project());
                    case "dataset_id" -> text(dataset == null ? null : dataset.dataset());
                    case "location" -> text(Dataset.DEFAULT_LOCATION);
                    case "time_zone" -> text("UTC");
                    case "query_label" -> text(queryLabel);
                    case "session_id" -> text(null);
                    case "row_count" -> new Literal(ScalarType.INT64, rowCount);
                    case "last_job_id" -> text(lastJob == null ? null : lastJob.id());
                    case "script.job_id" ->
                        text(children == null ? null : children.parent().id());
                    case "script.creation_time" -> new Literal(ScalarType.TIMESTAMP, created);
                    case "script.bytes_processed" -> Literal.of(figures.bytesProcessed());
                    case "script.bytes_billed" -> Literal.of(figures.bytesBilled());
                    case "script.num_child_jobs" -> Literal.of(childJobs);
                    case "current_job_id", "script.slot_ms" -> throw CoppiceException.notSupported("@@" + name);
                    default -> handled.isEmpty() ? null : handled.element().variable(name);
                });
    }

    void setSystemVariable(String name, @Nullable Object value) {
        DatasetId dataset = session.defaultDataset();
        switch (name) {
            case "query_label" -> queryLabel = value;
            case "dataset_id" ->
                session.setDefaultDataset(
                        value == null ? null : datasetProject().dataset(value.toString()));
            case "dataset_project_id" -> {
                if (dataset == null && !session.project().project().equals(value)) {
                    throw CoppiceException.notSupported("Setting @@dataset_project_id before @@dataset_id");
                }
                session.setDefaultDataset(
                        dataset == null
                                ? null
                                : new DatasetId(
                                        Objects.toString(
                                                value, session.project().project()),
                                        dataset.dataset()));
            }
            case "time_zone", "location" -> {
                if (!systemVariable(name).orElseThrow().equals(text(value))) {
                    throw CoppiceException.notSupported("Changing @@" + name);
                }
            }
            default ->
                throw CoppiceException.invalidQuery(
                        systemVariable(name).isPresent()
                                ? "System variable @@" + name + " is read-only"
                                : "Unrecognized name: @@" + name);
        }
    }

    private ProjectId datasetProject() {
        DatasetId dataset = session.defaultDataset();
        return dataset == null ? session.project() : dataset.projectId();
    }

    private static Literal text(@Nullable Object value) {
        return new Literal(ScalarType.STRING, value == null ? null : value.toString());
    }
}
