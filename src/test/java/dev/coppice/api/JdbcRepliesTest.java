package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The replies that Google's JDBC driver depends on, and Flyway through it. */
class JdbcRepliesTest extends ApiTest {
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
}
