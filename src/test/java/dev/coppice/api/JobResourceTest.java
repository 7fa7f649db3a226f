package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a finished job says of itself, which tools read to report rows, lineage and a script's statements. */
class JobResourceTest {
    private final TestServer server = TestServer.shared();

    @BeforeEach
    void createTable() {
        server.query("DROP SCHEMA IF EXISTS told CASCADE; CREATE SCHEMA told; CREATE TABLE told.t AS SELECT 1 AS a")
                .ok();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE told.u AS SELECT 1 AS a               | u
            CREATE OR REPLACE TABLE told.t AS SELECT 2 AS a    | t
            CREATE TABLE IF NOT EXISTS told.t AS SELECT 2 AS a | t
            CREATE VIEW told.v AS SELECT * FROM told.t         | v
            INSERT told.t VALUES (2)                           | t
            DELETE told.t WHERE FALSE                          | t
            DROP TABLE told.t                                  | t
            """)
    void theDestinationIsTheStatementsTableThoughItGivesNoRows(String sql, String table) {
        JsonNode job = run(sql);
        assertThat(name(job.at("/configuration/query/destinationTable"))).isEqualTo("told." + table);
        assertThat(server.call("GET", PROJECT + "/queries/" + id(job), null)
                        .ok()
                        .has("rows"))
                .isFalse();
    }

    @Test
    void aRenameNamesBothTables() {
        JsonNode statistics = run("ALTER TABLE told.t RENAME TO u").at("/statistics/query");
        assertThat(name(statistics.get("ddlTargetTable"))).isEqualTo("told.t");
        assertThat(name(statistics.get("ddlDestinationTable"))).isEqualTo("told.u");
        assertThat(run("ALTER TABLE told.u ADD COLUMN b INT64")
                        .at("/statistics/query")
                        .has("ddlDestinationTable"))
                .isFalse();
    }

    @Test
    void aRevocationNamesItsTarget() {
        JsonNode job = run("REVOKE `roles/bigquery.dataViewer` ON TABLE told.t FROM 'user:ada@example.com'");
        assertThat(name(job.at("/statistics/query/dclTargetTable"))).isEqualTo("told.t");
    }

    @Test
    void eachChildSaysWhereInTheScriptItIs() {
        server.query("CREATE PROCEDURE told.p() BEGIN\n  SELECT 2;\nEND").ok();
        JsonNode script = run("""
                DECLARE n DEFAULT (SELECT MAX(a) FROM told.t);
                CALL told.p();
                  SELECT '''é
                ''';""");
        assertThat(script.get("statistics").has("scriptStatistics")).isFalse();
        List<String> children = server.call("GET", PROJECT + "/jobs?parentJobId=" + id(script), null)
                .ok()
                .get("jobs")
                .valueStream()
                .map(job -> job.at("/statistics/scriptStatistics"))
                .map(place -> place.get("evaluationKind").asString()
                        + place.get("stackFrames")
                                .valueStream()
                                .map(JobResourceTest::frame)
                                .toList())
                .toList();
        assertThat(children)
                .containsExactly(
                        "STATEMENT[3:3-4:4 SELECT '''é\n''']",
                        "STATEMENT[my-project.told.p2:3-2:11 SELECT 2, 2:1-2:14 CALL told.p()]",
                        "EXPRESSION[1:19-1:46 (SELECT MAX(a) FROM told.t)]");
    }

    private static String frame(JsonNode frame) {
        return frame.path("procedureId").asString("") + frame.get("startLine") + ":" + frame.get("startColumn") + "-"
                + frame.get("endLine") + ":" + frame.get("endColumn") + " "
                + frame.get("text").asString();
    }

    private JsonNode run(String sql) {
        return server.call("GET", PROJECT + "/jobs/" + id(server.query(sql).ok()), null)
                .ok();
    }

    private static String id(JsonNode job) {
        return job.at("/jobReference/jobId").asString();
    }

    private static String name(JsonNode table) {
        return table.path("datasetId").asString("") + "."
                + table.path("tableId").asString("");
    }
}
