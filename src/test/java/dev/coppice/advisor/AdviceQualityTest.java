package dev.coppice.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.history.JobRecord;
import dev.coppice.job.JobOptions;
import dev.coppice.metadata.User;
import dev.coppice.storage.Storage;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.testing.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Holds the advisor's first choice against a dozen layouts that are really built, and prints the figures. {@code
 * -Dadvisor.rows=N} runs every workload, with N generated rows.
 */
class AdviceQualityTest {
    private static final String ROWS_PROPERTY = "advisor.rows";
    private static final int ROWS = Integer.getInteger(ROWS_PROPERTY, 200_000);
    /** Each row's number {@code n}, and three uniform numbers from 0 to 1 that are fixed by it. */
    private static final String NUMBERS = """
            (SELECT n, MOD(n * 7919 + MOD(n * n, 9973), 100003) / 100003 AS u, MOD(n * 104729 + MOD(n * n, 7717), 99991) / 99991 AS v,
               MOD(n * 611953 + MOD(n * n, 5003), 99989) / 99989 AS w
             FROM (SELECT high * 1000 + low AS n FROM UNNEST(GENERATE_ARRAY(0, %d)) AS high, UNNEST(GENERATE_ARRAY(0, 999)) AS low))
            """.formatted(ROWS / 1000 - 1);

    private TestWarehouse warehouse = TestWarehouse.fresh();

    @Test
    void events() {
        warehouse.run(eventsTable());
        check(
                "events",
                eventQueries(),
                layouts(List.of("DATE(ts)", "TIMESTAMP_TRUNC(ts, MONTH)"), "user_id", "kind", "kind, user_id", "ts"));
    }

    private static String eventsTable() {
        return "CREATE TABLE t AS SELECT TIMESTAMP_ADD(TIMESTAMP '2024-01-01', INTERVAL DIV(n * 90 * 86400, " + ROWS
                + ") SECOND) AS ts,"
                + " CAST(POW(u, 3) * 20000 AS INT64) AS user_id, CONCAT('kind', CAST(FLOOR(v * v * 12) AS STRING)) AS kind,"
                + " REPEAT('x', CAST(v * 60 AS INT64)) AS payload, w AS amount FROM " + NUMBERS;
    }

    private static List<String> eventQueries() {
        return List.of(
                "SELECT * FROM t WHERE user_id = 4242 AND ts >= '2024-03-01'",
                "SELECT payload FROM t WHERE user_id IN (17, 900, 15000)",
                "SELECT kind, SUM(amount) FROM t WHERE DATE(ts) = '2024-02-10' GROUP BY kind",
                "SELECT MAX(payload) FROM t WHERE kind = 'kind7' AND ts BETWEEN '2024-02-01' AND '2024-02-08'");
    }

    @Test
    @EnabledIfSystemProperty(named = ROWS_PROPERTY, matches = ".+")
    void sensors() {
        warehouse.run(
                "CREATE TABLE t AS SELECT MOD(n, 500) AS sensor, DATETIME_ADD(DATETIME '2024-01-01', INTERVAL DIV(n * 30 * 86400, "
                        + ROWS + ") SECOND) AS taken, u AS reading, v < 0.01 AS fault FROM " + NUMBERS);
        check(
                "sensors",
                List.of(
                        "SELECT AVG(reading) FROM t WHERE sensor = 77",
                        "SELECT reading FROM t WHERE sensor BETWEEN 100 AND 104 AND taken >= '2024-01-25'",
                        "SELECT sensor FROM t WHERE fault AND DATE(taken) = '2024-01-12'"),
                layouts(
                        List.of("DATE(taken)", "RANGE_BUCKET(sensor, GENERATE_ARRAY(0, 500, 10))"),
                        "sensor",
                        "taken",
                        "fault, sensor",
                        "fault, taken"));
    }

    @Test
    @EnabledIfSystemProperty(named = ROWS_PROPERTY, matches = ".+")
    void orders() {
        warehouse.run("CREATE TABLE t AS SELECT n AS id, DATE '2021-01-01' + DIV(n * 1095, " + ROWS + ") AS day,"
                + " ['US', 'DE', 'IN', 'BR', 'JP', 'NZ'][CAST(FLOOR(u * u * 6) AS INT64)] AS country, IF(v < 0.97, 'done', 'open') AS status,"
                + " STRUCT(CAST(w * 500 AS NUMERIC) AS total, IF(v < 0.97, NULL, REPEAT('n', 80)) AS note) AS bill FROM "
                + NUMBERS);
        check(
                "orders",
                List.of(
                        "SELECT bill FROM t WHERE id = 123456",
                        "SELECT id, bill.note FROM t WHERE status = 'open'",
                        "SELECT SUM(bill.total) FROM t WHERE country = 'JP' AND EXTRACT(YEAR FROM day) = 2023"),
                layouts(
                        List.of("DATE_TRUNC(day, MONTH)", "DATE_TRUNC(day, YEAR)"),
                        "status, country, id",
                        "country",
                        "id",
                        "status, id"));
    }

