package dev.coppice.history;

import dev.coppice.common.id.ProjectId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jdbc.repository.query.Modifying;
import org.springframework.data.jdbc.repository.query.Query;
import org.springframework.data.repository.ListCrudRepository;
import org.springframework.jdbc.core.RowMapper;

/** The pages come newest first, and each ends with all the jobs of its last moment, so the next starts before that. */
interface JobRepository extends ListCrudRepository<JobRow, JobId> {
    int PAGE = 500;

    String PAGE_OF_PROJECT =
            " project = :project AND owner = COALESCE(:owner, owner) AND created >= :from AND created < :before"
                    + " ORDER BY created DESC FETCH FIRST " + PAGE + " ROWS WITH TIES";

    /** All that trimming needs to know of a job. */
    record Entry(String project, String id, String owner, boolean child, int weight) {
        JobId jobId() {
            return new JobId(new ProjectId(project), id);
        }
    }

    final class EntryMapper implements RowMapper<Entry> {
        @Override
        public Entry mapRow(ResultSet row, int index) throws SQLException {
            return new Entry(row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getInt(5));
        }
    }

    /** Every query leaves a job, and the upsert that Spring Data would derive is composed anew for each row. */
    @Modifying
    @Query("MERGE INTO job VALUES (:values)")
    void merge(List<@Nullable Object> values);

    @Query("SELECT * FROM job WHERE ended IS NULL")
    List<JobRow> findUnfinished();

    /** It reads every row. */
    @Query(value = "SELECT * FROM job WHERE transaction_id IS NOT NULL", rowMapperClass = JobRow.Mapper.class)
    List<JobRow> findInTransactions();

    @Query(value = "SELECT * FROM job WHERE" + PAGE_OF_PROJECT, rowMapperClass = JobRow.Mapper.class)
    List<JobRow> pageOfAll(String project, @Nullable String owner, Instant from, Instant before);

    /** With no parent, the jobs that users submitted. */
    @Query(
            value = "SELECT * FROM job WHERE parent_id IS NOT DISTINCT FROM :parent AND" + PAGE_OF_PROJECT,
            rowMapperClass = JobRow.Mapper.class)
    List<JobRow> pageOfChildren(
            @Nullable String parent, String project, @Nullable String owner, Instant from, Instant before);

    /** Newest first. */
    @Query(
            value =
                    "SELECT project, id, owner, parent_id IS NOT NULL, weight FROM job USE INDEX (job_by_time) WHERE ended IS NOT NULL ORDER BY created DESC",
            rowMapperClass = EntryMapper.class)
    List<Entry> findFinished();

    @Query(
            value = "SELECT project, id, owner, parent_id IS NOT NULL, weight FROM job WHERE created <= :moment",
            rowMapperClass = EntryMapper.class)
    List<Entry> findCreatedBy(Instant moment);

    @Modifying
    @Query("TRUNCATE TABLE job")
    void truncate();

    @Modifying
    @Query("DELETE FROM job WHERE project = :project")
    void deleteOfProject(String project);

    @Modifying
    @Query("DELETE FROM job WHERE project = :project AND (id = :id OR parent_id = :id)")
    void deleteWithChildren(String project, String id);
}
