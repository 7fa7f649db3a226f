package dev.coppice.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.Coppice;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.id.DatasetId;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** One folder with both contestants' data, which is kept between runs. */
final class Bench {
    static final DatasetId DATASET = ProjectService.FIRST.dataset("bench");
    static final String CREATE_DATASET = "CREATE SCHEMA IF NOT EXISTS bench";

    final Options options;
    final Path folder;

    Bench(Options options, String name) {
        this.options = options;
        folder = options.folder().resolve(name);
        folder.toFile().mkdirs();
    }

    /** A server in a new JVM, with no sample. */
    ServerProcess newProcess() {
        List<String> jvm = new ArrayList<>(List.of("-Xmx1g", "--add-opens=java.base/java.nio=ALL-UNNAMED"));
        jvm.addAll(options.jvm());
        try {
            return new ServerProcess(ChildJvm.start(jvm, Coppice.class, arguments(0)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ConfigurableApplicationContext inThisProcess(double sampleScale) {
        return Coppice.start(Clock.systemUTC(), arguments(sampleScale));
    }

    private String[] arguments(double sampleScale) {
        return new String[] {
            "--server.port=0",
            "--coppice.sample.scale=" + sampleScale,
            "--coppice.data-dir=" + folder.resolve("coppice")
        };
    }

    void emptyScanCache() {
        FileSystemUtils.deleteRecursively(folder.resolve("coppice/cache").toFile());
    }

    /** Waits until the server has begun no file of its scan cache for a second. */
    void awaitScanCache() {
        File scratch = folder.resolve("coppice/scratch").toFile();
        for (int quiet = 0; quiet < 10; ) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
            quiet = scratch.list((parent, name) -> name.endsWith(".duckdb")).length == 0 ? quiet + 1 : 0;
        }
    }

    Duck openDuck() {
        return new Duck(folder.resolve("duck.duckdb").toString());
    }

    /** Runs DuckDB's statements and then Coppice's, unless an earlier run did. */
    void prepare(List<String> duck, List<String> coppice) {
        // Without the paths, so that a folder can be copied.
        String recipe = (duck + "\n" + coppice).replace(folder.toString(), "");
        once("duck", recipe, () -> {
            try (Duck database = openDuck()) {
                duck.forEach(database::execute);
            }
        });
        once("coppice", recipe, () -> {
            try (ServerProcess server = newProcess()) {
                coppice.forEach(server.connect()::run);
            }
        });
    }

    /** Prepares data, unless an earlier run did so by the same recipe. */
    void once(String name, String recipe, Runnable preparation) {
        Path done = folder.resolve(name + ".done");
        try {
            if (!Files.exists(done) || !Files.readString(done).equals(recipe)) {
                Files.deleteIfExists(done);
                System.err.printf("Prepared %s in %.1f s%n", name, Race.time(preparation) / 1000);
                Files.writeString(done, recipe);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A table's own files, as DuckDB's SQL reads them. */
    static String filesOf(ConfigurableApplicationContext server, String table) {
        return pathsOf(server, table).map(DuckDbText::path).collect(Collectors.joining(", ", "read_parquet([", "])"));
    }

    static Stream<Path> pathsOf(ConfigurableApplicationContext server, String table) {
        Path tables = server.getBean(DataDirectory.class).tables();
        return server.getBean(Catalog.class).snapshot().table(DATASET.table(table)).files().stream()
                .map(file -> tables.resolve(file.path()));
    }

    /** A path in the folder, as a literal of DuckDB's. */
    String path(String name) {
        return DuckDbText.string(folder.resolve(name).toString());
    }

    /** The file behind {@code gs://bench/name}, as a literal of DuckDB's. */
    String inBucket(String name) {
        return DuckDbText.string(bucket().resolve(name).toString());
    }

    Path bucket() {
        Path bucket = folder.resolve("coppice/buckets/bench");
        bucket.toFile().mkdirs();
        return bucket;
    }
}