    @Test
    @EnabledIfSystemProperty(named = ROWS_PROPERTY, matches = ".+")
    void lineitem() {
        Tpch.load(warehouse.get(Catalog.class), warehouse.get(Storage.class), TestWarehouse.DATASET, ROWS / 6e6);
        warehouse.run("ALTER TABLE lineitem RENAME TO t");
        check(
                "lineitem",
                IntStream.of(3, 6, 10, 12, 14, 15)
                        .mapToObj(number -> Tpch.query(number).replace("lineitem", "t"))
                        .toList(),
                layouts(
                        List.of("DATE_TRUNC(l_shipdate, MONTH)", "DATE_TRUNC(l_receiptdate, YEAR)"),
                        "l_shipdate",
                        "l_shipmode",
                        "l_returnflag, l_shipmode",
                        "l_returnflag, l_shipmode, l_shipdate"));
    }

    /** The posts of travel.stackexchange.com, as a CSV file that {@code -Dadvisor.posts} names. */
    @Test
    @EnabledIfSystemProperty(named = "advisor.posts", matches = ".+")
    void travelPosts() throws IOException {
        Path bucket = Files.createDirectories(
                warehouse.get(DataDirectory.class).buckets().resolve("travel"));
        Files.copy(Path.of(System.getProperty("advisor.posts")), bucket.resolve("posts.csv.gz"));
        warehouse.run("LOAD DATA INTO t FROM FILES (format = 'CSV', uris = ['gs://travel/posts.csv.gz'])");
        check(
                "travel posts",
                List.of(
                        "SELECT SUM(ViewCount) FROM t WHERE PostTypeId = 1 AND CreationDate >= '2016-01-01' AND CreationDate < '2016-02-01'",
                        "SELECT Title, Score FROM t WHERE OwnerUserId = 101",
                        "SELECT Title FROM t WHERE PostTypeId = 1 AND Score > 50"),
                layouts(
                        List.of("DATE(CreationDate)", "TIMESTAMP_TRUNC(CreationDate, YEAR)"),
                        "PostTypeId",
                        "OwnerUserId",
                        "PostTypeId, Score",
                        "PostTypeId, OwnerUserId"));
    }

    @Test
    void codelab() {
        try (TestWarehouse withSample =
                new TestWarehouse(Double.parseDouble(System.getProperty("advisor.scale", "0.01")))) {
            warehouse = withSample;
            warehouse.run("""
                    CREATE TABLE t AS
                    SELECT id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count, view_count, tags
                    FROM `bigquery-public-data.stackoverflow.posts_questions` WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01'""");
            List<String> query = List.of(
                    "SELECT * EXCEPT (tags) FROM t WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = 'android'");

            assertThat(check("codelab", query, List.of("PARTITION BY DATE(creation_date) CLUSTER BY tags")))
                    .isLessThanOrEqualTo(1);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "advisor.timed", matches = "true")
    void advisingIsQuickerThanARewrite() {
        warehouse.run(eventsTable());
        Stopwatch watch = Stopwatch.createStarted();
        Advice advice = advise(eventQueries());
        Duration advising = watch.elapsed();
        Duration rewriting = apply(advice).elapsed();

        System.out.printf(
                Locale.ROOT,
                "%,d rows: advising %d ms, rewriting %d ms; predicted %,d, measured %,d%n",
                ROWS,
                advising.toMillis(),
                rewriting.toMillis(),
                advice.proposal(1).totalBytes(),
                bytes(eventQueries(), "t"));
        assertThat(advising).isLessThan(rewriting);
    }

    /** No partitions and each of the two partitionings, under each of four clusterings. */
    private static List<String> layouts(List<String> partitionings, String... clusterings) {
        return Stream.concat(Stream.of(""), partitionings.stream().map(by -> "PARTITION BY " + by + " "))
                .flatMap(start -> Arrays.stream(clusterings).map(by -> start + "CLUSTER BY " + by))
                .toList();
    }

    /** Returns the first choice's bytes, as a multiple of the best rival's. */
    private double check(String name, List<String> queries, List<String> rivals) {
        long best = rivals.stream()
                .mapToLong(layout -> {
                    warehouse.run("DROP TABLE IF EXISTS rival; CREATE TABLE rival " + layout + " AS SELECT * FROM t");
                    return bytes(queries, "rival");
                })
                .min()
                .orElseThrow();
        Advice advice = advise(queries);
        apply(advice);
        double measured = bytes(queries, "t");
        double predicted = advice.proposal(1).totalBytes();

        System.out.printf(
                Locale.ROOT,
                "%s | %,d | %s | %.2f of the best | predicted %+.1f%%%n",
                name,
                advice.table().files().rows(),
                advice.clauses(advice.proposal(1)),
                measured / best,
                100 * (predicted / measured - 1));
        assertThat(measured / best).isLessThanOrEqualTo(1.2);
        assertThat(predicted / measured).isBetween(0.75, 1.25);
        return measured / best;
    }

    private Advice advise(List<String> queries) {
        return warehouse
                .get(Advisor.class)
                .advise(User.ADMIN, TestWarehouse.PROJECT, TestWarehouse.DATASET.table("t"), String.join(";", queries))
                .orElseThrow();
    }

    private JobRecord apply(Advice advice) {
        return warehouse
                .get(Advisor.class)
                .apply(JobOptions.of(User.ADMIN, TestWarehouse.PROJECT), advice, 1)
                .join();
    }

    private long bytes(List<String> queries, String table) {
        return queries.stream()
                .map(sql -> warehouse.dryRun(sql.replaceAll("\\bt\\b", table)).pruning())
                .mapToLong(pruning -> pruning.on(warehouse.table(table), warehouse.get(Storage.class)::statistics)
                        .bytesProcessed())
                .sum();
    }
}
