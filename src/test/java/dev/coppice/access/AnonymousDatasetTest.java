package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.TableService;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The dataset of a user's results takes their own short-lived tables, and is closed to everyone else. */
class AnonymousDatasetTest {
    private final Team team = new Team();
    private final User ada = team.jobUser("ada");
    private final TableId result = team.run(ada, "SELECT 1 AS n").job().result();
    private final DatasetId home = result.datasetId();
    private final String table = home.dataset() + ".t";

    @Test
    void itsOwnerCreatesChangesAndDropsTables() {
        team.run(ada, "CREATE TABLE " + table + " AS SELECT n + 1 AS n FROM `" + result + "`");
        team.run(ada, "INSERT " + table + " VALUES (5)");
        team.warehouse.restart();
        assertThat(team.run(ada, "SELECT SUM(n) FROM " + table).rows()).containsExactly(List.of(7L));
        team.run(ada, "DROP TABLE " + table);
        assertThat(team.warehouse.get(TableService.class).list(ada, home)).isEmpty();
        assertThat(datasetsKept()).doesNotContain(home);
    }

    @Test
    void aProjectThatNobodyCreatedHasOneToo() {
        String id = "`" + User.ADMIN.anonymousDataset(new ProjectId("fresh")).table("t") + "`";
        team.run(User.ADMIN, "CREATE TABLE " + id + " AS SELECT 1 AS n");
        team.warehouse.restart();
        assertThat(team.run(User.ADMIN, "SELECT n FROM " + id).rows()).containsExactly(List.of(1L));
    }

    @Test
    void nobodyElseSeesOrWritesIt() {
        team.run(ada, "CREATE TABLE " + table + " AS SELECT 1 AS n");
        User owner = team.jobUser("bob");
        team.grant(owner, Role.ADMIN, PROJECT);
        for (User other : List.of(owner, User.ADMIN, new User("ada", false, "a later account"))) {
            team.assertDenied(other, "SELECT * FROM " + table);
            team.assertDenied(other, "SELECT * FROM " + "`" + home.dataset() + ".*`");
            team.assertDenied(other, "INSERT " + table + " VALUES (2)");
            team.assertDenied(other, "CREATE TABLE " + home.dataset() + ".u (n INT64)");
            team.assertDenied(other, "DROP SCHEMA " + home.dataset() + " CASCADE");
            Team.assertDenied(() -> team.warehouse.get(TableService.class).list(other, home));
            Team.assertDenied(() -> team.warehouse.get(TableService.class).getWildcard(other, home.table("*")));
            assertThat(team.warehouse.get(DatasetService.class).list(other, PROJECT))
                    .extracting(Dataset::id)
                    .doesNotContain(home);
        }
    }

    @Test
    void itCannotBeSharedOrKeptForGood() {
        team.run(ada, "CREATE TABLE " + table + " AS SELECT 1 AS n");
        team.assertDenied(ada, "GRANT `roles/bigquery.dataViewer` ON TABLE " + table + " TO 'user:bob'");
        team.assertDenied(ada, "ALTER SCHEMA " + home.dataset() + " SET OPTIONS (default_table_expiration_days = 9)");
        team.assertDenied(ada, "CREATE FUNCTION " + home.dataset() + ".f() AS (1)");
        String expire = "ALTER TABLE " + table + " SET OPTIONS (expiration_timestamp = ";
        team.run(ada, expire + "CURRENT_TIMESTAMP() + INTERVAL 7 DAY)");
        for (String never : List.of("NULL)", "CURRENT_TIMESTAMP() + INTERVAL 31 DAY)")) {
            assertThatThrownBy(() -> team.run(ada, expire + never)).hasMessageContaining("must expire within 30 days");
        }
    }

    @Test
    void aResultCannotBeReplacedNorTheDatasetCreated() {
        assertThatThrownBy(() -> team.run(ada, "CREATE OR REPLACE TABLE `" + result + "` AS SELECT 2 AS n"))
                .hasMessageContaining("is a query's result");
        assertThatThrownBy(() -> team.run(User.ADMIN, "CREATE SCHEMA " + home.dataset()))
                .hasMessageContaining("Already Exists");
    }

    @Test
    void itsTablesExpireAfterADay() {
        team.run(ada, "CREATE TABLE " + table + " AS SELECT 1 AS n");
        team.warehouse.clock().advance(Duration.ofHours(23));
        assertThat(datasetsKept()).contains(home);
        team.warehouse.clock().advance(Duration.ofHours(1));
        assertThat(datasetsKept()).contains(DATASET).doesNotContain(home);
        assertThatThrownBy(() -> team.run(ada, "SELECT * FROM " + table)).hasMessageContaining("Not found: Table");
    }

    @Test
    void itClosesWithTheRightToRunJobs() {
        team.run(ada, "CREATE TABLE " + table + " AS SELECT 1 AS n");
        team.change(PROJECT, policy -> Policy.NONE);
        Team.assertDenied(() -> team.warehouse.get(TableService.class).get(ada, home.table("t")));
    }

    @Test
    void aCopysRestrictedColumnsCloseWithTheRightToReadThem() {
        team.change(Team.PEOPLE, policy -> policy.withRestrictedColumns(Set.of("salary")));
        team.grant(ada, Role.DATA_VIEWER, DATASET);
        team.grant(ada, Role.FINE_GRAINED_READER, PROJECT);
        team.run(ada, "CREATE TABLE " + table + " CLONE people");
        assertThat(team.run(ada, "SELECT salary FROM " + table).rows()).containsExactly(List.of(123456L));
        team.change(PROJECT, policy -> policy.revoking(grant -> grant.role() == Role.FINE_GRAINED_READER));
        team.assertDenied(ada, "SELECT salary FROM " + table);
        assertThat(team.run(ada, "SELECT name FROM " + table).rows()).containsExactly(List.of("ada"));
    }

    @Test
    void itGoesWithItsAccount() {
        try (TestWarehouse own = new TestWarehouse(0)) {
            Accounts accounts = own.get(Accounts.class);
            accounts.ensureAdmin("a long password");
            accounts.create(User.ADMIN, "eve", "a long password", true);
            User eve = accounts.get(User.ADMIN, "eve");
            DatasetId hers = eve.anonymousDataset(PROJECT);
            own.run(eve, TestWarehouse.request("CREATE TABLE " + hers.dataset() + ".t AS SELECT 1 AS n"));
            accounts.remove(User.ADMIN, "eve");
            assertThat(own.get(Catalog.class).snapshot().tables(hers)).isEmpty();
        }
    }

    private List<DatasetId> datasetsKept() {
        return team.warehouse.get(Catalog.class).snapshot().datasets(PROJECT).stream()
                .map(Dataset::id)
                .toList();
    }
}
