package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.coppice.testing.TestServer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Routing and the codelab, as a client of the API sees them. */
class SparkApiTest {
    private static final String QUESTIONS = "`bigquery-public-data.stackoverflow.posts_questions`";
    private static final String COLUMNS =
            "id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count, view_count";
    private static final String BY_DAY = "PARTITION BY DATE(creation_date)";
    private static final Map<String, String> SPARK = Map.of("coppice_engine", "spark");
    private static final Map<String, String> EMBEDDED = Map.of("coppice_engine", "embedded");

    private final TestServer server = TestCluster.server();

    private record Run(JsonNode rows, JsonNode statistics) {
        String placement() {
            return statistics.at("/coppice/engine").asString() + ": "
                    + statistics.at("/coppice/engineReason").asString();
        }

        long processed() {
            return statistics.get("totalBytesProcessed").asLong();
        }

        long atMost() {
            return statistics.at("/coppice/bytesAtMostOnBigQuery").asLong();
        }

        long read() {
            return statistics.at("/coppice/bytesRead").asLong();
        }
    }

    @Test
    void theCodelabRunsWhollyOnSparkAndItsFiguresFallAsTheyDoEmbedded() {
        run("CREATE SCHEMA codelab", Map.of());
        List<Run> runs = new ArrayList<>();
        for (String layout : List.of("", BY_DAY, BY_DAY + " CLUSTER BY tags")) {
            Run here = buildAndAsk("codelab.here" + runs.size(), layout, EMBEDDED);
            Run there = buildAndAsk("codelab.there" + runs.size(), layout, SPARK);

            assertThat(there.rows).isNotEmpty().containsExactlyInAnyOrderElementsOf(here.rows);
            assertThat(there.atMost()).isEqualTo(here.atMost());
            // Where two tasks share a day, its blocks are cut at other rows.
            assertThat(there.processed()).isCloseTo(here.processed(), withinPercentage(5));
            runs.add(there);
        }
        assertThat(runs).map(Run::processed).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(runs).map(Run::read).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(runs.get(2).read())
                .isEqualTo(run(question("codelab.there2"), EMBEDDED).read());
    }

    private Run buildAndAsk(String table, String layout, Map<String, String> labels) {
        Run build = run(
                "CREATE TABLE " + table + " " + layout + " AS SELECT " + COLUMNS + ", tags FROM " + QUESTIONS
                        + " WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01'",
                labels);
        Run answer = run(question(table), labels);
        assertThat(List.of(build, answer))
                .map(Run::placement)
                .containsOnly((labels.equals(SPARK) ? "SPARK" : "EMBEDDED") + ": The job asked for it.");
        return answer;
    }

    private static String question(String table) {
        return "SELECT " + COLUMNS + " FROM " + table
                + " WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = 'android'";
    }

    @Test
    void theBytesLeftAfterPruningChooseTheEngine() {
        run("""
                CREATE SCHEMA sizes;
                CREATE TABLE sizes.t CLUSTER BY n AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 262144)) AS n""", Map.of());
        String sum = "SELECT SUM(MOD(n, 7)) FROM sizes.t";
        assertThat(run(sum, Map.of()).placement())
                .isEqualTo("SPARK: It had 2.0 MB to read, and Spark takes jobs of over 1.0 MB.");
        for (String small : List.of(sum + " WHERE n < 1000", "SELECT n FROM sizes.t LIMIT 1")) {
            assertThat(run(small, Map.of()).placement()).startsWith("EMBEDDED: It had");
        }
    }

    @Test
    void aJobThatStaysEmbeddedSaysWhy() {
        run("""
                CREATE SCHEMA why;
                CREATE TABLE why.t AS SELECT 1 AS n;
                EXPORT DATA OPTIONS (uri = 'gs://why/*.csv', format = 'CSV') AS SELECT 1 AS n;
                CREATE EXTERNAL TABLE why.outside OPTIONS (uris = ['gs://why/*.csv'])""", Map.of());
        assertThat(run("UPDATE why.t SET n = 2 WHERE n = 1", SPARK).placement())
                .isEqualTo("EMBEDDED: Spark runs only SELECT, CREATE TABLE AS SELECT, INSERT and loads.");
        assertThat(run("SELECT * FROM why.outside", SPARK).placement())
                .isEqualTo("EMBEDDED: Spark does not read external tables.");
    }

    private Run run(String sql, Map<String, String> labels) {
        String body = JsonMapper.shared()
                .writeValueAsString(
                        Map.of("query", sql, "labels", labels, "useQueryCache", false, "timeoutMs", 200_000));
        JsonNode reply =
                server.call("POST", TestServer.PROJECT + "/queries", body).ok();
        String job =
                TestServer.PROJECT + "/jobs/" + reply.at("/jobReference/jobId").asString();
        return new Run(reply.path("rows"), server.call("GET", job, null).ok().at("/statistics/query"));
    }
}
