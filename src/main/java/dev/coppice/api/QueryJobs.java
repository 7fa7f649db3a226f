package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Names;
import dev.coppice.common.Position;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.ScriptOptions;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.result.Outcome;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.history.Effect;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.Report;
import dev.coppice.history.RowCounts;
import dev.coppice.history.Transferred;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.EngineKind;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.SchemaJson;
import dev.coppice.resource.EncryptionKeys;
import dev.coppice.session.Parameters;
import dev.coppice.sql.function.UndeclaredParameters;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Query jobs on the wire. */
@Component
final class QueryJobs implements JobKind {
    private static final Set<String> SHARING = Set.of("GRANT", "REVOKE");

    private final Jobs jobs;
    private final DataDirectory directory;

    QueryJobs(Jobs jobs, DataDirectory directory) {
        this.jobs = jobs;
        this.directory = directory;
    }

    /** From a job's {@code configuration.query}, or from the body of {@code jobs.query}, which has the same fields. */
    static QueryRequest request(JsonNode query, ProjectId project) {
        return request(query, project, QueryParameters.read(query));
    }

    private static QueryRequest request(JsonNode query, ProjectId project, Parameters parameters) {
        String sql = Wire.required(query, "query");
        // The wire's default is legacy SQL, and bq leaves the field out. Text that is sent so is read as GoogleSQL.
        if (Wire.flag(query, "useLegacySql", false)
                && !Names.fold(sql.stripLeading()).startsWith("#standardsql")) {
            throw CoppiceException.invalidQuery("Legacy SQL is not supported. Set useLegacySql to false.");
        }
        return new QueryRequest(
                sql,
                query.hasNonNull("defaultDataset") ? Wire.datasetId(query.get("defaultDataset"), project) : null,
                parameters,
                Wire.flag(query, "useQueryCache", true),
                Wire.int64(query, "maximumBytesBilled")
                        .filter(bytes -> bytes > 0)
                        .orElse(null),
                query.hasNonNull("destinationTable")
                        ? Layouts.destination(query, project, WriteMode.WRITE_EMPTY)
                        : null,
                null,
                scriptOptions(query.path("scriptOptions")),
                Position.START,
                tableDefinitions(query.path("tableDefinitions")));
    }

    private static Map<String, FileInput> tableDefinitions(JsonNode definitions) {
        return definitions.propertyStream().collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> {
            Names.checkTable(entry.getKey());
            FileSource source = FileOptions.read(entry.getValue());
            ReadOptions.parse(source.options());
            return FileInput.of(source, SchemaJson.read(entry.getValue().at("/schema/fields")));
        }));
    }

    private static ScriptOptions scriptOptions(JsonNode options) {
        return new ScriptOptions(
                Wire.duration(options, "statementTimeoutMs").orElse(null),
                Wire.int64(options, "statementByteBudget")
                        .filter(bytes -> bytes > 0)
                        .orElse(null),
                Wire.choice(options, "keyResultStatement", ScriptOptions.KeyResult.LAST));
    }

    @Override
    public JobType type() {
        return JobType.QUERY;
    }

    @Override
    public Job start(JobOptions options, JsonNode configuration) {
        checkKey(configuration);
        return jobs.query(
                options, request(configuration, options.project()).withEngine(EngineKind.askedBy(options.labels())));
    }

    Outcome dryRun(JobOptions options, JsonNode configuration, UndeclaredParameters found) {
        checkKey(configuration);
        Parameters parameters = QueryParameters.read(configuration).orDetecting(found);
        return jobs.dryRun(options, request(configuration, options.project(), parameters));
    }

    @Override
    public void completeConfiguration(JobRecord job, ObjectNode configuration) {
        configuration.put("query", job.submission().text()).put("useLegacySql", false);
        configuration.putIfAbsent("priority", configuration.stringNode("INTERACTIVE"));
        TableId destination = job.destination();
        if (destination != null) {
            configuration.putIfAbsent("destinationTable", Wire.reference(destination));
        }
    }

    @Override
    public ObjectNode statistics(JobRecord job) {
        if (job.state() == JobState.DONE && job.failure() == null) {
            return statistics(job.report());
        }
        String type = job.report().statementType();
        return type.isEmpty() ? Wire.object() : Wire.object().put("statementType", type);
    }

    static ObjectNode statistics(Report report) {
        ObjectNode statistics = summary(report)
                .put("statementType", report.statementType())
                .put("totalPartitionsProcessed", Wire.number(report.figures().partitions()));
        JobResources.ownStatistics(report, statistics)
                .put("bytesAtMostOnBigQuery", Wire.number(report.figures().bytesAtMost()))
                .put("bytesRead", Wire.number(report.figures().bytesRead()));
        if (!report.referencedTables().isEmpty()) {
            statistics
                    .putArray("referencedTables")
                    .addAll(report.referencedTables().stream()
                            .map(Wire::reference)
                            .toList());
        }
        Effect effect = report.effect();
        if (effect != null && effect.operation() != Effect.Operation.WRITE) {
            putEffect(effect, SHARING.contains(report.statementType()), statistics);
        }
        Transferred moved = report.transferred();
        if (moved != null && report.statementType().equals("EXPORT_DATA")) {
            statistics
                    .putObject("exportDataStatistics")
                    .put("fileCount", Wire.number(moved.files()))
                    .put("rowCount", Wire.number(moved.rows()));
        } else if (moved != null) {
            statistics.set("loadQueryStatistics", LoadJobs.statistics(moved));
        }
        return statistics;
    }

    private static void putEffect(Effect effect, boolean sharing, ObjectNode statistics) {
        Effect.Operation operation = effect.operation();
        statistics.put("ddlOperationPerformed", operation == Effect.Operation.KEEP ? "ALTER" : operation.name());
        if (effect.target() instanceof TableId table) {
            statistics.set("ddlTargetTable", Wire.reference(table));
            if (sharing) {
                statistics.set("dclTargetTable", Wire.reference(table));
            }
        } else if (effect.target() instanceof DatasetId dataset) {
            statistics.set("ddlTargetDataset", Wire.reference(dataset));
            if (sharing) {
                statistics.set("dclTargetDataset", Wire.reference(dataset));
            }
        } else if (effect.target() instanceof RoutineId routine) {
            statistics.set("ddlTargetRoutine", Wire.reference(routine));
        }
        if (effect.renamed() != null) {
            statistics.set("ddlDestinationTable", Wire.reference(effect.renamed()));
        }
    }

    /** The statistics that replies with rows have too. */
    static ObjectNode summary(Report report) {
        ObjectNode summary = Wire.object()
                .put("totalBytesProcessed", Wire.number(report.figures().bytesProcessed()))
                .put("totalBytesBilled", Wire.number(report.figures().bytesBilled()))
                .put("cacheHit", report.cacheHit());
        RowCounts counts = report.rowCounts();
        if (counts != null) {
            summary.put("numDmlAffectedRows", Wire.number(counts.affected()))
                    .putObject("dmlStats")
                    .put("insertedRowCount", Wire.number(counts.inserted()))
                    .put("updatedRowCount", Wire.number(counts.updated()))
                    .put("deletedRowCount", Wire.number(counts.deleted()));
        }
        return summary;
    }

    /** A query may ask for one without a destination, for its result. */
    private void checkKey(JsonNode configuration) {
        EncryptionKeys.check(StorageFields.ofDestination(configuration), directory.ephemeral());
    }
}
