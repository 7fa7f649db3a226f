package dev.coppice.api;

import static dev.coppice.testing.TestServer.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer.Reply;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class UndeclaredParametersTest extends ApiTest {
    @BeforeEach
    void createTable() {
        sql("""
                CREATE TABLE wire.t (id INT64 NOT NULL, name STRING, day DATE, price NUMERIC,
                    parts ARRAY<STRUCT<size FLOAT64>>)
                PARTITION BY day OPTIONS (require_partition_filter = TRUE)""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT @a IS TRUE, @b + 1, CAST(1 AS STRING) = @c                       | a BOOL, b INT64, c STRING
            SELECT CONCAT(?, name), CONCAT(?, ?) FROM t WHERE day = ?               | STRING, STRING, STRING, DATE
            SELECT id + ?, ? - 1, ? * id, day + ?, ABS(?) FROM t WHERE day = ?      | INT64, INT64, INT64, INT64, INT64, DATE
            SELECT @alone                                                           | alone INT64
            SELECT id FROM t WHERE name = ? AND day BETWEEN ? AND ? LIMIT ? OFFSET ? | STRING, DATE, DATE, INT64, INT64
            SELECT ? + price FROM t WHERE ? AND day > ?                             | NUMERIC, BOOL, DATE
            SELECT id FROM t WHERE day >= @Day AND day <= @day                      | Day DATE
            SELECT id FROM t WHERE day = @d AND name IN UNNEST(@names)              | d DATE, names ARRAY
            SELECT SUM(id) OVER (ORDER BY id ROWS ? PRECEDING) FROM t WHERE day = ? | INT64, DATE
            SELECT CAST(? AS TIMESTAMP), LOWER(?)                                   | TIMESTAMP, STRING
            INSERT t (id, name, price) VALUES (?, ?, ?)                             | INT64, STRING, NUMERIC
            INSERT t (id, day) SELECT @id, @day                                     | id INT64, day DATE
            UPDATE t SET price = ? WHERE day = ?                                    | NUMERIC, DATE
            DELETE t WHERE day = ?; DELETE t WHERE day = ? AND name = ?             | DATE, DATE, STRING
            MERGE t USING (SELECT 1 n) ON day = ? WHEN MATCHED THEN UPDATE SET name = ? | DATE, STRING
            """)
    void eachHasTheTypeOfItsPlace(String text, String expected) {
        assertThat(undeclared(text)
                        .valueStream()
                        .map(parameter -> (Wire.text(parameter, "name") + " "
                                        + parameter.at("/parameterType/type").asString())
                                .strip())
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    @Test
    void aNestedTypeIsSpelledAsInARequest() {
        assertThat(undeclared("INSERT t (id, parts) VALUES (1, ?)")).isEqualTo(Wire.JSON.readTree("""
                [{"parameterType": {"type": "ARRAY", "arrayType": {"type": "STRUCT",
                    "structTypes": [{"name": "size", "type": {"type": "FLOAT64"}}]}}}]"""));
    }

    @Test
    void oneCannotHaveTwoTypes() {
        assertThat(dryRun("SELECT 1 FROM t WHERE name = @a AND day = @a", "").body())
                .contains("Undeclared parameter 'a' is used assuming different types (STRING vs DATE)");
    }

    @Test
    void onlyADryRunWithNoParametersAtAllMayLackOne() {
        String given = "{'name': 'a', 'parameterType': {'type': 'INT64'}, 'parameterValue': {'value': '1'}}";
        assertThat(dryRun("SELECT @a, @b", given).body()).contains("Query parameter 'b' not found");
        assertThat(server.query("SELECT @b").body()).contains("Query parameter 'b' not found");
        assertThat(dryRun("CREATE VIEW v AS SELECT @b AS b", "").status()).isEqualTo(400);
        assertThat(dryRun("SELECT @a", given).ok().toString()).doesNotContain("undeclared");
    }

    private JsonNode undeclared(String text) {
        JsonNode statistics = dryRun(text, "").ok().at("/statistics/query");
        assertThat(statistics.get("totalBytesProcessedAccuracy").asString()).isEqualTo("UNKNOWN");
        return statistics.get("undeclaredQueryParameters");
    }

    private Reply dryRun(String text, String parameters) {
        return call("POST", PROJECT + "/jobs", """
                {'configuration': {'dryRun': true, 'query':
                    {'query': '%s', 'defaultDataset': {'datasetId': 'wire'}, 'queryParameters': [%s]}}}""".formatted(text, parameters));
    }
}
