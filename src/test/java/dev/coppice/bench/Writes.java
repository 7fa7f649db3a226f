package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.model.ByteSizes;
import dev.coppice.model.DataDirectory;
import dev.coppice.testing.Folders;
import java.util.List;

/** Building tables, and their size. */
final class Writes {

    private Writes() {}

    static void run(Bench bench) {
        List<Layouts> tables = List.of(Layouts.questions(bench), Layouts.events(bench));
        Bench.heading("Writes", "Work", "Coppice", "DuckDB", "Ratio");
        for (Layouts table : tables) {
            double[] times = Race.tasks(new Race.Rounds(1, 3), table::createTable, table::copyToHiveFolders);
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
                new Race.Rounds(0, 3),
                () -> bench.api.run(
                        "LOAD DATA OVERWRITE bench.loaded FROM FILES (format = 'CSV', uris = ['gs://bench/events.csv'])"),
                () -> bench.duck.execute(
                        "COPY (FROM " + bench.inBucket("events.csv") + ") TO " + bench.path("loaded.parquet")));
        assertThat(bench.table("loaded").files().rows()).isEqualTo(rows);
        long size = Folders.size(bench.get(DataDirectory.class).buckets().resolve("bench/events.csv"));
        Bench.row("Load " + ByteSizes.format(size) + " of CSV, ms", times[0], times[1], times[0] / times[1]);
    }
}
