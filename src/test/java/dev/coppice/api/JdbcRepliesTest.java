package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The replies that Google's JDBC driver depends on. */
class JdbcRepliesTest extends ApiTest {
    private static final String JOBS = PROJECT + "/jobs";
    private static final String ENDLESS =
            "SELECT COUNT(*) AS n FROM UNNEST(GENERATE_ARRAY(1, 99999)) a, UNNEST(GENERATE_ARRAY(1, 999999)) b WHERE MOD(a * b, 7) = 3";

    @BeforeEach
    void createTable() {
        sql("CREATE TABLE wire.t (id INT64 NOT NULL, name STRING)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT wire.t (id) VALUES (1)",
                "UPDATE wire.t SET id = 2 WHERE TRUE",
                "DELETE wire.t WHERE id = 1",
                "MERGE wire.t USING (SELECT 1 AS n) ON id = n WHEN MATCHED THEN DELETE"
            })
    void aDryRunOfDmlHasItsTargetAndAllItsColumns(String statement) {
        // The results of a run have none, in the answers recorded from BigQuery.
        assertThat(server.query(statement).ok().has("schema")).isFalse();
        JsonNode statistics = call(
                        "POST",
                        PROJECT + "/jobs",
                        "{'configuration': {'dryRun': true, 'query': {'query': '" + statement + "'}}}")
                .ok()
                .at("/statistics/query");
        assertThat(statistics.get("statementType").asString())
                .isEqualTo(statement.split(" ")[0]);
        assertThat(statistics.get("schema")).isEqualTo(get(TABLES + "/t").get("schema"));
        assertThat(statistics.path("referencedTables").findValuesAsString("tableId"))
                .containsExactly("t");
    }

    /** Without it the driver asks a dry run, and a table that the job has made by then already exists. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT                 | %s
            CREATE_TABLE_AS_SELECT | CREATE TABLE wire.slow AS %s
            INSERT                 | INSERT wire.t (id) %s
            SCRIPT                 | DELETE wire.t WHERE TRUE; %s
            SELECT                 | CREATE TEMP FUNCTION f() AS (1); %s
            """)
    void aJobHasItsStatementTypeFromItsFirstReplyOn(String type, String text) {
        JsonNode started = insert("'query': '" + text.formatted(ENDLESS) + "'");
        String id = started.at("/jobReference/jobId").asString();
        call("POST", JOBS + "/" + id + "/cancel", "{}").ok();
        assertThat(server.call("GET", PROJECT + "/queries/" + id, null).reason())
                .isEqualTo("stopped");

        assertThat(started.at("/status/state").asString()).isEqualTo("RUNNING");
        assertThat(List.of(started, get(JOBS + "/" + id)))
                .extracting(job -> job.at("/statistics/query/statementType").asString(""))
                .containsOnly(type);
    }

    @Test
    void aPreparedBatchIsAScriptWhoseChildrenHaveItsCountsNewestFirst() {
        sql("INSERT wire.t (id) VALUES (1), (2), (3)");
        String parameters = Stream.of(2, 0, 3)
                .map("{'parameterType': {'type': 'INT64'}, 'parameterValue': {'value': '%s'}}"::formatted)
                .collect(Collectors.joining(","));
        JsonNode script =
                finished("'query': '%s', 'priority': 'BATCH', 'parameterMode': 'POSITIONAL', 'queryParameters': [%s]"
                        .formatted("UPDATE wire.t SET name = NULL WHERE id <= ?;".repeat(3), parameters));

        JsonNode children = get(JOBS + "?projection=full&parentJobId="
                + script.at("/jobReference/jobId").asString());
        assertThat(children.findValuesAsString("numDmlAffectedRows")).containsExactly("3", "0", "2");
        assertThat(children.findValuesAsString("evaluationKind"))
                .containsExactly("STATEMENT", "STATEMENT", "STATEMENT");
    }

    @ParameterizedTest
    @CsvSource({"COMMIT, 1", "ROLLBACK, 0"})
    void aTransactionSpansTheJobsOfTheSessionThatItsBeginMade(String end, String kept) {
        JsonNode begin = finished("'query': 'BEGIN TRANSACTION;', 'createSession': true");
        String inSession = "'connectionProperties': [{'key': 'session_id', 'value': '"
                + begin.at("/statistics/sessionInfo/sessionId").asString() + "'}], 'query': ";
        finished(inSession + "'INSERT wire.t (id) VALUES (1)'");
        assertThat(sql("SELECT COUNT(*) FROM wire.t")).containsExactly("0");

        JsonNode ended = finished(inSession + "'" + end + " TRANSACTION;'");
        assertThat(ended.at("/statistics/query/statementType").asString()).isEqualTo(end + "_TRANSACTION");
        assertThat(sql("SELECT COUNT(*) FROM wire.t")).containsExactly(kept);
    }

    @Test
    void aResultsPageTokenGoesOnInItsDestinationTable() {
        JsonNode job = finished("'query': 'SELECT n FROM UNNEST([1, 2, 3]) n ORDER BY n'");
        JsonNode first =
                get(PROJECT + "/queries/" + job.at("/jobReference/jobId").asString() + "?maxResults=2");
        JsonNode table = job.at("/configuration/query/destinationTable");
        assertThat(rows(get(PROJECT
                        + "/datasets/%s/tables/%s/data?pageToken=%s"
                                .formatted(
                                        Wire.text(table, "datasetId"),
                                        Wire.text(table, "tableId"),
                                        Wire.text(first, "pageToken")))))
                .containsExactly("3");
    }

    @Test
    void aForeignKeysColumnsPairWithThoseOfItsPrimaryKey() {
        sql("""
                ALTER TABLE wire.t ADD PRIMARY KEY (name, id) NOT ENFORCED;
                CREATE TABLE wire.child (a INT64, b STRING, FOREIGN KEY (b, a) REFERENCES wire.t (name, id) NOT ENFORCED)""");
        assertThat(sql("""
                SELECT own.column_name, used.table_name, other.column_name
                FROM wire.INFORMATION_SCHEMA.KEY_COLUMN_USAGE own
                JOIN wire.INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE used USING (constraint_name)
                JOIN wire.INFORMATION_SCHEMA.KEY_COLUMN_USAGE other
                  ON (other.table_name, other.column_name, other.ordinal_position)
                    = (used.table_name, used.column_name, own.position_in_unique_constraint)
                ORDER BY own.ordinal_position""")).containsExactly("b t name", "a t id");
    }

    private JsonNode insert(String query) {
        return call("POST", JOBS, "{'configuration': {'query': {" + query + "}}}")
                .ok();
    }

    private JsonNode finished(String query) {
        String id = insert(query).at("/jobReference/jobId").asString();
        assertThat(get(PROJECT + "/queries/" + id + "?maxResults=0&timeoutMs=100000")
                        .get("totalRows"))
                .isNotNull();
        return get(JOBS + "/" + id);
    }
}
