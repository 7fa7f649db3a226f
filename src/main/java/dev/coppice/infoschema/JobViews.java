package dev.coppice.infoschema;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.MemberId;
import dev.coppice.common.id.TableId;
import dev.coppice.history.Effect;
import dev.coppice.history.Failure;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobState;
import dev.coppice.history.JobType;
import dev.coppice.history.RowCounts;
import dev.coppice.infoschema.MetadataView.Qualifier;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import dev.coppice.sql.editor.NormalizedSql;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The views of job history. */
final class JobViews {
    private static final StructType ERROR = struct(ScalarType.STRING, "reason", "location", "debug_info", "message");
    private static final StructType TABLE = struct(ScalarType.STRING, "project_id", "dataset_id", "table_id");
    private static final ArrayType LABELS = new ArrayType(struct(ScalarType.STRING, "key", "value"));
    private static final StructType ROW_COUNTS =
            struct(ScalarType.INT64, "inserted_row_count", "deleted_row_count", "updated_row_count");

    /** A day's. A job that a stop cut short is recorded as ending at the next start, which may be months on. */
    private static final int MAX_PERIODS = 86_400;

    /** One second of a job's life. */
    private record Period(JobRecord job, Instant start) {
        static Stream<Period> of(JobRecord job, Instant now) {
            Instant last = Objects.requireNonNullElse(job.ended(), now);
            return Stream.iterate(
                            job.created().truncatedTo(ChronoUnit.SECONDS),
                            start -> !start.isAfter(last),
                            start -> start.plusSeconds(1))
                    .limit(MAX_PERIODS)
                    .map(start -> new Period(job, start));
        }

        /** At its end. */
        JobState state() {
            if (hasSeen(job.ended())) {
                return JobState.DONE;
            }
            return hasSeen(job.started()) ? JobState.RUNNING : JobState.PENDING;
        }

        private boolean hasSeen(@Nullable Instant moment) {
            return moment != null && moment.isBefore(start.plusSeconds(1));
        }
    }

    private JobViews() {}

    static List<MetadataView<?>> all(JobHistory history) {
        return Stream.of(
                        Level.views("JOBS", (name, level) -> jobs(name, level, history), Level.values()),
                        Level.views("JOBS_TIMELINE", (name, level) -> timeline(name, level, history), Level.values()))
                .flatMap(List::stream)
                .toList();
    }

    private static MetadataView<JobRecord> jobs(String name, Level level, JobHistory history) {
        return new MetadataView<>(name, Qualifier.REGION, extent -> records(extent, level, history))
                .when(level != Level.USER, view -> view.needing(Permission.JOBS_LIST_ALL))
                .timestamp("creation_time", JobRecord::created)
                .text("project_id", job -> job.id().project())
                .absent("project_number INT64")
                .when(level == Level.FOLDER, view -> view.absent("folder_numbers ARRAY<INT64>"))
                .text("user_email", job -> job.submission().user())
                .text("job_id", job -> job.id().id())
                .text("job_type", job -> job.submission().type())
                .text("statement_type", JobViews::statementType)
                .text("priority", JobViews::priority)
                .timestamp("start_time", JobRecord::started)
                .timestamp("end_time", JobRecord::ended)
                .when(
                        !level.spansProjects(),
                        view -> view.text(
                                "query", job -> isQuery(job) ? job.submission().text() : null))
                .text("state", JobRecord::state)
                .nulls("reservation_id")
                .integer("total_bytes_processed", job -> job.report().figures().bytesProcessed())
                .absent("total_slot_ms INT64")
                .column("error_result", ERROR, job -> error(job.failure()))
                .column("cache_hit", ScalarType.BOOL, JobViews::cacheHit)
                .column("destination_table", TABLE, JobViews::destination)
                .column(
                        "referenced_tables",
                        new ArrayType(TABLE),
                        job -> job.report().referencedTables().stream()
                                .map(JobViews::table)
                                .toList())
                .column("labels", LABELS, JobViews::labels)
                .absent(JobStatistics.PLAN)
                .integer("total_bytes_billed", job -> job.report().figures().bytesBilled())
                .text("transaction_id", JobRecord::transactionId)
                .text("parent_job_id", job -> job.submission().parentId())
                .column("session_info", "STRUCT<session_id STRING>", JobViews::sessionInfo)
                .when(
                        level != Level.ORGANIZATION,
                        view -> view.column(
                                "dml_statistics",
                                ROW_COUNTS,
                                job -> counts(job.report().rowCounts())))
                .absent("total_modified_partitions INT64")
                .absent(JobStatistics.BI_ENGINE)
                .column("query_info", JobStatistics.QUERY_INFO, JobViews::queryInfo)
                .absent("transferred_bytes INT64")
                .absent(JobStatistics.MATERIALIZED_VIEWS)
                .nulls("edition")
                .column("job_creation_reason", "STRUCT<code STRING>", job -> isQuery(job) ? List.of("REQUESTED") : null)
                .column("continuous", ScalarType.BOOL, job -> false)
                .absent("continuous_query_info STRUCT<output_watermark TIMESTAMP>")
                .text("query_dialect", job -> isQuery(job) ? "GOOGLE_SQL" : null)
                .absent(JobStatistics.SERVICES)
                .absent("reservation_group_path ARRAY<STRING>")
                .text("principal_subject", JobViews::principal);
    }

