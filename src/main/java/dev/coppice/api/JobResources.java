package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.result.Outcome;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.history.ScriptPlace;
import dev.coppice.history.Submission;
import dev.coppice.job.JobOptions;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.User;
import dev.coppice.sql.function.UndeclaredParameters;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Jobs of every kind, from and to their JSON. */
@Component
final class JobResources {
    /** A new job's reply has its statement's type, as BigQuery's does. Drivers choose by it how to read the result. */
    private static final Duration LONGEST_ANALYSIS = Duration.ofSeconds(5);

    private final List<JobKind> kinds;
    private final QueryJobs queries;
    private final Clock clock;

    JobResources(List<JobKind> kinds, QueryJobs queries, Clock clock) {
        this.kinds = kinds;
        this.queries = queries;
        this.clock = clock;
    }

    /** @param job the body of {@code jobs.insert} */
    static JobOptions options(User user, ProjectId project, JsonNode job) {
        JsonNode configuration = job.path("configuration");
        String id = Wire.text(job.path("jobReference"), "jobId");
        return new JobOptions(
                user,
                project,
                id.isEmpty() ? null : id,
                Wire.duration(configuration, "jobTimeoutMs").orElse(null),
                Labels.read(configuration),
                configuration.toString(),
                Connections.read(configuration.path(configuration.hasNonNull("query") ? "query" : "load")));
    }

    /** Adds the object for what BigQuery has no field for, and returns it. */
    static ObjectNode ownStatistics(Report report, ObjectNode statistics) {
        ObjectNode own = statistics.putObject("coppice").set("notes", Wire.JSON.valueToTree(report.notes()));
        Placement placement = report.placement();
        if (placement != null) {
            own.put("engine", placement.engine().name()).put("engineReason", placement.reason());
        }
        return own;
    }

    ObjectNode insert(User user, ProjectId project, JsonNode job) {
        RequestFields.check("Job", job);
        JsonNode configuration = job.path("configuration");
        List<JobKind> given = kinds.stream()
                .filter(each -> configuration.hasNonNull(each.field()))
                .toList();
        if (given.size() != 1) {
            throw CoppiceException.invalid("A job's configuration must have one of query, load, copy and extract");
        }
        JobKind kind = given.get(0);
        JobOptions options = options(user, project, job);
        if (kind.type() != JobType.QUERY) {
            checkNoDryRun(configuration);
            return describe(kind.start(options, configuration.get(kind.field())).record());
        }
        if (Wire.flag(configuration, "dryRun", false)) {
            return dryRun(options, configuration);
        }
        return describe(queries.start(options, configuration.get(kind.field())).awaitStatementType(LONGEST_ANALYSIS));
    }

    static void checkNoDryRun(JsonNode configuration) {
        if (Wire.flag(configuration, "dryRun", false)) {
            throw CoppiceException.invalid("The field dryRun is supported only for queries");
        }
    }

    ObjectNode describe(JobRecord job) {
        Submission submission = job.submission();
        JobKind kind = kinds.stream()
                .filter(each -> each.type() == submission.type())
                .findFirst()
                .orElseThrow();
        ObjectNode resource = Wire.resource("job")
                .put(
                        "id",
                        submission.id().project() + ":" + Dataset.DEFAULT_LOCATION + "."
                                + submission.id().id())
                .put("user_email", submission.user())
                .set("jobReference", Wire.reference(submission.id()));

        ObjectNode configuration = submission.configuration().isEmpty()
                ? Wire.object()
                : (ObjectNode) Wire.JSON.readTree(submission.configuration());
        resource.set(
                "configuration", configuration.put("jobType", submission.type().name()));
        Labels.write(submission.labels(), configuration);
        kind.completeConfiguration(job, configuration.withObjectProperty(kind.field()));
        Connections.resolveDestination(job, configuration.withObjectProperty(kind.field()));

        resource.set("statistics", statistics(job).set(kind.field(), kind.statistics(job)));
        ObjectNode status =
                resource.putObject("status").put("state", job.state().name());
        if (job.failure() != null) {
            ObjectNode error = ApiErrors.describe(job.failure().toException());
            status.set("errorResult", error).putArray("errors").add(error);
        }
        return resource;
    }

    private static ObjectNode statistics(JobRecord job) {
        ObjectNode statistics = Wire.object().put("creationTime", Wire.millis(job.created()));
        if (job.started() != null) {
            statistics.put("startTime", Wire.millis(job.started()));
        }
        if (job.ended() != null) {
            statistics
                    .put("endTime", Wire.millis(job.ended()))
                    .put("finalExecutionDurationMs", Wire.number(job.elapsed().toMillis()))
                    .put(
                            "totalBytesProcessed",
                            Wire.number(job.report().figures().bytesProcessed()));
        }
        Connections.putSessionInfo(job.submission().sessionId(), statistics);
        if (job.transactionId() != null) {
            statistics.putObject("transactionInfo").put("transactionId", job.transactionId());
        }
        if (job.childJobs() > 0) {
            statistics.put("numChildJobs", Wire.number(job.childJobs()));
        }
        if (job.submission().parentId() != null) {
            statistics.put("parentJobId", job.submission().parentId());
        }
        ScriptPlace place = job.submission().place();
        if (place != null) {
            statistics
                    .putObject("scriptStatistics")
                    .put("evaluationKind", place.kind().name())
                    .putArray("stackFrames")
                    .addAll(place.frames().stream().map(JobResources::describe).toList());
        }
        return statistics;
    }

    private static ObjectNode describe(ScriptPlace.StackFrame frame) {
        ObjectNode json = Wire.object()
                .put("startLine", frame.start().line())
                .put("startColumn", frame.start().column())
                .put("endLine", frame.end().line())
                .put("endColumn", frame.end().column())
                .put("text", frame.text());
        return frame.procedure() == null ? json : json.put("procedureId", frame.procedure());
    }

    private ObjectNode dryRun(JobOptions options, JsonNode configuration) {
        UndeclaredParameters undeclared = new UndeclaredParameters();
        Outcome estimate = queries.dryRun(options, configuration.get(queries.field()), undeclared);
        ObjectNode resource =
                Wire.resource("job").put("user_email", options.user().name());
        resource.putObject("jobReference")
                .put("projectId", options.project().project())
                .put("location", Dataset.DEFAULT_LOCATION);
        resource.set("configuration", ((ObjectNode) configuration).put("jobType", JobType.QUERY.name()));
        resource.putObject("status").put("state", JobState.DONE.name());
        ObjectNode query = QueryJobs.statistics(estimate.report())
                .put("totalBytesBilled", "0")
                .put("totalBytesProcessedAccuracy", estimate.report().notes().isEmpty() ? "PRECISE" : "LOWER_BOUND");
        if (!estimate.schema().columns().isEmpty()) {
            query.set("schema", Wire.schema(estimate.schema()));
        }
        if (!undeclared.list().isEmpty()) {
            // Their values would decide what is pruned.
            query.put("totalBytesProcessedAccuracy", "UNKNOWN")
                    .putArray("undeclaredQueryParameters")
                    .addAll(undeclared.list().stream()
                            .map(QueryParameters::describe)
                            .toList());
        }
        resource.putObject("statistics")
                .put("creationTime", Wire.millis(clock.instant()))
                .put(
                        "totalBytesProcessed",
                        Wire.number(estimate.report().figures().bytesProcessed()))
                .set("query", query);
        Connections.putSessionInfo(options.connection().sessionId(), resource.withObjectProperty("statistics"));
        return resource;
    }
}
