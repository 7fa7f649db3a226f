package dev.coppice.access;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.util.function.UnaryOperator;

/** A warehouse with a secret in it, and users to try against it. */
final class Team {
    static final TableId PEOPLE = DATASET.table("people");

    final TestWarehouse warehouse = TestWarehouse.fresh();

    Team() {
        warehouse.run("CREATE TABLE people CLUSTER BY name AS SELECT 'ada' AS name, 123456 AS salary");
    }

    /** Someone who may run jobs, and no more. */
    User jobUser(String name) {
        User user = new User(name, false);
        grant(user, Role.JOB_USER, PROJECT);
        return user;
    }

    void grant(User user, Role role, ResourceId resource) {
        change(resource, policy -> policy.granting(Grant.toUser(role, user.name())));
    }

    void change(ResourceId resource, UnaryOperator<Policy> change) {
        warehouse.get(PolicyService.class).change(User.ADMIN, resource, change);
    }

    Answer run(User user, String sql) {
        return warehouse.run(user, TestWarehouse.request(sql));
    }

    /** Both the run and the validator must refuse it. */
    void assertDenied(User user, String sql) {
        assertDenied(() -> run(user, sql));
        assertDenied(() -> warehouse.get(Jobs.class).dryRun(user, PROJECT, TestWarehouse.request(sql)));
    }

    static void assertDenied(Runnable action) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        CoppiceException.class,
                        e -> assertThat(e.reason()).as(e.getMessage()).isEqualTo(Reason.ACCESS_DENIED));
    }
}