    private static MetadataView<Period> timeline(String name, Level level, JobHistory history) {
        return new MetadataView<>(
                        name,
                        Qualifier.REGION,
                        extent -> records(extent, level, history).flatMap(job -> Period.of(job, extent.now())))
                .when(level != Level.USER, view -> view.needing(Permission.JOBS_LIST_ALL))
                .timestamp("period_start", Period::start)
                .absent("period_slot_ms INT64")
                .text("project_id", row -> row.job.id().project())
                .absent("project_number INT64")
                .when(level.spansProjects(), view -> view.absent("folder_numbers ARRAY<INT64>"))
                .text("user_email", row -> row.job.submission().user())
                .text("principal_subject", row -> principal(row.job))
                .text("job_id", row -> row.job.id().id())
                .text("job_type", row -> row.job.submission().type())
                .when(!level.spansProjects(), view -> view.column("labels", LABELS, row -> labels(row.job)))
                .text("statement_type", row -> statementType(row.job))
                .text("priority", row -> priority(row.job))
                .text("parent_job_id", row -> row.job.submission().parentId())
                .timestamp("job_creation_time", row -> row.job.created())
                .timestamp("job_start_time", row -> row.job.started())
                .timestamp("job_end_time", row -> row.job.ended())
                .text("state", Period::state)
                .absent("reservation_id STRING, reservation_group_path ARRAY<STRING>, edition STRING")
                .integer("total_bytes_billed", row -> row.job.report().figures().bytesBilled())
                .integer(
                        "total_bytes_processed",
                        row -> row.job.report().figures().bytesProcessed())
                .column("error_result", ERROR, row -> error(row.job.failure()))
                .column("cache_hit", ScalarType.BOOL, row -> cacheHit(row.job))
                .absent("period_shuffle_ram_usage_ratio FLOAT64, period_estimated_runnable_units INT64")
                .when(level != Level.ORGANIZATION, view -> view.text("transaction_id", row -> row.job.transactionId()));
    }

    private static Stream<JobRecord> records(Extent named, Level level, JobHistory history) {
        User user = named.access().user();
        JobFilter filter = level == Level.USER ? JobFilter.ALL.ofUser(user) : JobFilter.ALL;
        return level.rows(
                        named,
                        extent -> level == Level.USER
                                        || extent.session()
                                                .accessControl()
                                                .relyOn(Permission.JOBS_LIST_ALL, extent.project())
                                ? history.listWithChildren(extent.project(), filter)
                                : Stream.<JobRecord>empty())
                .filter(job -> isIn(named, job))
                .map(job -> job.seenBy(user));
    }

    /** Every job runs in the default location. Another region lists those that used one of its datasets. */
    private static boolean isIn(Extent region, JobRecord job) {
        Effect effect = job.report().effect();
        return region.location().equalsIgnoreCase(Dataset.DEFAULT_LOCATION)
                || Stream.concat(
                                job.report().referencedTables().stream(),
                                Stream.ofNullable(effect).map(Effect::target))
                        .map(id -> id instanceof MemberId member ? member.datasetId() : id)
                        .anyMatch(id -> id instanceof DatasetId dataset
                                && region.session()
                                        .snapshot()
                                        .findDataset(dataset)
                                        .filter(found -> found.location().equalsIgnoreCase(region.location()))
                                        .isPresent());
    }

    private static @Nullable Object sessionInfo(JobRecord job) {
        String id = job.submission().sessionId();
        return id == null ? null : List.of(id);
    }

    private static boolean isQuery(JobRecord job) {
        return job.submission().type() == JobType.QUERY;
    }

    private static @Nullable String statementType(JobRecord job) {
        return Strings.emptyToNull(job.report().statementType());
    }

    private static String priority(JobRecord job) {
        return isQuery(job)
                ? JsonMapper.shared()
                        .readTree(job.submission().configuration())
                        .at("/query/priority")
                        .asString("INTERACTIVE")
                : "INTERACTIVE";
    }

    private static String principal(JobRecord job) {
        return "user:" + job.submission().user();
    }

    private static @Nullable Boolean cacheHit(JobRecord job) {
        return job.report().statementType().equals("SCRIPT")
                ? null
                : job.report().cacheHit();
    }

    private static Object labels(JobRecord job) {
        return job.submission().labels().entrySet().stream()
                .map(label -> List.of(label.getKey(), label.getValue()))
                .toList();
    }

    /** Only a query that ran to its end has a hash, and only where the user sees its text. */
    private static @Nullable Object queryInfo(JobRecord job) {
        if (!isQuery(job)) {
            return null;
        }
        boolean ran = job.state() == JobState.DONE
                && job.failure() == null
                && !job.report().cacheHit();
        String shape = ran ? NormalizedSql.withoutValues(job.submission().text()) : "";
        List<String> hashes = shape.isEmpty()
                ? null
                : List.of(Hashing.sha256()
                        .hashString(shape, StandardCharsets.UTF_8)
                        .toString());
        return Values.list(null, null, hashes, null);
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
        TableId table = job.destination();
        return table == null ? null : table(table);
    }

    private static Object table(TableId id) {
        return List.of(id.project(), id.dataset(), id.table());
    }

    private static @Nullable Object counts(@Nullable RowCounts counts) {
        return counts == null ? null : List.of(counts.inserted(), counts.deleted(), counts.updated());
    }
}
