package dev.coppice.access;

import static dev.coppice.access.Team.PEOPLE;
import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.commit.AuditEntry;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.TableService;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Nothing tells a user about data that they may not read. */
class LeakTest {
    private static final DatasetId SHARED = PROJECT.dataset("shared");
    private static final TableId VIEW = SHARED.table("names");

    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final User reader = team.jobUser("reader");

    @Test
    void aMissingTableAndAForbiddenOneLookAlike() {
        for (String table : List.of("people", "nobody")) {
            assertThatThrownBy(() -> team.run(reader, "SELECT salry FROM " + table))
                    .hasMessageStartingWith("Access Denied: Table my-project:d." + table
                            + ": User does not have permission to query table my-project:d." + table
                            + ", or perhaps it does not exist.");
        }
        team.assertDenied(reader, "SELECT * FROM `d.peo*`");
        team.assertDenied(reader, "SELECT (SELECT 1 FROM people WHERE FALSE) LIMIT 0");
    }

    @Test
    void aForbiddenRoutineIsAsGoodAsMissing() {
        warehouse.run("CREATE FUNCTION secret() AS (42); CREATE PROCEDURE steps() BEGIN SELECT 1; END");
        assertThatThrownBy(() -> team.run(reader, "SELECT d.secret()")).hasMessageStartingWith("Function not found");
        assertThatThrownBy(() -> team.run(reader, "CALL d.steps()")).hasMessageStartingWith("Procedure is not found");
        team.grant(reader, Role.METADATA_VIEWER, DATASET);
        assertThat(team.run(reader, "CALL d.steps(); SELECT d.secret()").value())
                .isEqualTo(42L);
    }

    @Test
    void aRevokedGrantEndsTheCacheAndStoredResultsAtOnce() {
        team.grant(reader, Role.DATA_VIEWER, PEOPLE);
        TableId result = team.run(reader, "SELECT * FROM people").job().result();
        assertThat(team.run(reader, "SELECT * FROM people").report().cacheHit()).isTrue();
        team.change(PEOPLE, policy -> Policy.NONE);
        team.assertDenied(reader, "SELECT * FROM people");
        Team.assertDenied(() -> warehouse.get(TableData.class).open(reader, result));
    }

    @Test
    void jobsResultsAndTheCacheAreEachUsersOwn() {
        team.grant(reader, Role.DATA_VIEWER, PEOPLE);
        JobRecord admins = warehouse.run("SELECT * FROM people").job();
        assertThat(team.run(reader, "SELECT * FROM people").report().cacheHit()).isFalse();
        Jobs jobs = warehouse.get(Jobs.class);
        Team.assertDenied(() -> jobs.get(reader, admins.id()));
        Team.assertDenied(() -> jobs.cancel(reader, admins.id()));
        assertThat(jobs.list(reader, PROJECT, JobFilter.ALL))
                .allMatch(job -> job.submission().user().equals("reader"));

        team.grant(reader, Role.RESOURCE_VIEWER, PROJECT);
        assertThat(jobs.get(reader, admins.id()).record().submission().text()).isEqualTo("SELECT * FROM people");
        Team.assertDenied(() -> warehouse.get(TableData.class).open(reader, admins.result()));
        team.assertDenied(reader, "SELECT * FROM `" + admins.result() + "`");
    }

    @Test
    void anotherUsersFailureKeepsItsValuesToItself() {
        Job failed = warehouse
                .get(Jobs.class)
                .query(
                        JobOptions.of(User.ADMIN, PROJECT),
                        TestWarehouse.request("SELECT CAST(name AS INT64) FROM people"));
        assertThatThrownBy(failed::join).hasMessageContaining("ada");
        team.grant(reader, Role.RESOURCE_VIEWER, PROJECT);
        Jobs jobs = warehouse.get(Jobs.class);
        assertThat(jobs.get(reader, failed.record().id()).record().failure().message())
                .doesNotContain("ada");
        assertThat(jobs.list(reader, PROJECT, JobFilter.ALL).map(JobRecord::toString))
                .noneMatch(job -> job.contains("value: ada"));
        assertThat(team.run(reader, "SELECT TO_JSON_STRING(error_result) FROM `region-us`.INFORMATION_SCHEMA.JOBS")
                        .lines())
                .noneMatch(line -> line.contains("value: ada"));
    }

    @Test
    void aViewNeedsItsTablesUnlessItIsAuthorized() {
        shareView();
        team.assertDenied(reader, "SELECT * FROM shared.names");
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
        assertThat(team.run(reader, "SELECT * FROM shared.names").lines()).containsExactly("ada");
        team.assertDenied(reader, "SELECT * FROM people");
    }

    @Test
    void aReadersZoneDoesNotMoveAnAuthorizedViewsFilter() {
        shareView();
        warehouse.run("""
                CREATE TABLE visits AS SELECT TIMESTAMP '2023-12-31 20:00:00+00' AS seen;
                CREATE FUNCTION shared.day(t TIMESTAMP) AS (DATE(t));
                CREATE OR REPLACE VIEW shared.names AS
                SELECT * FROM d.visits WHERE seen >= '2024-01-01' OR shared.day(seen) = '2024-01-01'""");
        String inTokyo = "SET @@time_zone = 'Asia/Tokyo'; SELECT COUNT(*) FROM shared.names";
        assertThat(team.run(User.ADMIN, inTokyo).lines()).containsExactly("1");
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
        assertThat(team.run(reader, inTokyo).lines()).containsExactly("0");
    }

