package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.history.JobId;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import dev.coppice.session.Sessions;
import dev.coppice.testing.TestServer.Reply;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Sessions and connection properties, on the wire. */
class SessionsApiTest extends ApiTest {
    private static final String TEMPORARY = "{'projectId': 'my-project', 'datasetId': '_SESSION', 'tableId': 't'}";

    private String id;
    private String connection;

    @BeforeEach
    void createSession() {
        id = query("SELECT 1", "'createSession': true")
                .ok()
                .at("/sessionInfo/sessionId")
                .asString();
        connection = properties("session_id", id);
    }

    @AfterEach
    void endSessions() {
        server.get(Sessions.class).clients().endAll();
    }

    @Test
    void stateCarriesFromJobToJob() {
        run("CREATE TEMP TABLE t AS SELECT 2 AS a");
        run("CREATE TEMP FUNCTION twice(n INT64) AS (2 * n)");
        run("DECLARE x INT64 DEFAULT 10");
        run("SET x = x + 1");
        run("SET @@dataset_id = 'wire'");
        run("CREATE TABLE kept AS SELECT 1 AS one");
        run("INSERT _SESSION.t VALUES (3)");

        assertThat(run("SELECT @@row_count, @@session_id")).containsExactly("1 " + id);
        assertThat(run("SELECT twice(a) + x FROM t, wire.kept ORDER BY a")).containsExactly("15", "17");
        assertThat(server.query("SELECT * FROM _SESSION.t").status()).isEqualTo(404);
        assertThat(sql("SELECT @@session_id")).containsExactly("NULL");
    }

    @Test
    void aJobThatCreatesOneNamesItAtOnce() {
        JsonNode job = call(
                        "POST",
                        PROJECT + "/jobs",
                        "{'configuration': {'query': {'query': 'BEGIN TRANSACTION;', 'createSession': true}}}")
                .ok();
        String created = job.at("/statistics/sessionInfo/sessionId").asString();
        String name = job.at("/jobReference/jobId").asString();
        get(PROJECT + "/queries/" + name);

        assertThat(created).isNotEmpty().isNotEqualTo(id);
        JsonNode statistics = get(PROJECT + "/jobs/" + name).get("statistics");
        assertThat(statistics.at("/query/statementType").asString()).isEqualTo("BEGIN_TRANSACTION");
        assertThat(statistics.at("/transactionInfo/transactionId").asString()).isNotEmpty();
        query("COMMIT TRANSACTION;", properties("session_id", created)).ok();
    }

    @Test
    void aTransactionSpansJobsAndOutlivesAFailure() {
        sql("CREATE TABLE wire.t AS SELECT 1 AS a");
        run("BEGIN TRANSACTION");
        run("UPDATE wire.t SET a = 2 WHERE TRUE");
        assertThat(query("SELECT 1 / 0", connection).status()).isEqualTo(400);
        assertThat(query("DROP TABLE wire.t", connection).body()).contains("not supported in a transaction");
        run("INSERT wire.t VALUES (3)");
        assertThat(run("SELECT SUM(a) FROM wire.t")).containsExactly("5");
        assertThat(sql("SELECT SUM(a) FROM wire.t")).containsExactly("1");
        run("COMMIT");
        assertThat(sql("SELECT SUM(a) FROM wire.t")).containsExactly("5");

        run("BEGIN; DELETE wire.t WHERE TRUE");
        run("ROLLBACK");
        assertThat(run("SELECT SUM(a) FROM wire.t")).containsExactly("5");
    }

    @Test
    void aDryRunSeesTheStateAndChangesNone() {
        run("DECLARE x INT64 DEFAULT 1; BEGIN TRANSACTION; CREATE TEMP TABLE t AS SELECT 2 AS a");
        String dry = connection + ", 'dryRun': true";

        assertThat(query("SELECT a, x FROM t", dry).ok().at("/schema/fields")).hasSize(2);
        assertThat(query("SELECT 1", dry).ok().at("/sessionInfo/sessionId").asString())
                .isEqualTo(id);
        String job = "{'configuration': {'dryRun': true, 'query': {'query': 'SELECT 1', " + connection + "}}}";
        assertThat(call("POST", PROJECT + "/jobs", job)
                        .ok()
                        .at("/statistics/sessionInfo/sessionId")
                        .asString())
                .isEqualTo(id);
        query("DECLARE y INT64; SET x = 5; DROP TABLE t; COMMIT; CALL BQ.ABORT_SESSION()", dry)
                .ok();

        assertThat(run("SELECT a, x FROM t")).containsExactly("2 1");
        run("DECLARE y STRING; ROLLBACK");
    }

