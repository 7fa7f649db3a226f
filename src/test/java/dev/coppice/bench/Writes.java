package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.ByteSizes;
import dev.coppice.common.DataDirectory;
import dev.coppice.testing.Folders;
import java.util.List;

/** Building tables, and their size. */
final class Writes {

    private Writes() {}

    static void run(Bench bench) {
        List<Layouts> tables = List.of(Layouts.questions(bench), Layouts.events(bench));
        Bench.heading("Writes", "Work", "Coppice", "DuckDB", "Ratio");
        for (Layouts table : tables) {
            double[] times = Race.tasks(new Race.Rounds(3, 5), table::createTable, table::copyToHiveFolders);
            Bench.row("Partition and cluster " + table.name() + ", ms", times[0], times[1], times[0] / times[1]);
            long ours = bench.table(table.name()).files().physicalBytes();
            long theirs = Folders.size(bench.folder.resolve(table.name() + "-hive"));
            Bench.row(
                    "Size of " + table.name(),
                    ByteSizes.format(ours),
                    ByteSizes.format(theirs),
                    (double) ours / theirs);
        }

        long rows = (long) (12_500_000 * bench.scale);
        bench.once(
                "csv",
                () -> bench.duck.execute("COPY (" + Layouts.eventRows(rows) + ") TO " + bench.inBucket("events.csv")));
        double[] times = Race.tasks(
                new Race.Rounds(1, 3),
                () -> bench.api.run(
                        "LOAD DATA OVERWRITE bench.loaded FROM FILES (format = 'CSV', uris = ['gs://bench/events.csv'])"),
                () -> bench.duck.execute(
                        "COPY (FROM " + bench.inBucket("events.csv") + ") TO " + bench.path("loaded.parquet")));
        assertThat(bench.table("loaded").files().rows()).isEqualTo(rows);
        long size = Folders.size(bench.get(DataDirectory.class).buckets().resolve("bench/events.csv"));
        Bench.row("Load " + ByteSizes.format(size) + " of CSV, ms", times[0], times[1], times[0] / times[1]);
    }

    /** Writes of other kinds, of a fifth of the events. */
    static void shapes(Bench bench) {
        Layouts.events(bench);
        String some = " WHERE id < " + (long) (2_000_000 * bench.scale);
        String ours = " FROM bench.events_plain" + some;
        String theirs = " FROM events_unsorted" + some;
        bench.once("shapes", () -> {
            bench.duck.execute("COPY (" + theirs + ") TO " + bench.inBucket("some.jsonl"));
            bench.duck.execute("COPY (" + theirs + ") TO " + bench.inBucket("some.parquet"));
        });
        String create = "CREATE OR REPLACE TABLE bench.shape ";
        String load = "LOAD DATA OVERWRITE bench.shape_loaded FROM FILES ";
        Bench.heading("Other writes, in ms", "Work", "Coppice", "DuckDB", "Ratio");
        race(bench, "A plain copy", create + "AS SELECT *" + ours, theirs, "");
        race(bench, "Clustered only", create + "CLUSTER BY page AS SELECT *" + ours, theirs + " ORDER BY page", "");
        race(
                bench,
                "2,000 partitions",
                create + "PARTITION BY RANGE_BUCKET(tenant, GENERATE_ARRAY(0, 2000, 1)) AS SELECT *" + ours,
                theirs + " ORDER BY tenant",
                ", PARTITION_BY (tenant)");
        race(
                bench,
                "Two NUMERICs",
                create + "AS SELECT id, CAST(user_id AS NUMERIC) AS a, CAST(latency AS NUMERIC) AS b" + ours,
                "SELECT id, user_id::DECIMAL(38, 9) AS a, latency::DECIMAL(38, 9) AS b" + theirs,
                "");
        race(
                bench,
                "An array and a struct",
                create + "AS SELECT id, [tenant, user_id] AS a, STRUCT(kind, page, amount) AS s" + ours,
                "SELECT id, [tenant, user_id] AS a, {kind: kind, page: page, amount: amount} AS s" + theirs,
                "");
        race(
                bench,
                "Load JSON lines",
                load + "(format = 'JSON', uris = ['gs://bench/some.jsonl'])",
                "FROM read_json(" + bench.inBucket("some.jsonl")
                        + ", columns = {id: BIGINT, happened: TIMESTAMP, tenant: BIGINT,"
                        + " user_id: BIGINT, kind: VARCHAR, page: VARCHAR, amount: DOUBLE, latency: BIGINT})",
                "");
        race(
                bench,
                "Load Parquet",
                load + "(format = 'PARQUET', uris = ['gs://bench/some.parquet'])",
                "FROM " + bench.inBucket("some.parquet"),
                "");
    }

    private static void race(Bench bench, String name, String ours, String theirs, String options) {
        String target = bench.path(options.isEmpty() ? "shape.parquet" : "shape");
        double[] times = Race.tasks(
                new Race.Rounds(2, 3),
                () -> bench.api.run(ours),
                () -> bench.duck.execute(
                        "COPY (" + theirs + ") TO " + target + " (FORMAT parquet, OVERWRITE" + options + ")"));
        bench.api.run("DROP TABLE IF EXISTS bench.shape");
        Bench.row(name, times[0], times[1], times[0] / times[1]);
    }
}
