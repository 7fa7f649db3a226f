package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.common.ByteSizes;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the server spends on a table of 10,000 and of 100,000 full-sized files before any engine runs. Each day has one
 * file that Coppice wrote, under many names: hard links, which to the server are as many files.
 */
final class ManyFiles {
    private static final int DAYS = 100;
    private static final String HEAP = System.getProperty("benchmark.heap", "2g");
    private static final Race.Rounds ROUNDS = new Race.Rounds(2, 5);
    private static final String SUM = "SELECT SUM(amount) FROM t";

    private final Map<String, String> figures = new LinkedHashMap<>();

    private ManyFiles() {}

    /** In a JVM of its own, for the sake of its heap. */
    static void run() {
        try {
            Process child = ChildJvm.start(List.of("-Xmx" + HEAP), ManyFiles.class);
            child.getInputStream().transferTo(System.out);
            assertThat(child.onExit().join().exitValue()).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (TestWarehouse warehouse = new TestWarehouse(0)) {
            List<DataFile> originals = write(warehouse);
            Map<String, String> small = new ManyFiles().measure(warehouse, originals, 100);
            Map<String, String> large = new ManyFiles().measure(warehouse, originals, 1000);
            Report.heading("Planning, with a heap of " + HEAP, "", "10,000 files", "100,000 files");
            small.forEach((name, figure) -> Report.row(name, figure, large.get(name)));
        }
    }

    private static List<DataFile> write(TestWarehouse warehouse) {
        warehouse.run("""
                CREATE TABLE original PARTITION BY DATE(happened) CLUSTER BY tenant, user_id AS
                SELECT day * 1000000 + n AS id, TIMESTAMP_SECONDS(day * 86400 + MOD(n * 7919, 86400)) AS happened,
                  MOD(n * 31, 9973) AS tenant, MOD(n * 104729, 100003) AS user_id,
                  ['view', 'click', 'search', 'buy'][OFFSET(MOD(n, 4))] AS kind,
                  CONCAT('/catalog/', MOD(n, 500), '/item/', MOD(n * 13, 100000)) AS page,
                  MOD(n * 17, 100000) / 100 AS amount, MOD(n * 37, 3000) AS latency
                FROM UNNEST(GENERATE_ARRAY(0, %d)) AS day, UNNEST(GENERATE_ARRAY(1, %d)) AS n""".formatted(DAYS - 1, FileShape.MAX_ROWS));
        List<DataFile> files = warehouse.table("original").files().list();
        assertThat(files).hasSize(DAYS);
        return files;
    }

    private Map<String, String> measure(TestWarehouse warehouse, List<DataFile> originals, int copies)
            throws IOException {
        Table table = warehouse
                .table("original")
                .withId(TestWarehouse.DATASET.table("t"))
                .withFiles(TableFiles.of(link(warehouse, originals, copies)));
        figures.put("Logical size", ByteSizes.format(table.files().logicalBytes()));
        once("Commit all the files", () -> warehouse.get(Catalog.class).commit(draft -> draft.replaceTable(table)));
        once("Restart", warehouse::restart);
        figures.put("Heap after the start", ByteSizes.format(heapInUse()));
        plan(warehouse, "one day and one tenant", SUM + " WHERE DATE(happened) = '1970-01-05' AND tenant = 7");
        plan(warehouse, "the whole table", SUM);
        plan(warehouse, "a filter that each file's bounds settle", SUM + " WHERE tenant < 0");
        once("Plan a filter that needs the blocks of every file", () -> warehouse.dryRun(SUM + " WHERE tenant = 7"));
        figures.put("Heap after these, with the caches", ByteSizes.format(heapInUse()));
        time("INSERT one row", () -> warehouse.run("INSERT t (happened) VALUES ('1980-01-01')"));
        warehouse.run("DROP TABLE t");
        return figures;
    }

    private static List<DataFile> link(TestWarehouse warehouse, List<DataFile> originals, int copies)
            throws IOException {
        Path tables = warehouse.get(DataDirectory.class).tables();
        String folder = Files.createDirectory(tables.resolve("links" + copies)).getFileName() + "/";
        List<DataFile> links = new ArrayList<>();
        for (DataFile original : originals) {
            String digest = original.path().replaceFirst(".*/\\d+", "");
            for (int copy = 0; copy < copies; copy++) {
                DataFile link = original.movedTo(folder + links.size() + digest);
                Files.createLink(tables.resolve(link.path()), tables.resolve(original.path()));
                links.add(link);
            }
        }
        return links;
    }

    /** A dry run is a run's analysis and pruning. */
    private void plan(TestWarehouse warehouse, String name, String sql) {
        once("Plan " + name + ", the first time", () -> warehouse.dryRun(sql));
        time("Plan " + name + ", again", () -> warehouse.dryRun(sql));
    }

    private void once(String name, Runnable work) {
        figures.put(name, Math.round(Race.time(work)) + " ms");
    }

    private void time(String name, Runnable work) {
        figures.put(name, Math.round(Race.tasks(ROUNDS, work)[0]) + " ms");
    }

    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
