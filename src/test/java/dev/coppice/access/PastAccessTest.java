package dev.coppice.access;

import static dev.coppice.access.Team.PEOPLE;
import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.id.TableId;
import dev.coppice.execution.result.TableData;
import dev.coppice.execution.result.TableRows;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.job.JobOptions;
import dev.coppice.job.TransferJobs;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.TimeDecorator;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import dev.coppice.testing.TestWarehouse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's grants and restrictions guard a table's earlier versions, and a deleted table's own guard it. */
class PastAccessTest {
    private static final TableId COPY = DATASET.table("copy");

    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final User user = team.jobUser("user");
    private final Instant made = warehouse.table("people").modified();
    private final String past = "people FOR SYSTEM_TIME AS OF '" + made + "'";
    private final TableId decorated = DATASET.table("people@" + made.toEpochMilli());

    private void restrict(String column) {
        team.change(PEOPLE, policy -> policy.restricting(column, true));
    }

    private void copy(User who) {
        warehouse
                .get(TransferJobs.class)
                .copy(JobOptions.of(who, PROJECT), List.of(decorated), Destination.of(COPY, WriteMode.WRITE_EMPTY))
                .join();
    }

    private List<List<Object>> list() {
        try (TableRows rows = warehouse.get(TableData.class).open(user, decorated)) {
            return rows.readAll().toList();
        }
    }

    private void assertNotWhole() {
        team.assertDenied(user, "CREATE TABLE copy CLONE " + past);
        Team.assertDenied(() -> copy(user));
        Team.assertDenied(this::list);
    }

