package dev.coppice.crash;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Numbered steps, each one atomic, on tables of their own, and what a query sees after any number of them.
 *
 * @param observation a query whose one value shows a step that is missing, repeated or half done
 */
record Workload(String name, String setUp, Step step, String observation, IntFunction<String> expected) {
    private static final String LAYOUT = " PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 30, 10)) CLUSTER BY step";
    private static final String NUMBERS = " FROM UNNEST(GENERATE_ARRAY(0, 29)) n";

    interface Step {
        /** Returns once the server has acknowledged it. */
        void take(int number, Server server) throws IOException;
    }

    static List<Workload> all() {
        return List.of(
                appending("inserted", sql(step -> "INSERT d.inserted SELECT " + step + ", n" + NUMBERS)),
                appending("loaded", Workload::load),
                appending("streamed", Workload::stream),
                appending("committed", StreamSteps.of("committed", StreamSteps::committed)),
                appending("pending", StreamSteps.of("pending", StreamSteps::pending)),
                appending("buffered", StreamSteps.of("buffered", StreamSteps::buffered)),
                rewriting(
                        "replaced",
                        step -> "CREATE OR REPLACE TABLE d.replaced" + LAYOUT + " AS SELECT " + step + " AS step, n"
                                + NUMBERS),
                rewriting(
                        "merged",
                        step -> "MERGE d.merged m USING (SELECT n" + NUMBERS + ") s ON m.n = s.n"
                                + " WHEN MATCHED THEN UPDATE SET step = step + 1"),
                rewriting(
                        "transacted",
                        step -> "BEGIN TRANSACTION; DELETE d.transacted WHERE TRUE;" + "INSERT d.transacted SELECT "
                                + step + ", n" + NUMBERS + "; COMMIT"),
                droppingDatasets(),
                changingClustering());
    }

    /** The kind of work that a step is. */
    String kindOf(int number) {
        return name.equals("dropped") && number % 3 != 0 ? "created" : name;
    }

    private static Step sql(IntFunction<String> statement) {
        return (number, server) -> server.query(statement.apply(number));
    }

    /** Its many small files also keep re-clustering busy. */
    private static Workload appending(String table, Step step) {
        return new Workload(
                table,
                "CREATE TABLE d." + table + " (step INT64, n INT64)" + LAYOUT,
                step,
                summary(table),
                steps -> 30 * steps + " " + 15L * steps * (steps + 1) + " " + 435 * steps);
    }

    private static Workload rewriting(String table, IntFunction<String> statement) {
        return new Workload(
                table,
                "CREATE TABLE d." + table + LAYOUT + " AS SELECT 0 AS step, n" + NUMBERS,
                sql(statement),
                summary(table),
                steps -> "30 " + 30 * steps + " 435");
    }

    private static String summary(String table) {
        return "SELECT CONCAT(COUNT(*), ' ', IFNULL(SUM(step), 0), ' ', IFNULL(SUM(n), 0)) FROM d." + table;
    }

    private static void load(int number, Server server) throws IOException {
        Path bucket = Files.createDirectories(server.directory().buckets().resolve("bucket"));
        Files.write(
                bucket.resolve("rows.csv"),
                IntStream.range(0, 30).mapToObj(n -> number + "," + n).toList());
        server.query("LOAD DATA INTO d.loaded FROM FILES (format = 'CSV', uris = ['gs://bucket/rows.csv'])");
    }

    private static void stream(int number, Server server) throws IOException {
        server.post(
                "/datasets/d/tables/streamed/insertAll",
                Map.of(
                        "rows",
                        IntStream.range(0, 30)
                                .mapToObj(n -> Map.of("json", Map.of("step", number, "n", n)))
                                .toList()));
    }

    private static Workload droppingDatasets() {
        List<String> cycle = List.of(
                "DROP SCHEMA doomed CASCADE",
                "CREATE SCHEMA doomed",
                "CREATE TABLE doomed.t" + LAYOUT + " AS SELECT 0 AS step, n" + NUMBERS);
        return new Workload(
                "dropped", "SELECT 1", sql(step -> cycle.get(step % 3)), """
                SELECT CAST(
                  (SELECT COUNT(*) FROM INFORMATION_SCHEMA.SCHEMATA WHERE schema_name = 'doomed')
                  + (SELECT COUNT(*) FROM `region-us`.INFORMATION_SCHEMA.TABLES WHERE table_schema = 'doomed') AS STRING)""", steps -> Integer.toString(steps % 3));
    }

    /** Each change has the server rewrite the whole table. */
    private static Workload changingClustering() {
        List<String> columns = List.of("a", "b", "c");
        return new Workload(
                "patched",
                """
                CREATE TABLE d.patched PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 3000, 1000)) CLUSTER BY a AS
                SELECT n, MOD(n, 7) AS a, MOD(n, 11) AS b, -n AS c FROM UNNEST(GENERATE_ARRAY(0, 2999)) n""",
                (number, server) -> server.call(
                        "PATCH",
                        "/datasets/d/tables/patched",
                        Map.of("clustering", Map.of("fields", List.of(columns.get(number % 3))))),
                """
                SELECT CONCAT(column_name, ' ', (SELECT COUNT(DISTINCT n) + SUM(1 + n + c) FROM d.patched))
                FROM d.INFORMATION_SCHEMA.COLUMNS WHERE table_name = 'patched' AND clustering_ordinal_position = 1""",
                steps -> columns.get(steps % 3) + " 6000");
    }
}
