package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.SeedFiles;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The reset of an ephemeral server after what a test may do, with a small seed and a large one. */
final class Resets {
    private static final int ROUNDS = 15;

    private Resets() {}

    static void run(Bench bench) {
        Map<String, double[]> small = measure(bench, 2, 10, 1_000);
        Map<String, double[]> large = measure(bench, 1_000, 2_000, 5_000_000);
        Report.heading(
                "A reset, in ms",
                "After",
                "Small seed",
                "Slowest",
                "The next write",
                "Large seed",
                "Slowest",
                "The next write");
        small.forEach((name, few) -> {
            double[] many = large.get(name);
            Report.row(name, few[0], few[1], few[2], many[0], many[1], many[2]);
        });
    }

    private static Map<String, double[]> measure(Bench bench, int tables, int partitions, int rows) {
        try (TestServer server =
                new TestServer("--coppice.ephemeral", "--coppice.seed=" + seed(bench, tables, partitions, rows))) {
            Api api = new Api(server.url());
            Map<String, double[]> times = new LinkedHashMap<>();
            times.put("Nothing", rounds(api, rows, () -> {}));
            times.put(
                    "A new table, an insert and an update",
                    rounds(
                            api,
                            rows,
                            () -> api.run(
                                    "CREATE TABLE mine AS SELECT 1 AS n; INSERT t0 VALUES (2); UPDATE days SET n = 0 WHERE day = '2000-01-02'")));
            for (int jobs : List.of(100, 2_000)) {
                times.put(
                        jobs + " queries",
                        rounds(api, rows, () -> IntStream.range(0, jobs).forEach(n -> api.run("SELECT " + n))));
            }
            times.put(
                    "A query that still runs",
                    rounds(
                            api,
                            rows,
                            () -> api.send(TestServer.PROJECT + "/queries", """
                    {"timeoutMs": 100, "query": "LOOP SELECT SUM(a.n * b.n * RAND()) FROM bench.days a, bench.days b; END LOOP"}""".getBytes(StandardCharsets.UTF_8))));
            times.put("Dropping the whole seed", rounds(api, rows, () -> api.run("DROP SCHEMA bench CASCADE")));
            return times;
        }
    }

    /** The median and the slowest reset, and the median of the first write after it. */
    private static double[] rounds(Api api, int rows, Runnable test) {
        double[] resets = new double[ROUNDS];
        double[] writes = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            test.run();
            resets[round] = Race.time(() -> api.send("/coppice/reset", new byte[0]));
            writes[round] = Race.time(() -> api.run("INSERT t0 VALUES (1)"));
            assertThat(api.run("SELECT COUNTIF(n > 0) FROM days")
                            .at("/rows/0/f/0/v")
                            .asInt())
                    .isEqualTo(rows);
        }
        Arrays.sort(resets);
        Arrays.sort(writes);
        return new double[] {resets[ROUNDS / 2], resets[ROUNDS - 1], writes[ROUNDS / 2]};
    }

    private static Path seed(Bench bench, int tables, int partitions, int rows) {
        Path folder = bench.folder.resolve("seed-" + tables);
        try {
            for (int table = 0; table < tables; table++) {
                SeedFiles.write(folder, "my-project/bench/t" + table + ".csv", "n\n1\n");
            }
            return SeedFiles.write(folder, "my-project/bench/days.sql", """
                    CREATE TABLE days PARTITION BY day AS
                    SELECT DATE '2000-01-01' + MOD(a * 1000 + b, %d) AS day, a * 1000 + b AS n
                    FROM UNNEST(GENERATE_ARRAY(1, %d)) AS a, UNNEST(GENERATE_ARRAY(1, 1000)) AS b""".formatted(partitions, rows / 1000));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