    @Test
    void authorizingANarrowedViewDoesNotReopenItsOldResults() {
        shareView();
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
        TableId wide = team.run(reader, "SELECT * FROM shared.names").job().result();
        String reread = "SELECT * FROM `" + wide.dataset() + "." + wide.table() + "`";
        assertThat(team.run(reader, reread).lines()).containsExactly("ada");
        warehouse.run("CREATE OR REPLACE VIEW shared.names AS SELECT name FROM d.people WHERE FALSE");
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
        team.assertDenied(reader, reread);
        assertThat(team.run(reader, "SELECT * FROM shared.names").lines()).isEmpty();
    }

    @Test
    void changingAnAuthorizedViewEndsItsAuthorization() {
        shareView();
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
        warehouse.run("CREATE OR REPLACE VIEW shared.names AS SELECT * FROM d.people");
        team.assertDenied(reader, "SELECT * FROM shared.names");
    }

    @Test
    void aRestrictedColumnIsClosedByEveryWay() {
        shareView();
        team.grant(reader, Role.DATA_EDITOR, DATASET);
        team.change(DATASET, policy -> policy.granting(Grant.toView(VIEW)));
        TableId before = team.run(reader, "SELECT * FROM people").job().result();
        team.change(PEOPLE, policy -> policy.withRestrictedColumns(Set.of("Salary", "name")));

        Stream.of(
                        "SELECT * FROM people",
                        "SELECT 1 FROM people WHERE salary > 5",
                        "SELECT p FROM people AS p",
                        "SELECT MAX(salary) FROM people",
                        "SELECT * FROM shared.names",
                        "SELECT salary FROM `d.peo*`",
                        "CREATE TABLE mine COPY people",
                        "CREATE TABLE mine CLONE people",
                        "CREATE SNAPSHOT TABLE mine CLONE people",
                        "DELETE people WHERE salary > 5",
                        "UPDATE people SET name = CAST(salary AS STRING) WHERE TRUE")
                .forEach(sql -> team.assertDenied(reader, sql));
        TableData data = warehouse.get(TableData.class);
        Team.assertDenied(() -> data.open(reader, PEOPLE));
        Team.assertDenied(() -> data.open(reader, before));

        team.change(PEOPLE, policy -> policy.withRestrictedColumns(Set.of("salary")));
        assertThat(team.run(reader, "SELECT * EXCEPT (salary) FROM people").lines())
                .containsExactly("ada");
        try (TableRows preview = data.preview(reader, PEOPLE)) {
            assertThat(preview.readAll().toList()).containsExactly(List.of("ada"));
        }
        team.run(reader, "ALTER TABLE people RENAME COLUMN salary TO pay; ALTER TABLE people RENAME TO staff");
        team.assertDenied(reader, "SELECT pay FROM staff");

        team.grant(reader, Role.FINE_GRAINED_READER, DATASET);
        assertThat(team.run(reader, "SELECT pay FROM staff").value()).isEqualTo(123_456L);
    }

    @Test
    void listsShowOnlyWhatWasShared() {
        warehouse.run("CREATE TABLE other (a INT64); CREATE SCHEMA hidden_away");
        assertThat(warehouse.get(DatasetService.class).list(reader, PROJECT)).isEmpty();
        team.grant(reader, Role.DATA_VIEWER, PEOPLE);
        assertThat(warehouse.get(DatasetService.class).list(reader, PROJECT))
                .extracting(Dataset::id)
                .containsExactly(DATASET);
        assertThat(warehouse.get(TableService.class).list(reader, DATASET))
                .extracting(Table::id)
                .containsExactly(PEOPLE);
        assertThat(team.run(reader, "SELECT table_name FROM `region-us`.INFORMATION_SCHEMA.TABLES")
                        .lines())
                .isSubsetOf("people");
        assertThat(team.run(reader, "SELECT schema_name FROM INFORMATION_SCHEMA.SCHEMATA")
                        .lines())
                .isSubsetOf("d");
    }

    @Test
    void aDatasetKeepsAnOwnerAndItsChangesAreAudited() {
        assertThatThrownBy(() -> team.change(DATASET, policy -> Policy.NONE))
                .hasMessageContaining("must keep at least one owner");
        warehouse.run("GRANT `roles/bigquery.dataViewer` ON SCHEMA d TO 'user:Reader'; DROP TABLE people");
        assertThat(warehouse.get(PolicyService.class).audit(User.ADMIN, "", 0, 2))
                .extracting(AuditEntry::action)
                .containsExactly(
                        "Deleted Table my-project:d.people",
                        "Granted roles/bigquery.dataViewer on Dataset my-project:d to user:reader");
    }

    private void shareView() {
        warehouse.run("CREATE SCHEMA shared; CREATE VIEW shared.names AS SELECT name FROM d.people");
        team.grant(reader, Role.DATA_VIEWER, SHARED);
    }
}