    @Test
    void jobsAndTableRequestsReachTemporaryTables() {
        assertThat(job("{'query': {'query': 'SELECT 1 AS a', 'destinationTable': " + TEMPORARY + ", " + connection
                        + "}}"))
                .isEmpty();
        String load = "{'configuration': {'load': {'destinationTable': " + TEMPORARY + ", " + connection + "}}}";
        String name = call(
                        "POST",
                        "/upload" + PROJECT + "/jobs?uploadType=multipart",
                        "--b\r\nContent-Type: application/json\r\n\r\n" + load
                                + "\r\n--b\r\nContent-Type: text/csv\r\n\r\n2\n\r\n--b--",
                        "Content-Type",
                        "multipart/related; boundary=b")
                .ok()
                .at("/jobReference/jobId")
                .asString();
        server.get(Jobs.class)
                .get(User.ADMIN, new JobId(ProjectService.FIRST, name))
                .join();

        assertThat(run("SELECT a FROM t ORDER BY a")).containsExactly("1", "2");
        String home = get(PROJECT + "/jobs/" + name)
                .at("/configuration/load/destinationTable/datasetId")
                .asString();
        for (String dataset : List.of("_SESSION", home)) {
            String table = PROJECT + "/datasets/" + dataset + "/tables/t";
            assertThat(get(table).get("numRows").asString()).isEqualTo("2");
            assertThat(rows(get(table + "/data"))).containsExactlyInAnyOrder("1", "2");
        }
        assertThat(sql("SELECT SUM(a) FROM `my-project`.`" + home + "`.t")).containsExactly("3");
        assertThat(job("{'copy': {'sourceTable': " + TEMPORARY + ", 'destinationTable': " + table("kept") + "}}"))
                .isEmpty();
        assertThat(sql("SELECT SUM(a) FROM wire.kept")).containsExactly("3");
    }

    @Test
    void aTransactionRefusesADestinationAndGoesOn() {
        run("BEGIN TRANSACTION");
        assertThat(job("{'query': {'query': 'SELECT 1 AS a', 'destinationTable': " + TEMPORARY + ", " + connection
                        + "}}"))
                .contains("Cannot set destination table in a transaction");
        run("COMMIT");
    }

    @Test
    void aQueryLabelStaysForTheSession() {
        query("SELECT 1", properties("session_id", id, "query_label", "team:data", "other", "ignored"))
                .ok();

        String name =
                query("SELECT 2", connection).ok().at("/jobReference/jobId").asString();
        assertThat(get(PROJECT + "/jobs/" + name)
                        .at("/configuration/labels/team")
                        .asString())
                .isEqualTo("data");
    }

    @Test
    void aTimeZoneLastsForItsJobOrItsSession() {
        String hour = "SELECT EXTRACT(HOUR FROM TIMESTAMP_SECONDS(0))";
        assertThat(sql(hour)).containsExactly("0");
        assertThat(rows(query(hour, properties("time_zone", "Asia/Tokyo")).ok()))
                .containsExactly("9");

        run("SET @@time_zone = 'America/Los_Angeles'");
        assertThat(run(hour)).containsExactly("16");
        assertThat(sql(hour)).containsExactly("0");
        assertThat(query(hour, properties("time_zone", "Mars")).body()).contains("Invalid time zone: Mars");
    }

    @Test
    void viewsAndFunctionsSeeTheSessionsId() {
        sql("CREATE FUNCTION wire.current_id() AS (@@session_id)");
        sql("CREATE VIEW wire.ids AS SELECT @@session_id AS a, wire.current_id() AS b");

        assertThat(sql("SELECT * FROM wire.ids")).containsExactly("NULL NULL");
        assertThat(run("SELECT * FROM wire.ids")).containsExactly(id + " " + id);
    }

    @Test
    void theMetadataViewsListItAndItsTransactions() {
        run("BEGIN TRANSACTION");
        run("SELECT 2");
        run("COMMIT");
        String state = "SELECT is_active, TIMESTAMP_DIFF(expiration_time, last_modified_time, HOUR)"
                + " FROM `region-us`.INFORMATION_SCHEMA.SESSIONS WHERE session_id = '" + id + "'";

        assertThat(sql("SELECT COUNT(*), COUNT(transaction_id), COUNT(DISTINCT transaction_id)"
                        + " FROM `region-us`.INFORMATION_SCHEMA.JOBS WHERE session_info.session_id = '" + id + "'"))
                .containsExactly("4 3 1");
        assertThat(sql(state)).containsExactly("true 24");
        run("CALL BQ.ABORT_SESSION()");
        assertThat(sql(state)).containsExactly("false 24");
    }

    @Test
    void badConnectionsAreRefused() {
        assertThat(query("SELECT 1", connection + ", 'createSession': true").body())
                .contains("cannot both");
        assertThat(query("SELECT 1", properties("a", "1", "a", "2")).body()).contains("more than once");
        assertThat(query("SELECT 1", properties("query_label", "team")).body()).contains("Invalid query label");
        run("CALL BQ.ABORT_SESSION()");
        Reply ended = query("SELECT 1", connection);
        assertThat(ended.status()).isEqualTo(400);
        assertThat(ended.body()).contains("Session " + id + " has expired and is no longer available.");
    }

    private List<String> run(String sql) {
        JsonNode reply = query(sql, connection).ok();
        assertThat(reply.at("/sessionInfo/sessionId").asString()).isEqualTo(id);
        return rows(reply);
    }

    private Reply query(String sql, String fields) {
        return server.call(
                "POST",
                PROJECT + "/queries",
                "{\"query\": \"" + sql + "\", \"timeoutMs\": 200000, " + fields.replace('\'', '"') + "}");
    }

    private static String properties(String... keysAndValues) {
        StringJoiner list = new StringJoiner(", ", "'connectionProperties': [", "]");
        for (int i = 0; i < keysAndValues.length; i += 2) {
            list.add("{'key': '" + keysAndValues[i] + "', 'value': '" + keysAndValues[i + 1] + "'}");
        }
        return list.toString();
    }
}
