package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.coppice.common.Threads;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.Resident;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries whose values would take many gigabytes, in a JVM that is ended if it comes to hold 1.5. */
class LargeValuesTest {
    private static final long MOST_RESIDENT_KILOBYTES = 1536 << 10;
    private static final Duration MOST_TIME = Duration.ofSeconds(30);

    private static final String TABLES = """
            CREATE SCHEMA d;
            CREATE TABLE d.one AS SELECT 'ab' AS s, [1, 2] AS a, 1000000 AS n;
            CREATE TABLE d.big AS SELECT REPEAT('a', 1000000) AS s, GENERATE_ARRAY(1, 200000) AS a,
              [REPEAT('b', 500000), REPEAT('c', 500000)] AS texts;
            CREATE TABLE d.many AS SELECT i, GENERATE_ARRAY(1, 100) AS a FROM UNNEST(GENERATE_ARRAY(1, 20000)) i;
            CREATE TABLE d.skewed AS SELECT k, IF(k = 1, '{"a":"' || m || m || m || m || '"}', '{}') AS s
              FROM UNNEST(GENERATE_ARRAY(1, 2000)) k, (SELECT REPEAT('a', 1000000) AS m);
            CREATE TABLE d.ones AS SELECT 1 AS k, i FROM UNNEST(GENERATE_ARRAY(1, 2000)) i;
            EXPORT DATA OPTIONS (uri = 'gs://b/skewed-*.parquet', format = 'PARQUET') AS SELECT * FROM d.skewed;
            CREATE EXTERNAL TABLE d.outside OPTIONS (uris = ['gs://b/skewed-*.parquet'], format = 'PARQUET')""";

    /** Each copies the one large string for each row of a join. */
    private static final List<String> REPEATING = List.of(
            "SELECT SUM(LENGTH(CONCAT(s, CAST(i AS STRING)))) FROM %s",
            "SELECT SUM(LENGTH(REGEXP_EXTRACT(t, 'a+'))) FROM %s",
            "SELECT SUM(ARRAY_LENGTH(REGEXP_EXTRACT_ALL(t, 'a+'))) FROM %s",
            "SELECT SUM(LENGTH(JSON_VALUE(t, '$.a'))) FROM %s",
            "SELECT SUM(LENGTH(REPLACE(t, 'b', CAST(i AS STRING)))) FROM %s",
            "SELECT SUM(ARRAY_LENGTH(SPLIT(t, ''))) FROM %s",
            "SELECT SUM(LENGTH(SAFE_CAST(SAFE_CAST(t AS BYTES) AS STRING))) FROM %s",
            "SELECT COUNT(IFERROR(t || 'x', NULL)) FROM %s",
            "SELECT COUNTIF(CONTAINS_SUBSTR(t, 'b')) FROM %s",
            "SELECT SUM(ARRAY_LENGTH([STRUCT(s, i)])) FROM %s",
            "SELECT SUM(LENGTH(GREATEST(t, CAST(i AS STRING)))) FROM %s",
            "SELECT SUM(LENGTH(IFERROR(IF(i = 5, ERROR('five'), t), ''))) FROM %s",
            "SELECT s FROM %s",
            "SELECT i FROM %s ORDER BY t, i",
            "SELECT MAX(n) FROM (SELECT ROW_NUMBER() OVER (ORDER BY t, i) AS n FROM %s)",
            "SELECT ARRAY_AGG(DISTINCT t ORDER BY t LIMIT 1) FROM %s",
            "SELECT ARRAY_AGG(i ORDER BY t, i LIMIT 1) FROM %s",
            "SELECT ANY_VALUE(STRUCT(s, i) HAVING MAX t).i FROM %s",
            "CREATE TABLE d.copy AS SELECT s, i FROM %s");

