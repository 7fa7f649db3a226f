package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.DataDirectory;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.metadata.EngineKind;
import dev.coppice.testing.Answer;
import dev.coppice.testing.LoopbackCluster;
import dev.coppice.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The same jobs on either engine, with the cluster on this machine's own cores. It needs {@code -Pspark}. */
final class SparkCosts {
    private static final Race.Rounds QUERIES = new Race.Rounds(10, 7);
    private static final Race.Rounds WRITES = new Race.Rounds(1, 3);
    private static final long ROWS = 2_000_000;
    private static final String LAYOUT = " PARTITION BY DATE(happened) CLUSTER BY tenant";
    private static final String EVENTS = """
            SELECT i AS id,
              TIMESTAMPTZ '2024-01-01 00:00:00+00' + to_microseconds((hash(i, 1) %% (180 * 86400000000))::BIGINT) AS happened,
              floor(2000 * pow(hash(i, 2) / 1.8446744073709552e19, 4))::BIGINT AS tenant,
              floor(100000 * pow(hash(i, 3) / 1.8446744073709552e19, 2))::BIGINT AS user_id,
              ['view', 'view', 'view', 'click', 'click', 'search', 'cart', 'buy'][1 + (hash(i, 4) %% 8)::INT] AS kind,
              '/catalog/' || hash(i, 5) %% 500 || '/item/' || hash(i, 6) %% 100000 AS page,
              (hash(i, 7) %% 100000) / 100.0 AS amount,
              (hash(i, 8) %% 3000)::BIGINT AS latency,
              i %% 8 AS part
            FROM range(%d) AS numbers(i)""".formatted(ROWS);

    private final TestWarehouse warehouse;

    private SparkCosts(TestWarehouse warehouse) {
        this.warehouse = warehouse;
    }

    static void run() {
        try (LoopbackCluster cluster = LoopbackCluster.withUsualJvms();
                TestWarehouse warehouse = new TestWarehouse(0, TestWarehouse.preferring(cluster.remote()))) {
            SparkCosts costs = new SparkCosts(warehouse);
            costs.fill();
            costs.measure();
        }
    }

    private void fill() {
        Path bucket = warehouse.get(DataDirectory.class).buckets().resolve("b");
        try (Duck duck = new Duck("")) {
            duck.execute("COPY (%s) TO %s (FORMAT csv, PARTITION_BY (part))"
                    .formatted(EVENTS, DuckDbText.string(bucket.toString())));
        }
        warehouse.run(
                EngineKind.EMBEDDED, load("plain") + "; CREATE TABLE clustered" + LAYOUT + " AS SELECT * FROM plain");
    }

    private static String load(String table) {
        return "LOAD DATA OVERWRITE " + table + " FROM FILES (format = 'CSV', uris = ['gs://b/*'])";
    }

    private void measure() {
        String size = ByteSizes.format(warehouse.table("plain").files().logicalBytes());
        Report.heading("Jobs on " + ROWS + " events of " + size + ", in ms", "Job", "Embedded", "Spark", "Ratio");
        race(QUERIES, "SELECT 1", "SELECT 1");
        race(
                QUERIES,
                "One tenant, in the clustered table",
                "SELECT COUNT(*), MAX(page) FROM clustered WHERE tenant = 500");
        race(
                QUERIES,
                "GROUP BY, over every row",
                "SELECT tenant, SUM(latency) FROM plain GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10");
        race(QUERIES, "LIKE, over every row", "SELECT COUNT(*) FROM plain WHERE page LIKE '%/item/77%'");
        race(WRITES, "CREATE TABLE AS SELECT", "CREATE OR REPLACE TABLE copy AS SELECT * FROM plain");
        race(
                WRITES,
                "The same, by day and clustered",
                "CREATE OR REPLACE TABLE arranged" + LAYOUT + " AS SELECT * FROM plain");
        race(WRITES, "Load 8 CSV files", load("loaded"));
    }

    private void race(Race.Rounds rounds, String name, String sql) {
        List<Answer> answers = new ArrayList<>();
        double[] times = Race.tasks(
                rounds,
                () -> answers.add(warehouse.run(EngineKind.EMBEDDED, sql)),
                () -> answers.add(warehouse.run(EngineKind.SPARK, sql)));
        assertThat(answers.get(1).report().placement().isSpark()).isTrue();
        assertThat(answers.get(1).rows())
                .containsExactlyInAnyOrderElementsOf(answers.get(0).rows());
        Report.row(name, times[0], times[1], times[1] / times[0]);
    }
}
