package dev.coppice.bench;

import dev.coppice.Coppice;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.metadata.Table;
import dev.coppice.resource.ProjectService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.springframework.context.ConfigurableApplicationContext;

/** The two contestants over one folder of data, which is kept between runs. */
final class Bench implements AutoCloseable {
    static final DatasetId DATASET = ProjectService.FIRST.dataset("bench");

    final double scale;
    final Path folder;
    final Api api;
    final Duck duck;

    private final ConfigurableApplicationContext server;

    Bench(Path folder, double scale) throws Exception {
        this.scale = scale;
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        server = Coppice.start(
                Clock.systemUTC(),
                "--server.port=0",
                "--coppice.sample.scale=" + scale,
                "--coppice.data-dir=" + this.folder.resolve("coppice"));
        api = new Api(Coppice.addressOf(server));
        duck = new Duck(this.folder.resolve("duck.duckdb"));
        api.run("CREATE SCHEMA IF NOT EXISTS bench");
        // Nothing is timed while the sample is being built.
        get(Catalog.class)
                .snapshot()
                .allTables()
                .forEach(table -> get(PendingTables.class).await(table.id(), new Progress()));
    }

    <T> T get(Class<T> part) {
        return server.getBean(part);
    }

    /** Prepares data, unless an earlier run did. */
    void once(String name, Runnable preparation) {
        Path done = folder.resolve(name + ".done");
        if (!Files.exists(done)) {
            preparation.run();
            try {
                Files.createFile(done);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    Table table(String name) {
        return get(Catalog.class).snapshot().table(DATASET.table(name));
    }

    /** A table's own files, as DuckDB's SQL reads them. */
    String filesOf(String name) {
        Path tables = get(DataDirectory.class).tables();
        return table(name).files().stream()
                .map(file -> DuckDbText.path(tables.resolve(file.path())))
                .collect(Collectors.joining(", ", "read_parquet([", "])"));
    }

    /** A path in the folder, as a literal of DuckDB's. */
    String path(String name) {
        return DuckDbText.string(folder.resolve(name).toString());
    }

    /** The file behind {@code gs://bench/name}, as a literal of DuckDB's. */
    String inBucket(String name) {
        Path bucket = get(DataDirectory.class).buckets().resolve("bench");
        bucket.toFile().mkdirs();
        return DuckDbText.string(bucket.resolve(name).toString());
    }

    static void heading(String title, String... columns) {
        System.out.println("\n## " + title + "\n");
        row((Object[]) columns);
        System.out.println("|" + "---|".repeat(columns.length));
    }

    static void row(Object... cells) {
        System.out.println(Arrays.stream(cells)
                .map(cell -> cell instanceof Double number
                        ? String.format(Locale.ROOT, number < 100 ? "%.2f" : "%.0f", number)
                        : cell.toString())
                .collect(Collectors.joining(" | ", "| ", " |")));
    }

    @Override
    public void close() throws Exception {
        duck.close();
        server.close();
    }
}
