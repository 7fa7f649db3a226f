package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class PermissionsApiTest extends ApiTest {
    @Test
    void anAdminHasEveryPermissionThatMeansSomethingHere() {
        sql("CREATE TABLE wire.t (a INT64); CREATE FUNCTION wire.f() AS (1)");
        assertThat(held("/tables/t", "'bigquery.tables.get', 'bigquery.tables.fly', 'bigquery.tables.export'"))
                .containsExactly("bigquery.tables.get", "bigquery.tables.export");
        assertThat(held("/routines/f", "'bigquery.routines.delete'")).containsExactly("bigquery.routines.delete");
    }

    @Test
    void nobodyHasAnyOnWhatDoesNotExist() {
        assertThat(test("/tables/absent", "'bigquery.tables.get'").ok()).isEmpty();
    }

    @Test
    void aWildcardIsRefused() {
        assertThat(test("/tables/t", "'bigquery.*'").reason()).isEqualTo("invalid");
    }

    @Test
    void aProjectsServiceAccountIsInAReservedDomain() {
        assertThat(get(PROJECT + "/serviceAccount").get("email").asString()).isEqualTo("bq-my-project@coppice.invalid");
    }

    private List<String> held(String resource, String permissions) {
        return Wire.texts(test(resource, permissions).ok().path("permissions"));
    }

    private Reply test(String resource, String permissions) {
        return call("POST", DATASET + resource + ":testIamPermissions", "{'permissions': [" + permissions + "]}");
    }
}
