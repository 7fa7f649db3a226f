package dev.coppice.resource;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.access.Accounts;
import dev.coppice.catalog.store.Database;
import dev.coppice.common.id.ProjectId;
import dev.coppice.history.JobFilter;
import dev.coppice.history.JobHistory;
import dev.coppice.history.JobId;
import dev.coppice.history.JobRecord;
import dev.coppice.history.JobType;
import dev.coppice.history.Submission;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.ScalarType;
import dev.coppice.workspace.Stars;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResourcesTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();

    private void put(Routine.Kind kind, String body, Routine.Parameter... parameters) {
        Routine routine = new Routine(
                DATASET.routine("r"), kind, List.of(parameters), null, body, "", Instant.EPOCH, Instant.EPOCH);
        warehouse.get(RoutineService.class).create(User.ADMIN, routine);
    }

    @Test
    void aProcedureOfBareStatementsCanBeCalled() {
        put(Routine.Kind.PROCEDURE, "DECLARE x INT64 DEFAULT 4; BEGIN SELECT x + 1; END -- Five");
        assertThat(warehouse.run("CALL d.r()").value()).isEqualTo(5L);
    }

    @Test
    void routinesAreCheckedAsDdlChecksThem() {
        Routine.Parameter any = new Routine.Parameter("x", null, Routine.Mode.IN);
        Routine.Parameter out = new Routine.Parameter("x", ScalarType.INT64, Routine.Mode.OUT);
        assertThatThrownBy(() -> put(Routine.Kind.SCALAR_FUNCTION, "x", any, any))
                .hasMessageContaining("Duplicate argument name x");
        assertThatThrownBy(() -> put(Routine.Kind.SCALAR_FUNCTION, "x +", any)).hasMessageContaining("Syntax error");
        assertThatThrownBy(() -> put(Routine.Kind.SCALAR_FUNCTION, "x", out))
                .hasMessageContaining("Only a procedure's");
        assertThatThrownBy(() -> put(Routine.Kind.PROCEDURE, "BEGIN BREAK; END"))
                .hasMessageContaining("BREAK");
    }

    @Test
    void aViewsAuthorizationDoesNotServeItsNextText() {
        warehouse.run("""
                CREATE SCHEMA secret;
                CREATE TABLE secret.t AS SELECT 1 AS shown, 2 AS hidden;
                CREATE VIEW d.v AS SELECT shown FROM secret.t""");
        User editor = new User("editor", false);
        PolicyService policies = warehouse.get(PolicyService.class);
        policies.change(User.ADMIN, PROJECT, policy -> policy.granting(Grant.toUser(Role.JOB_USER, "editor")));
        policies.change(User.ADMIN, DATASET, policy -> policy.granting(Grant.toUser(Role.DATA_EDITOR, "editor")));
        policies.change(
                User.ADMIN, PROJECT.dataset("secret"), policy -> policy.granting(Grant.toView(DATASET.table("v"))));

        assertThatThrownBy(() -> warehouse.run(
                        editor, TestWarehouse.request("CREATE OR REPLACE VIEW d.v AS SELECT * FROM secret.t")))
                .hasMessageStartingWith("Access Denied");
        assertThat(warehouse
                        .run(editor, TestWarehouse.request("SELECT * FROM v"))
                        .value())
                .isEqualTo(1L);
    }

    @Test
    void aNewProjectOrAccountInheritsNothing() {
        try (TestWarehouse own = new TestWarehouse(0)) {
            // Without accounts every project is there already, and the jobs under its id are its own.
            own.get(Accounts.class).ensureAdmin("a long password");
            own.restart();
            ProjectId project = new ProjectId("second-life");
            JobHistory history = own.get(JobHistory.class);
            history.save(JobRecord.pending(
                    new Submission(
                            new JobId(project, "late"),
                            null,
                            "ada",
                            null,
                            JobType.QUERY,
                            "",
                            null,
                            Map.of(),
                            "",
                            null,
                            null),
                    own.clock().instant()));
            Stars stars = new Stars(own.get(Database.class));
            stars.toggle("ada", project);

            own.get(ProjectService.class).create(User.ADMIN, project, "");
            own.get(Accounts.class).create(User.ADMIN, "ada", "a long password", false);

            assertThat(history.list(project, JobFilter.ALL)).isEmpty();
            assertThat(stars.of("ada")).isEmpty();
        }
    }
}
