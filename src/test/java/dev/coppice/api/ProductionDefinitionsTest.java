package dev.coppice.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What {@code bq show} prints of a production dataset or table can be sent here, and reads back as it was given. */
class ProductionDefinitionsTest {
    private final TestServer server = TestServer.shared();

    @AfterEach
    void dropDataset() {
        server.query("DROP SCHEMA IF EXISTS prod CASCADE").ok();
    }

    @Test
    void anAccessListReadsBackAsGiven() {
        String access = """
                [{'role': 'OWNER', 'specialGroup': 'projectOwners'}, {'role': 'WRITER', 'specialGroup': 'projectWriters'},
                 {'role': 'READER', 'specialGroup': 'projectReaders'}, {'role': 'READER', 'groupByEmail': 'bi@example.com'},
                 {'role': 'READER', 'domain': 'example.com'}, {'role': 'READER', 'iamMember': 'allUsers'},
                 {'role': 'WRITER', 'userByEmail': 'etl@p.iam.gserviceaccount.com'},
                 {'role': 'projects/my-project/roles/auditor', 'userByEmail': 'ada@example.com'},
                 {'role': 'READER', 'userByEmail': 'temp@example.com', 'condition': {'expression': 'false', 'title': 'Never'}},
                 {'routine': {'projectId': 'my-project', 'datasetId': 'lib', 'routineId': 'f'}},
                 {'dataset': {'dataset': {'projectId': 'my-project', 'datasetId': 'marts'}, 'targetTypes': ['VIEWS']}}]""";
        call("POST", "", "{'datasetReference': {'datasetId': 'prod'}, 'access': " + access + "}")
                .ok();
        JsonNode shown = get("/prod");
        assertThat(shown.get("access")).containsExactlyInAnyOrderElementsOf(json(access));
        JsonNode again = server.call("PUT", TestServer.PROJECT + "/datasets/prod", shown.toString())
                .ok();
        assertThat(again.get("access")).isEqualTo(shown.get("access"));
        assertThat(call("PATCH", "/prod", "{'access': [{'role': 'OWNER', 'domain': 'a.com', 'userByEmail': 'b'}]}")
                        .body())
                .contains("exactly one of");
    }

    @Test
    void aTablesPolicyShowsWhatWasGranted() {
        server.query("""
                CREATE SCHEMA prod; CREATE TABLE prod.t (a INT64);
                GRANT `roles/bigquery.dataViewer` ON TABLE prod.t TO 'group:bi@example.com', 'domain:example.com',
                  'serviceAccount:etl@p.iam.gserviceaccount.com', 'group:gone@example.com';
                REVOKE `roles/bigquery.dataViewer` ON TABLE prod.t FROM 'group:gone@example.com'""").ok();
        JsonNode policy = call("POST", "/prod/tables/t:getIamPolicy", "{}").ok();
        assertThat(policy.get("bindings")).isEqualTo(json("""
                [{'role': 'roles/bigquery.dataViewer',
                  'members': ['domain:example.com', 'group:bi@example.com', 'serviceAccount:etl@p.iam.gserviceaccount.com']}]"""));
        assertThat(call("POST", "/prod/tables/t:setIamPolicy", "{'policy': " + policy + "}")
                        .ok())
                .isEqualTo(policy);
    }

    private JsonNode get(String path) {
        return server.call("GET", TestServer.PROJECT + "/datasets" + path, null).ok();
    }

    /** In a body, ' stands for ". */
    private Reply call(String method, String path, String body) {
        return server.call(method, TestServer.PROJECT + "/datasets" + path, body.replace('\'', '"'));
    }

    private static JsonNode json(String text) {
        return Wire.JSON.readTree(text.replace('\'', '"'));
    }
}
