package dev.coppice.history;

import dev.coppice.catalog.store.Documents;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.type.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.jdbc.core.RowMapper;

/** @param weight how many jobs it counts as: one more for each 4 KB, which bounds the history's bytes too */
@Table("JOB")
record JobRow(
        @Id JobId key,
        @Nullable String parentId,
        String userName,
        String owner,
        JobType type,
        String text,
        @Nullable String defaultProject,
        @Nullable String defaultDataset,
        String labels,
        String configuration,
        Instant created,
        @Nullable Instant started,
        @Nullable Instant ended,
        String report,
        @Nullable String resultProject,
        @Nullable String resultDataset,
        @Nullable String resultTable,
        int childJobs,
        @Nullable String failure,
        int weight,
        @Nullable String scriptPlace,
        @Nullable String sessionId,
        @Nullable String transactionId) {
    private static final int CHARACTERS_PER_JOB = 4096;

    static JobRow of(JobRecord job) {
        Submission asked = job.submission();
        DatasetId dataset = asked.defaultDataset();
        TableId result = job.result();
        String labels = Documents.write(asked.labels());
        String report = Documents.write(job.report());
        String failure = job.failure() == null ? null : Documents.write(job.failure());
        String place = asked.place() == null ? null : Documents.write(asked.place());
        int characters = Stream.of(job.id().id(), asked.text(), labels, asked.configuration(), report, failure, place)
                .filter(Objects::nonNull)
                .mapToInt(String::length)
                .sum();
        return new JobRow(
                job.id(),
                asked.parentId(),
                asked.user(),
                asked.ownerIdentity(),
                asked.type(),
                asked.text(),
                dataset == null ? null : dataset.project(),
                dataset == null ? null : dataset.dataset(),
                labels,
                asked.configuration(),
                job.created(),
                job.started(),
                job.ended(),
                report,
                result == null ? null : result.project(),
                result == null ? null : result.dataset(),
                result == null ? null : result.table(),
                job.childJobs(),
                failure,
                1 + characters / CHARACTERS_PER_JOB,
                place,
                asked.sessionId(),
                job.transactionId());
    }

    /** In the order of the columns. */
    List<@Nullable Object> values() {
        return Values.list(
                key.project().project(),
                key.id(),
                parentId,
                userName,
                owner,
                type.name(),
                text,
                defaultProject,
                defaultDataset,
                labels,
                configuration,
                created,
                started,
                ended,
                report,
                resultProject,
                resultDataset,
                resultTable,
                childJobs,
                failure,
                weight,
                scriptPlace,
                sessionId,
                transactionId);
    }

    /** Reads a page of history several times as fast as Spring Data's own mapping. */
    static final class Mapper implements RowMapper<JobRow> {
        @Override
        public JobRow mapRow(ResultSet row, int index) throws SQLException {
            return new JobRow(
                    new JobId(new ProjectId(row.getString("project")), row.getString("id")),
                    row.getString("parent_id"),
                    row.getString("user_name"),
                    row.getString("owner"),
                    JobType.valueOf(row.getString("type")),
                    row.getString("text"),
                    row.getString("default_project"),
                    row.getString("default_dataset"),
                    row.getString("labels"),
                    row.getString("configuration"),
                    row.getObject("created", Instant.class),
                    row.getObject("started", Instant.class),
                    row.getObject("ended", Instant.class),
                    row.getString("report"),
                    row.getString("result_project"),
                    row.getString("result_dataset"),
                    row.getString("result_table"),
                    row.getInt("child_jobs"),
                    row.getString("failure"),
                    row.getInt("weight"),
                    row.getString("script_place"),
                    row.getString("session_id"),
                    row.getString("transaction_id"));
        }
    }

    JobRecord toRecord() {
        DatasetId dataset =
                defaultProject == null || defaultDataset == null ? null : new DatasetId(defaultProject, defaultDataset);
        TableId result = resultProject == null || resultDataset == null || resultTable == null
                ? null
                : new TableId(resultProject, resultDataset, resultTable);
        return new JobRecord(
                new Submission(
                        key,
                        parentId,
                        userName,
                        owner,
                        type,
                        text,
                        dataset,
                        Documents.readMap(labels, String.class, String.class),
                        configuration,
                        scriptPlace == null ? null : Documents.read(scriptPlace, ScriptPlace.class),
                        sessionId),
                created,
                started,
                ended,
                Documents.read(report, Report.class),
                result,
                childJobs,
                failure == null ? null : Documents.read(failure, Failure.class),
                transactionId);
    }
}
