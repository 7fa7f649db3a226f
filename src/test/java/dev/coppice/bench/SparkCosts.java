package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.EngineKind;
import dev.coppice.testing.Answer;
import dev.coppice.testing.LoopbackCluster;
import dev.coppice.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The same jobs on either engine, with the cluster on this machine's own cores. It needs {@code -Pspark}. */
final class SparkCosts {
    private static final Race.Rounds QUERIES = new Race.Rounds(10, 9);
    private static final Race.Rounds WRITES = new Race.Rounds(2, 3);
    private static final String LAYOUT = " PARTITION BY DATE(creation_date) CLUSTER BY tags";

    private final TestWarehouse warehouse;

    private SparkCosts(TestWarehouse warehouse) {
        this.warehouse = warehouse;
    }

    static void run(Bench bench) {
        Layouts.questions(bench);
        try (LoopbackCluster cluster = LoopbackCluster.withUsualJvms();
                TestWarehouse warehouse = new TestWarehouse(0, TestWarehouse.preferring(cluster.remote()))) {
            SparkCosts costs = new SparkCosts(warehouse);
            costs.fill(bench);
            costs.measure();
        }
    }

    private void fill(Bench bench) {
        Path bucket = warehouse.get(DataDirectory.class).buckets().resolve("b");
        bucket.toFile().mkdirs();
        bench.duck.execute("COPY (SELECT *, id % 8 AS part FROM " + bench.filesOf("questions_plain") + ") TO "
                + DuckDbText.string(bucket.toString()) + " (FORMAT csv, PARTITION_BY (part))");
        warehouse.run(
                EngineKind.EMBEDDED, load("plain") + "; CREATE TABLE clustered" + LAYOUT + " AS SELECT * FROM plain");
    }

    private static String load(String table) {
        return "LOAD DATA OVERWRITE " + table + " FROM FILES (format = 'CSV', uris = ['gs://b/*'])";
    }

    private void measure() {
        Bench.heading(
                "Jobs on " + warehouse.table("plain").files().rows() + " questions, in ms",
                "Job",
                "Embedded",
                "Spark",
                "Ratio");
        race(QUERIES, "SELECT 1", "SELECT 1");
        race(
                QUERIES,
                "The codelab's query, on the clustered table",
                "SELECT id, title FROM clustered WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = 'android'");
        race(
                QUERIES,
                "GROUP BY, over every row",
                "SELECT tags, SUM(view_count) AS n FROM plain GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10");
        race(QUERIES, "LIKE, over every title", "SELECT COUNT(*) FROM plain WHERE title LIKE '%index%'");
        race(WRITES, "CREATE TABLE AS SELECT, plain", "CREATE OR REPLACE TABLE copy AS SELECT * FROM plain");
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
