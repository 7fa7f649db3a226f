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

    private final TestWarehouse warehouse;

    private SparkCosts(TestWarehouse warehouse) {
        this.warehouse = warehouse;
    }

    static void run(Bench bench) {
        try (LoopbackCluster cluster = LoopbackCluster.withUsualJvms();
                TestWarehouse warehouse = new TestWarehouse(0, TestWarehouse.preferring(cluster.remote()))) {
            SparkCosts costs = new SparkCosts(warehouse);
            costs.fill(bench);
            costs.measure();
        }
    }

    private void fill(Bench bench) {
        Path bucket = warehouse.get(DataDirectory.class).buckets().resolve("b");
        bench.duck.execute("COPY (SELECT *, id % 8 AS part FROM (" + Layouts.eventRows(ROWS) + ")) TO "
                + DuckDbText.string(bucket.toString()) + " (FORMAT csv, PARTITION_BY (part))");
        warehouse.run(
                EngineKind.EMBEDDED, load("plain") + "; CREATE TABLE clustered" + LAYOUT + " AS SELECT * FROM plain");
    }

    private static String load(String table) {
        return "LOAD DATA OVERWRITE " + table + " FROM FILES (format = 'CSV', uris = ['gs://b/*'])";
    }

    private void measure() {
        String size = ByteSizes.format(warehouse.table("plain").files().logicalBytes());
        Bench.heading("Jobs on " + ROWS + " events of " + size + ", in ms", "Job", "Embedded", "Spark", "Ratio");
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
        Bench.row(name, times[0], times[1], times[1] / times[0]);
    }
}
