package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.result.ChildJobs;
import dev.coppice.history.Figures;
import dev.coppice.history.JobId;
import dev.coppice.history.Report;
import dev.coppice.metadata.Dataset;
import dev.coppice.session.Session;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The variables whose names start with {@code @@}. */
final class SystemVariables {
    private final Session session;
    private final @Nullable ChildJobs children;
    private final Instant created;
    private final Deque<ScriptFailure> handled = new ArrayDeque<>();
    private Figures figures = Figures.NONE;
    private long childJobs;

    SystemVariables(Session session, @Nullable ChildJobs children) {
        this.session = session;
        this.children = children;
        this.created = session.now();
    }

    /** The failures whose handlers are running, the innermost first. */
    Deque<ScriptFailure> handled() {
        return handled;
    }

    /** The sum over the script's child jobs. */
    Figures figures() {
        return figures;
    }

    void addChildJob(Report report) {
        childJobs++;
        figures = figures.plus(report.figures());
    }

    /** By its folded name. */
    Optional<Literal> get(String name) {
        DatasetId dataset = session.defaultDataset();
        JobId lastJob = children == null ? null : children.last();
        return Optional.ofNullable(
                switch (name) {
                    case "project_id" -> text(session.project());
                    case "dataset_project_id" -> text(datasetProject());
                    case "dataset_id" -> text(dataset == null ? null : dataset.dataset());
                    case "location" -> text(Dataset.DEFAULT_LOCATION);
                    case "time_zone" -> text(session.locals().zone().name());
                    case "query_label" -> text(session.locals().queryLabel());
                    case "row_count" ->
                        new Literal(ScalarType.INT64, session.locals().rowCount());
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

    void set(String name, @Nullable Object value) {
        switch (name) {
            case "query_label" -> session.locals().setQueryLabel(value == null ? null : value.toString());
            case "dataset_id" ->
                session.setDefaultDataset(
                        value == null ? null : datasetProject().dataset(value.toString()));
            case "dataset_project_id" ->
                session.setDatasetProject(value == null ? session.project() : new ProjectId(value.toString()));
            case "time_zone" -> session.locals().setZone(DefaultZone.named(Objects.toString(value, "NULL")));
            case "location" -> {
                if (!get(name).orElseThrow().equals(text(value))) {
                    throw CoppiceException.notSupported("Changing @@" + name);
                }
            }
            default ->
                throw CoppiceException.invalidQuery(
                        get(name).isPresent() || name.equals(Session.ID_VARIABLE)
                                ? "System variable @@" + name + " is read-only"
                                : "Unrecognized name: @@" + name);
        }
    }

    private ProjectId datasetProject() {
        DatasetId dataset = session.defaultDataset();
        return dataset == null
                ? Objects.requireNonNullElse(session.locals().datasetProject(), session.project())
                : dataset.projectId();
    }

    private static Literal text(@Nullable Object value) {
        return new Literal(ScalarType.STRING, value == null ? null : value.toString());
    }
}