    private static final List<String> TOO_LARGE = List.of(
            again("s || s AS s", 40, "LENGTH(s)"),
            again("CONCAT(s, s, s) AS s", 30, "LENGTH(s)"),
            again("ARRAY_CONCAT(a, a) AS a", 40, "ARRAY_LENGTH(a)"),
            again("a || a AS a", 40, "ARRAY_LENGTH(a)"),
            again("REPLACE(s, 'a', s) AS s", 40, "LENGTH(s)"),
            again("SAFE.REPLACE(s, 'a', 'aaaaaaaa') AS s", 14, "LENGTH(s)"),
            again("REGEXP_REPLACE(s, '.+', r'" + "\\0".repeat(100) + "') AS s", 8, "LENGTH(s)"),
            again("TO_HEX(CAST(s AS BYTES)) AS s", 40, "LENGTH(s)"),
            again("ARRAY_TO_STRING([s, s, s], s) AS s", 20, "LENGTH(s)"),
            "WITH RECURSIVE r AS (SELECT 'a' AS s UNION ALL SELECT s || s FROM r) SELECT MAX(LENGTH(s)) FROM r",
            "DECLARE s STRING DEFAULT 'a'; SET s = (" + again("s || s AS s", 40, "s") + ")",
            "SELECT SUM(LENGTH(s || CAST(i AS STRING))) FROM d.big, d.many",
            "SELECT COUNT(*) FROM d.big, d.many WHERE s || CAST(i AS STRING) LIKE '%7'",
            "SELECT COUNT(*) FROM d.big, d.many GROUP BY LENGTH(SUBSTR(s, i))",
            "SELECT SUM(LENGTH((SELECT STRING_AGG(s) FROM d.big) || CAST(i AS STRING))) FROM d.many",
            "SELECT SUM(ARRAY_LENGTH(big.a || [i])) FROM d.big, d.many",
            "SELECT SUM(ARRAY_LENGTH(texts || [CAST(i AS STRING)])) FROM d.big, d.many",
            "SELECT SUM(LENGTH(REPEAT('x', 1000000 - i))) FROM d.many",
            "SELECT SUM(LENGTH(LPAD('x', 100000 - i))) FROM d.many",
            "SELECT SUM(ARRAY_LENGTH(GENERATE_ARRAY(i, 1000000))) FROM d.many",
            "SELECT LENGTH(ARRAY_TO_STRING(SPLIT(s, ''), s)) FROM d.big",
            "SELECT ARRAY_LENGTH(ARRAY(SELECT s FROM UNNEST(a))) FROM d.big",
            "SELECT (SELECT COUNT(*) FROM UNNEST(a), UNNEST(a)) FROM d.big",
            "SELECT SUM((SELECT COUNT(*) FROM UNNEST(a), UNNEST(a), UNNEST(a))) FROM d.many",
            "SELECT (SELECT SUM(y) FROM UNNEST(a) x, UNNEST(GENERATE_ARRAY(x, x + 2000)) y) FROM d.big",
            "SELECT ARRAY_LENGTH(ARRAY(SELECT LPAD(CAST(x AS STRING), 10000) FROM UNNEST(a) x)) FROM d.big",
            "SELECT SUM((SELECT SUM(x + i) FROM UNNEST(big.a) x)) FROM d.big, d.many",
            "SELECT REPEAT('a', 1000000) FROM d.many",
            "SELECT SUM(LENGTH(f)) FROM (SELECT FIRST_VALUE(s) OVER (ORDER BY k) AS f FROM d.skewed)",
            "SELECT COUNT(*) FROM d.many WHERE REPEAT('a', 1000000) || CAST(i AS STRING) LIKE '%7'",
            "SELECT LENGTH(REPLACE('" + "a".repeat(60_000) + "', 'a', '" + "b".repeat(60_000) + "'))",
            "SELECT ARRAY_LENGTH(ARRAY_CONCAT(GENERATE_ARRAY(1, 7000000), GENERATE_ARRAY(2, 7000000)))");

    /** Large, or much in all, but never much at once. */
    private static final Map<String, Long> FITTING = Map.of(
            again("s || s AS s", 22, "LENGTH(s)"),
            2L << 22,
            "SELECT SUM(LENGTH(SUBSTR(s, i, MOD(i, 2)))) FROM d.big, d.many WHERE i <= 100",
            50L,
            "SELECT LENGTH(REPLACE(s || 'b', 'b', s)) FROM d.big",
            2_000_000L,
            "SELECT LENGTH(REGEXP_REPLACE(s || 'b', 'b', '" + "c".repeat(1000) + "')) FROM d.big",
            1_001_000L,
            "SELECT SUM(LENGTH(LPAD(CAST(i AS STRING), 10000) || 'x')) FROM d.many",
            200_020_000L,
            "SELECT SUM((SELECT COUNT(*) FROM UNNEST(a), UNNEST([1, 2]))) FROM d.many",
            4_000_000L,
            "SELECT SUM(ARRAY_LENGTH(ARRAY(SELECT LPAD('x', 300 + x) FROM UNNEST(a) x WHERE x < 40))) FROM d.many",
            780_000L,
            "SELECT SUM(BYTE_LENGTH(s)) FROM d.skewed, UNNEST(GENERATE_ARRAY(1, 200000)) i"
                    + " WHERE k = 1 AND MOD(i + k, 100) = 0",
            2000 * 4_000_008L,
            "SELECT COUNT(*) FROM d.skewed JOIN d.ones USING (k) WHERE s > CAST(i AS STRING)",
            2000L,
            "SELECT IFERROR(ARRAY_LENGTH(GENERATE_ARRAY(1, 100000000)), -1)",
            -1L);

    private static String again(String step, int times, String result) {
        return "SELECT " + result + " FROM " + ("(SELECT " + step + " FROM ").repeat(times) + "d.one"
                + ")".repeat(times);
    }

