package dev.coppice.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.testing.TestWarehouse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom each kind of member reaches. */
class MembersTest {
    private final Team team = new Team();

    @ParameterizedTest
    @CsvSource({
        "serviceAccount:ETL@p.iam.gserviceaccount.com, etl@p.iam.gserviceaccount.com, other@p.iam.gserviceaccount.com",
        "domain:example.com, ada@example.com, ada@notexample.com",
        "domain:example.com, ada@example.com, ada@sub.example.com",
        "domain:example.com, ada@example.com, example.com"
    })
    void aMemberReachesItsAccountsUntilItIsRevoked(String member, String inside, String outside) {
        User reader = team.jobUser(inside);
        team.warehouse.run("GRANT `roles/bigquery.dataViewer` ON SCHEMA d TO '" + member + "'");
        assertThat(team.run(reader, "SELECT name FROM people").lines()).containsExactly("ada");
        team.assertDenied(team.jobUser(outside), "SELECT name FROM people");
        team.warehouse.run("REVOKE `roles/bigquery.dataViewer` ON SCHEMA d FROM '"
                + member.replace("serviceAccount:", "user:") + "'");
        team.assertDenied(reader, "SELECT name FROM people");
    }

    @Test
    void whatCannotBeEvaluatedGivesNothing() {
        User user = team.jobUser("ada@example.com");
        team.warehouse.run("""
                GRANT `roles/bigquery.dataOwner` ON SCHEMA d TO 'group:ada@example.com', 'specialGroup:projectReaders',
                  'projectWriters', 'projectViewer:my-project', 'deleted:user:ada@example.com?uid=1';
                GRANT `projects/p/roles/reader`, `roles/bigquery.connectionUser` ON SCHEMA d TO 'user:ada@example.com'""");
        team.change(
                TestWarehouse.DATASET,
                policy -> policy.granting(
                        Grant.toUser(Role.DATA_VIEWER, user.name()).when(new Grant.Condition("true", "", "", ""))));
        team.assertDenied(user, "SELECT name FROM people");
        assertThat(team.warehouse.get(PolicyService.class).accessOf(user).maySee(TestWarehouse.DATASET))
                .isFalse();
    }
}