    @Test
    void aGrantOpensThePastAndItsRevocationClosesIt() {
        warehouse.run("DELETE people WHERE TRUE");
        team.assertDenied(user, "SELECT name FROM " + past);
        team.grant(user, Role.DATA_VIEWER, PEOPLE);
        assertThat(team.run(user, "SELECT name FROM " + past).value()).isEqualTo("ada");
        team.change(PEOPLE, policy -> Policy.NONE);
        team.assertDenied(user, "SELECT name FROM " + past);
        Team.assertDenied(this::list);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE people WHERE TRUE",
                "ALTER TABLE people RENAME COLUMN salary TO pay",
                "ALTER TABLE people DROP COLUMN salary",
                "CREATE OR REPLACE TABLE people CLUSTER BY name AS SELECT 'bob' AS name"
            })
    void aRestrictionOutlastsItsColumn(String change) {
        team.grant(user, Role.DATA_EDITOR, DATASET);
        team.run(user, "SELECT salary FROM " + past);
        restrict("salary");
        warehouse.run(change);
        team.assertDenied(user, "SELECT salary FROM " + past);
        assertNotWhole();
        assertThat(team.run(user, "SELECT name FROM " + past).value()).isEqualTo("ada");
        copy(User.ADMIN);
        team.assertDenied(user, "SELECT salary FROM copy");
    }

    @Test
    void aCachedAnswerClosesWhenItsColumnIsRestrictedUnderANewName() {
        team.grant(user, Role.DATA_VIEWER, DATASET);
        warehouse.run(
                "ALTER TABLE people ALTER COLUMN salary SET DATA TYPE NUMERIC; ALTER TABLE people RENAME COLUMN salary TO pay");
        team.run(user, "SELECT salary FROM " + past);
        assertThat(team.run(user, "SELECT salary FROM " + past).report().cacheHit())
                .isTrue();
        restrict("pay");
        team.assertDenied(user, "SELECT salary FROM " + past);
    }

    @Test
    void aCachedAnswerOfAReplacedTableClosesWithTheGrantThatOpenedIt() {
        team.grant(user, Role.DATA_VIEWER, DATASET);
        team.grant(user, Role.FINE_GRAINED_READER, PEOPLE);
        restrict("salary");
        warehouse.run("CREATE OR REPLACE TABLE people CLUSTER BY name AS SELECT 'bob' AS name");
        assertThat(team.run(user, "SELECT salary FROM " + past).value()).isEqualTo(123456L);
        team.change(PEOPLE, policy -> Policy.NONE);
        Team.assertDenied(() -> team.run(user, "SELECT salary FROM " + past));
    }

    @Test
    void aDeletedTableKeepsItsRestrictions() {
        team.grant(user, Role.DATA_EDITOR, DATASET);
        restrict("salary");
        warehouse.run("DROP TABLE people; CREATE TABLE people (salary INT64)");
        team.grant(user, Role.FINE_GRAINED_READER, PEOPLE);
        assertNotWhole();
        copy(User.ADMIN);
        team.assertDenied(user, "SELECT salary FROM copy");
    }

    @Test
    void aDeletedTableKeepsItsGrants() {
        team.grant(user, Role.DATA_VIEWER, PEOPLE);
        warehouse.run("DROP TABLE people");
        assertThat(list()).containsExactly(List.of("ada", 123456L));
    }

    @Test
    void whoeverTakesADatasetsNameGainsNothing() {
        warehouse.run("DROP SCHEMA d CASCADE");
        team.grant(user, Role.USER, PROJECT);
        team.run(user, "CREATE SCHEMA d");
        assertThatThrownBy(() -> copy(user)).hasMessageContaining("Not found");
        assertThatThrownBy(this::list).hasMessageContaining("Not found");
        assertThatThrownBy(() -> warehouse.get(TableService.class).get(user, new TimeDecorator(PEOPLE, 0)))
                .hasMessageContaining("Not found");
        assertThat(team.run(user, "SELECT table_name FROM `region-us`.INFORMATION_SCHEMA.TABLE_STORAGE")
                        .lines())
                .isEmpty();
        team.run(user, "CREATE TABLE people (name STRING)");
        assertThatThrownBy(() -> team.run(user, "CREATE TABLE copy CLONE " + past))
                .hasMessageContaining("Cannot read before");
    }

    @Test
    void whoeverUndropsADatasetGainsNothing() {
        warehouse.run("DROP SCHEMA d CASCADE");
        team.assertDenied(user, "UNDROP SCHEMA d");
        team.grant(user, Role.USER, PROJECT);
        team.run(user, "UNDROP SCHEMA d");
        team.assertDenied(user, "SELECT name FROM people");
    }

    @Test
    void anOldVersionHidesTheOrderOfAColumnThatIsRestrictedToday() {
        team.grant(user, Role.DATA_VIEWER, DATASET);
        warehouse.run("CREATE TABLE staff CLUSTER BY pay AS SELECT id, -id AS pay FROM UNNEST([1, 2, 3]) AS id");
        Instant sorted = warehouse.table("staff").modified();
        String ids = "SELECT id FROM staff FOR SYSTEM_TIME AS OF '" + sorted + "'";
        assertThat(team.run(user, ids).lines()).containsExactly("3", "2", "1");

        team.change(DATASET.table("staff"), policy -> policy.restricting("pay", true));
        warehouse.run(
                User.ADMIN,
                TestWarehouse.request("SELECT 9 AS id, 0 AS pay")
                        .withDestination(Destination.of(DATASET.table("staff"), WriteMode.WRITE_TRUNCATE)));
        assertThat(team.run(user, ids).lines()).containsExactly("1", "2", "3");
        assertThat(team.run(user, "SELECT id FROM APPENDS(TABLE staff) WHERE id < 9")
                        .lines())
                .containsExactly("1", "2", "3");
    }

    @Test
    void aDatasetsViewerSeesItsDeletedTablesButNotThoseOfAnEarlierNamesake() {
        warehouse.run(
                "DROP TABLE people; DROP SCHEMA d; CREATE SCHEMA d; CREATE TABLE mine (n INT64); DROP TABLE mine");
        team.grant(user, Role.DATA_VIEWER, DATASET);
        assertThat(team.run(user, "SELECT table_name, deleted FROM `region-us`.INFORMATION_SCHEMA.TABLE_STORAGE")
                        .lines())
                .containsExactly("mine | true");
    }
}
