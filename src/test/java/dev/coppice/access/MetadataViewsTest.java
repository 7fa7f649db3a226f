package dev.coppice.access;

import static dev.coppice.access.Team.PEOPLE;
import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.stream.StreamingInserts;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.TestWarehouse;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** A view of INFORMATION_SCHEMA shows only what its reader may see. */
class MetadataViewsTest {
    private static final String REGION = " FROM `region-us`.INFORMATION_SCHEMA.";

    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final User reader = team.jobUser("reader");

    @Test
    void grantsAreForThoseWhoMayShare() {
        String sql = "SELECT object_name, privilege_type" + REGION + "OBJECT_PRIVILEGES WHERE grantee = 'user:reader'";
        team.grant(reader, Role.DATA_EDITOR, DATASET);
        assertThat(read(sql)).isEmpty();
        team.grant(reader, Role.DATA_OWNER, PEOPLE);
        assertThat(read(sql)).containsExactly("people | roles/bigquery.dataOwner");
    }

    @Test
    void othersJobsNeedTheRightToListThem() {
        for (String view : List.of("JOBS", "JOBS_TIMELINE")) {
            for (String level : List.of("", "_BY_PROJECT", "_BY_FOLDER", "_BY_ORGANIZATION")) {
                team.assertDenied(reader, "SELECT job_id" + REGION + view + level);
            }
            assertThat(read("SELECT DISTINCT user_email" + REGION + view + "_BY_USER"))
                    .containsExactly("reader");
        }
    }

    @Test
    void aScriptsStatementHasNoHashForOthers() {
        warehouse.run("SELECT 1; DELETE people WHERE salary = 0");
        team.grant(reader, Role.RESOURCE_VIEWER, PROJECT);
        String sql = "SELECT LOGICAL_OR(query_info.query_hashes IS NOT NULL)" + REGION
                + "JOBS WHERE parent_job_id IS NOT NULL AND user_email != 'reader'";
        assertThat(warehouse.run(sql).lines()).containsExactly("true");
        assertThat(read(sql)).containsExactly("false");
    }

    @Test
    void theOrganizationIsWhatTheReaderMaySeeOfEachProject() {
        ProjectId other = new ProjectId("other-project");
        warehouse.get(ProjectService.class).create(User.ADMIN, other, "");
        String setUp = "CREATE SCHEMA far; CREATE TABLE far.t (n INT64)";
        warehouse
                .get(Jobs.class)
                .query(JobOptions.of(User.ADMIN, other), TestWarehouse.request(setUp))
                .join();
        String jobs = "SELECT DISTINCT project_id" + REGION + "JOBS_BY_ORGANIZATION WHERE project_id = 'other-project'";
        String tables = "SELECT table_name" + REGION + "TABLE_STORAGE_BY_ORGANIZATION";
        team.grant(reader, Role.RESOURCE_VIEWER, PROJECT);
        assertThat(read(tables)).isEmpty();

        team.grant(reader, Role.METADATA_VIEWER, other);
        assertThat(read(tables)).containsExactly("t");
        assertThat(read(jobs)).isEmpty();

        team.grant(reader, Role.RESOURCE_VIEWER, other);
        assertThat(read(jobs)).containsExactly("other-project");
        warehouse.get(ProjectService.class).shutDown(User.ADMIN, other);
    }

    @Test
    void streamingIsToldOnlyToThoseWhoSeeItsTable() {
        stream("{\"salary\":1}", "{\"salary\":2}");
        stream("{\"salary\":3}");
        stream("{\"salary\":\"x\"}");
        String sql = "SELECT table_id, error_code, SUM(total_requests), SUM(total_rows), SUM(total_input_bytes)"
                + REGION + "STREAMING_TIMELINE GROUP BY 1, 2 ORDER BY 2";
        assertThat(read(sql)).isEmpty();
        team.grant(reader, Role.METADATA_VIEWER, DATASET);
        assertThat(read(sql)).containsExactly("people | NULL | 2 | 3 | 200", "people | INVALID_VALUE | 1 | 1 | 100");
        warehouse.run("DROP TABLE people; CREATE TABLE people (n INT64)");
        assertThat(read(sql)).isEmpty();
    }

    private void stream(String... json) {
        List<StreamingInserts.Row> rows = Arrays.stream(json)
                .map(row -> new StreamingInserts.Row("", JsonMapper.shared().readTree(row)))
                .toList();
        warehouse
                .get(StreamingInserts.class)
                .insert(User.ADMIN, PEOPLE, new StreamingInserts.Request(rows, 100, false, false));
    }

    private List<String> read(String sql) {
        return team.run(reader, sql).lines();
    }
}
