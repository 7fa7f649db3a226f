package dev.coppice.infoschema;

import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect;
import dev.coppice.history.Failure;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.RowCounts;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of job history. */
final class JobViews {
    private static final StructType ERROR = struct(ScalarType.STRING, "reason", "location", "debug_info", "message");
    private static final StructType TABLE = struct(ScalarType.STRING, "project_id", "dataset_id", "table_id");
    private static final StructType LABEL = struct(ScalarType.STRING, "key", "value");
    private static final StructType ROW_COUNTS =
            struct(ScalarType.INT64, "inserted_row_count", "deleted_row_count", "updated_row_count");

    private JobViews() {}

    static List<MetadataView<?>> all(JobHistory history) {
        return List.of(
                view("JOBS", history, extent -> JobFilter.ALL).needing(Permission.JOBS_LIST_ALL),
                view("JOBS_BY_PROJECT", history, extent -> JobFilter.ALL).needing(Permission.JOBS_LIST_ALL),
                view(
                        "JOBS_BY_USER",
                        history,
                        extent -> JobFilter.ALL.ofUser(extent.access().user())));
    }

    private static MetadataView<JobRecord> view(String name, JobHistory history, Function<Extent, JobFilter> filter) {
        return new MetadataView<JobRecord>(
                        name,
                        Qualifier.REGION,
                        extent -> extent.location().equalsIgnoreCase(Dataset.DEFAULT_LOCATION)
                                ? history.listWithChildren(extent.project(), filter.apply(extent))
                                        .map(job -> job.seenBy(extent.access().user()))
                                : Stream.empty())
                .timestamp("creation_time", JobRecord::created)
                .text("project_id", job -> job.id().project())
                .integer("project_number", job -> null)
                .text("user_email", job -> job.submission().user())
                .text("job_id", job -> job.id().id())
                .text("job_type", job -> job.submission().type())
                .text(
                        "statement_type",
                        job -> job.report().statementType().isEmpty()
                                ? null
                                : job.report().statementType())
                .text("priority", job -> "INTERACTIVE")
                .timestamp("start_time", JobRecord::started)
                .timestamp("end_time", JobRecord::ended)
                .text(
                        "query",
                        job -> job.submission().type() == JobType.QUERY
                                ? job.submission().text()
                                : null)
                .text("state", JobRecord::state)
                .nulls("reservation_id")
                .integer("total_bytes_processed", job -> job.report().figures().bytesProcessed())
                .integer("total_slot_ms", job -> null)
                .column("error_result", ERROR, job -> error(job.failure()))
                .column("cache_hit", ScalarType.BOOL, job -> job.report().cacheHit())
                .column("destination_table", TABLE, JobViews::destination)
                .column(
                        "referenced_tables",
                        new ArrayType(TABLE),
                        job -> job.report().referencedTables().stream()
                                .map(JobViews::table)
                                .toList())
                .column(
                        "labels",
                        new ArrayType(LABEL),
                        job -> job.submission().labels().entrySet().stream()
                                .map(label -> List.of(label.getKey(), label.getValue()))
                                .toList())
                .integer("total_bytes_billed", job -> job.report().figures().bytesBilled())
                .text("parent_job_id", job -> job.submission().parentId())
                .column("dml_statistics", ROW_COUNTS, job -> counts(job.report().rowCounts()));
    }

    private static StructType struct(Type type, String... names) {
        return new StructType(Arrays.stream(names)
                .map(name -> new StructType.Field(name, type))
                .toList());
    }

    private static @Nullable Object error(@Nullable Failure failure) {
        return failure == null ? null : Values.list(failure.reason().code(), null, null, failure.message());
    }

    private static @Nullable Object destination(JobRecord job) {
        Effect effect = job.report().effect();
        TableId table = effect != null && effect.target() instanceof TableId target ? target : job.result();
        return table == null ? null : table(table);
    }

    private static Object table(TableId id) {
        return List.of(id.project(), id.dataset(), id.table());
    }

    private static @Nullable Object counts(@Nullable RowCounts counts) {
        return counts == null ? null : List.of(counts.inserted(), counts.deleted(), counts.updated());
    }
}
