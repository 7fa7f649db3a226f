package dev.coppice.access;

import static dev.coppice.access.Team.PEOPLE;
import static dev.coppice.testing.TestWarehouse.DATASET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.HistoryService;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Today's grants and restrictions guard the rows of a change history. */
class ChangeHistoryAccessTest {
    private final Team team = new Team();
    private final User ada = team.jobUser("ada");

    @BeforeEach
    void changeSomeRows() {
        team.warehouse.run("ALTER TABLE people SET OPTIONS (enable_change_history = TRUE);"
                + "UPDATE people SET salary = 7 WHERE TRUE");
        team.grant(ada, Role.DATA_VIEWER, DATASET);
    }

    @Test
    void itTakesTheRightToReadTheTable() {
        User bob = team.jobUser("bob");
        team.grant(bob, Role.METADATA_VIEWER, DATASET);

        team.assertDenied(bob, "SELECT COUNT(*) FROM APPENDS(TABLE people)");
        team.assertDenied(bob, "SELECT COUNT(*) FROM " + latestCommit());
    }

    @Test
    void aRestrictedColumnIsClosedUnderItsEarlierNamesAndTypes() {
        String update = latestCommit();
        team.warehouse.run("ALTER TABLE people ALTER COLUMN salary SET DATA TYPE NUMERIC;"
                + "ALTER TABLE people RENAME COLUMN salary TO pay");
        restrict("pay");

        team.assertDenied(ada, "SELECT pay FROM APPENDS(TABLE people)");
        team.assertDenied(ada, "SELECT name FROM CHANGES(TABLE people, NULL, NULL) WHERE pay > 100");
        team.assertDenied(ada, "SELECT salary FROM " + update + " WHERE _CHANGE_TYPE = 'UPDATE'");
        assertThat(team.run(ada, "SELECT name FROM CHANGES(TABLE people, NULL, NULL)")
                        .lines())
                .containsExactly("ada", "ada", "ada");
    }

    @Test
    void aColumnThatWentWhileRestrictedStaysClosed() {
        String update = latestCommit();
        restrict("salary");
        team.warehouse.run("ALTER TABLE people DROP COLUMN salary; ALTER TABLE people ADD COLUMN salary INT64");
        restrict();

        team.assertDenied(ada, "SELECT salary FROM " + update);
        assertThat(team.run(ada, "SELECT salary FROM APPENDS(TABLE people)").lines())
                .containsExactly("NULL");
    }

    @Test
    void soDoesOneThatWasReplaced() {
        restrict("salary");
        team.warehouse.run("CREATE OR REPLACE TABLE people CLUSTER BY name AS SELECT 'bob' AS name, 1 AS salary");
        restrict();

        team.assertDenied(ada, "SELECT salary FROM " + latestCommit());
        assertThat(team.run(ada, "SELECT name FROM " + latestCommit()).lines()).containsExactlyInAnyOrder("ada", "bob");
    }

    @Test
    void editsWouldShowTheOrderOfARestrictedColumn() {
        restrict("name");

        team.assertDenied(ada, "SELECT salary FROM CHANGES(TABLE people, NULL, NULL)");
        assertThat(team.run(ada, "SELECT salary FROM APPENDS(TABLE people)").lines())
                .containsExactly("123456");
    }

    private void restrict(String... columns) {
        team.change(PEOPLE, policy -> policy.withRestrictedColumns(Set.of(columns)));
    }

    private String latestCommit() {
        Instant time = team.warehouse
                .get(HistoryService.class)
                .timeline(User.ADMIN, PEOPLE)
                .latest()
                .table()
                .modified();
        return "VERSION_CHANGES(TABLE people, TIMESTAMP '" + time + "')";
    }
}
