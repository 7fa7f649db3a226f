package dev.coppice.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import dev.coppice.testing.TestServer.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What {@code bq show} prints of a production dataset or table can be sent here, and reads back as it was given. */
class ProductionDefinitionsTest {
    private static final String KEY = "projects/p/locations/us/keyRings/r/cryptoKeys/k";
    private static final String TO_T =
            "'destinationTable': {'projectId': 'my-project', 'datasetId': 'prod', 'tableId': 't'}";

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
                 {'role': 'roles/editor', 'groupByEmail': 'ops@example.com'},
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
    void aMemberIsTheSameUnderEitherSpelling() {
        call("POST", "", """
                {'datasetReference': {'datasetId': 'prod'}, 'access': [
                 {'role': 'OWNER', 'userByEmail': 'etl@p.iam.gserviceaccount.com'},
                 {'role': 'WRITER', 'specialGroup': 'projectWriters'}, {'role': 'READER', 'specialGroup': 'projectReaders'},
                 {'routine': {'projectId': 'my-project', 'datasetId': 'lib', 'routineId': 'f'}},
                 {'dataset': {'dataset': {'projectId': 'my-project', 'datasetId': 'marts'}, 'targetTypes': ['VIEWS']}}]}""").ok();
        JsonNode grantees = server.query("""
                GRANT `roles/bigquery.dataOwner` ON SCHEMA prod TO 'user:etl@p.iam.gserviceaccount.com';
                GRANT `roles/bigquery.dataEditor` ON SCHEMA prod TO 'projectEditor:my-project';
                REVOKE `roles/bigquery.dataViewer` ON SCHEMA prod FROM 'projectViewer:my-project';
                SELECT grantee FROM `region-us`.INFORMATION_SCHEMA.OBJECT_PRIVILEGES WHERE object_name = 'prod' ORDER BY 1""").ok();
        assertThat(grantees.get("rows").findValuesAsString("v"))
                .containsExactly("projectEditor:my-project", "serviceAccount:etl@p.iam.gserviceaccount.com");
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

    @Test
    void settingsReadBackAsGiven() {
        String dataset = """
                {'datasetReference': {'projectId': 'my-project', 'datasetId': 'prod'}, 'maxTimeTravelHours': '96',
                 'storageBillingModel': 'PHYSICAL', 'defaultRoundingMode': 'ROUND_HALF_EVEN'}""";
        String table = """
                {'tableReference': {'projectId': 'my-project', 'datasetId': 'prod', 'tableId': 't'},
                 'maxStaleness': '0-0 0 4:0:0', 'defaultRoundingMode': 'ROUND_HALF_AWAY_FROM_ZERO', 'schema': {'fields': [
                  {'name': 'n', 'type': 'NUMERIC', 'mode': 'NULLABLE', 'precision': '5', 'scale': '2', 'roundingMode': 'ROUND_HALF_EVEN'},
                  {'name': 'r', 'type': 'RECORD', 'mode': 'REPEATED', 'fields': [
                   {'name': 'ssn', 'type': 'STRING', 'mode': 'NULLABLE', 'policyTags': {'names': ['pii']}}]}]}}""";
        call("POST", "", dataset).ok();
        call("POST", "/prod/tables", table).ok();
        call("PATCH", "/prod", "{'description': 'Patched'}").ok();
        call("PATCH", "/prod/tables/t", """
                {'schema': {'fields': [{'name': 'n', 'type': 'NUMERIC'},
                 {'name': 'r', 'type': 'RECORD', 'mode': 'REPEATED', 'fields': [{'name': 'ssn', 'type': 'STRING'}]}]}}""").ok();
        assertThat(get("/prod").properties()).containsAll(json(dataset).properties());
        assertThat(get("/prod/tables/t").properties()).containsAll(json(table).properties());
    }

    @Test
    void everyWayInRoundsByTheDatasetsDefault() {
        server.query("CREATE SCHEMA prod OPTIONS (default_rounding_mode = 'ROUND_HALF_EVEN')")
                .ok();
        String schema = "'schema': {'fields': [{'name': 'n', 'type': 'NUMERIC', 'precision': '3'}]}";
        finished(server, load(schema, "0.5"));
        finished(server, load(schema + ", 'writeDisposition': 'WRITE_TRUNCATE'", "2.5"));
        finished(server, load("'writeDisposition': 'WRITE_APPEND'", "4.5"));
        call("POST", "/prod/tables/t/insertAll", "{'rows': [{'json': {'n': '6.5'}}]}")
                .ok();
        finished(
                server,
                job(
                        server,
                        "'query': {'query': 'SELECT CAST(8.5 AS NUMERIC) AS n', 'writeDisposition': 'WRITE_APPEND', "
                                + TO_T + "}"));
        assertThat(server.query("SELECT n FROM prod.t ORDER BY n")
                        .ok()
                        .get("rows")
                        .findValuesAsString("v"))
                .containsExactly("2", "4", "6", "8");
    }

    @Test
    void aStoredServerTakesNoJobWithAKey() {
        server.query("CREATE SCHEMA prod; CREATE TABLE prod.source (a INT64)").ok();
        String key = "'destinationEncryptionConfiguration': {'kmsKeyName': '" + KEY + "'}";
        assertThat(List.of(
                        job(server, "'query': {'query': 'SELECT 1', " + key + "}"),
                        job(
                                server,
                                "'copy': {'sourceTable': {'datasetId': 'prod', 'tableId': 'source'}, " + TO_T + ", "
                                        + key + "}"),
                        load("'autodetect': true, " + key, "1")))
                .allSatisfy(reply -> assertThat(outcome(server, reply).body()).contains("only on an ephemeral server"));
        assertThat(get("/prod/tables").get("tables")).hasSize(1);
    }

    @Test
    void anEphemeralServerKeepsKeys() {
        try (TestServer ephemeral = new TestServer("--coppice.ephemeral=true")) {
            ephemeral.query("""
                    CREATE SCHEMA prod OPTIONS (default_kms_key_name = '%1$s');
                    CREATE TABLE prod.inherits AS SELECT 1 AS a;
                    CREATE TABLE prod.own (a INT64) OPTIONS (kms_key_name = '%1$s-own')""".formatted(KEY)).ok();
            finished(
                    ephemeral,
                    job(
                            ephemeral,
                            "'query': {'query': 'SELECT 1 AS a', " + TO_T
                                    + ", 'destinationEncryptionConfiguration': {'kmsKeyName': '" + KEY + "-job'}}"));
            assertThat(Stream.of("", "/tables/inherits", "/tables/own", "/tables/t")
                            .map(path -> ephemeral
                                    .call("GET", TestServer.PROJECT + "/datasets/prod" + path, null)
                                    .ok()
                                    .findValue("kmsKeyName")
                                    .asString()))
                    .containsExactly(KEY, KEY, KEY + "-own", KEY + "-job");
        }
    }

    private Reply load(String settings, String csv) {
        String job = ("{'configuration': {'load': {" + TO_T + ", " + settings + "}}}").replace('\'', '"');
        return server.call(
                "POST",
                "/upload" + TestServer.PROJECT + "/jobs?uploadType=multipart",
                "--b\r\nContent-Type: application/json\r\n\r\n" + job + "\r\n--b\r\nContent-Type: text/csv\r\n\r\n"
                        + csv + "\r\n--b--",
                "Content-Type",
                "multipart/related; boundary=b");
    }

    private static Reply job(TestServer on, String configuration) {
        return on.call(
                "POST",
                TestServer.PROJECT + "/jobs",
                ("{'configuration': {" + configuration + "}}").replace('\'', '"'));
    }

    /** Waits for the job, if one was started. */
    private static Reply outcome(TestServer on, Reply started) {
        return started.status() != 200
                ? started
                : on.call(
                        "GET",
                        TestServer.PROJECT + "/queries/"
                                + started.json().at("/jobReference/jobId").asString(),
                        null);
    }

    private static void finished(TestServer on, Reply started) {
        outcome(on, started).ok();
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