    @Test
    void whatWouldNotFitIsRefusedAndWhatFitsRuns(@TempDir Path folder) throws IOException, InterruptedException {
        Process process = ChildJvm.start(
                List.of("-Xmx256m", "-Djava.io.tmpdir=" + folder, "-XX:TieredStopAtLevel=1"), LargeValuesTest.class);
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void main(String[] arguments) {
        Executors.newSingleThreadScheduledExecutor(Threads.named("watchdog", 0))
                .scheduleWithFixedDelay(LargeValuesTest::haltIfTooLarge, 0, 10, TimeUnit.MILLISECONDS);
        try (TestServer server = new TestServer("--coppice.memory-limit=128MB")) {
            server.query(TABLES).ok();
            for (String sql : TOO_LARGE) {
                Stopwatch watch = Stopwatch.createStarted();
                TestServer.Reply reply = server.query(sql);
                assertThat(reply.reason()).as(sql).isEqualTo("resourcesExceeded");
                assertThat(reply.body()).as(sql).contains("could not be executed in the allotted memory");
                assertThat(watch.elapsed()).as(sql).isLessThan(MOST_TIME);
            }
            assertThat(server.query("SELECT LENGTH(REPLACE(s, 'a', s)) FROM d.big")
                            .body())
                    .contains("would take more than the limit of 128 MB");
            repeatedValuesAreRefused(server);
            longSeriesAreNotBuilt(server);
            longListsAreNotParsedByTheEngine(server);
            assertThat(server.query(
                                    "SELECT SUM(ARRAY_LENGTH(ARRAY_SLICE(big.a, i, i))) FROM d.big, d.many WHERE i <= 100")
                            .ok()
                            .at("/rows/0/f/0/v")
                            .asLong())
                    .isEqualTo(100);
            FITTING.forEach((sql, value) -> assertThat(
                            server.query(sql).ok().at("/rows/0/f/0/v").asLong())
                    .as(sql)
                    .isEqualTo(value));
        }
    }

    private static void repeatedValuesAreRefused(TestServer server) {
        for (String table : List.of("d.skewed", "d.outside")) {
            String rows = "(SELECT s, i, IF(MOD(i, 10) = 0, '{}', s) AS t FROM " + table + " JOIN d.ones USING (k))";
            for (String query : REPEATING) {
                String sql = query.replace("%s", rows);
                assertThat(server.query(sql).body()).as(sql).contains("could not be executed in the allotted memory");
            }
        }
    }

    private static void longSeriesAreNotBuilt(TestServer server) {
        for (String sql : List.of(
                "SELECT GENERATE_ARRAY(1, 100000000)",
                "SELECT COUNT(*) FROM UNNEST(GENERATE_ARRAY(1, 10000 * 10000))",
                "SELECT * FROM d.one WHERE n IN UNNEST(GENERATE_ARRAY(1, 100000000))",
                "SELECT GENERATE_ARRAY(1, n * 100) FROM d.one")) {
            assertThat(server.query(sql).body()).as(sql).contains("Cannot generate arrays with more than");
        }
        assertThat(server.query("DECLARE a DEFAULT GENERATE_ARRAY(1, 5000000)").body())
                .contains("exceeded the size limit");
        ExecutorService clients = Executors.newFixedThreadPool(4, Threads.named("client", 0));
        List<CompletableFuture<TestServer.Reply>> replies = IntStream.range(0, 4)
                .mapToObj(i -> "SELECT COUNT(*) FROM UNNEST(GENERATE_ARRAY(" + i + ", " + (i + 9_999_999) + "))")
                .map(sql -> CompletableFuture.supplyAsync(() -> server.query(sql), clients))
                .toList();
        replies.forEach(reply ->
                assertThat(reply.join().ok().at("/rows/0/f/0/v").asLong()).isEqualTo(10_000_000));
    }

    private static void longListsAreNotParsedByTheEngine(TestServer server) {
        String evens = IntStream.range(0, 200_000)
                .mapToObj(i -> "{\"value\": \"" + 2 * i + "\"}")
                .collect(Collectors.joining(","));
        String request = """
                {"query": "SELECT COUNTIF(i IN UNNEST(@a)), (SELECT COUNT(*) FROM UNNEST(@a)) FROM d.many",
                 "useLegacySql": false, "timeoutMs": 200000, "queryParameters": [{"name": "a",
                   "parameterType": {"type": "ARRAY", "arrayType": {"type": "INT64"}},
                   "parameterValue": {"arrayValues": [EVENS]}}]}""".replace("EVENS", evens);
        assertThat(server.call("POST", TestServer.PROJECT + "/queries", request)
                        .ok()
                        .findValuesAsString("v"))
                .containsExactly("10000", "200000");
        String floats = "-0.0, " + "7.0, ".repeat(20_000);
        assertThat(server.query("SELECT STRING_AGG(FORMAT('%t', x IN (" + floats + "NULL)) ORDER BY place)"
                                + " FROM UNNEST([0.0, 7.0, 8.0, NULL]) x WITH OFFSET place")
                        .ok()
                        .at("/rows/0/f/0/v")
                        .asString())
                .isEqualTo("true,true,NULL,NULL");
    }

    private static void haltIfTooLarge() {
        if (Resident.kilobytes() > MOST_RESIDENT_KILOBYTES) {
            System.out.println("The process holds " + Resident.kilobytes() + " KB");
            Runtime.getRuntime().halt(1);
        }
    }
}
