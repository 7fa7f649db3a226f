package dev.coppice.bench;

import dev.coppice.Coppice;
import dev.coppice.testing.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.util.FileSystemUtils;

/** A new process, whose JVM has compiled nothing yet: the sample's build, and then a start with the sample in place. */
final class StartUp {
    private static final Pattern SAMPLE_BUILT = Pattern.compile("Generated the sample");
    private static final String QUERY = "SELECT id, title FROM `bigquery-public-data.stackoverflow.posts_questions`"
            + " WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01' AND tags = '%s'";

    private StartUp() {}

    static void run(Bench bench) {
        Map<String, Double> small = measure(bench, 0.02);
        Map<String, Double> large = measure(bench, 0.2);
        Report.heading("A new process, in ms", "Work", "A tenth of the default sample", "The default sample", "Ratio");
        small.forEach((name, time) -> Report.row(name, time, large.get(name), large.get(name) / time));
    }

    private static Map<String, Double> measure(Bench bench, double scale) {
        Path folder = bench.folder.resolve("start-up");
        Map<String, Double> times = new LinkedHashMap<>();
        try {
            FileSystemUtils.deleteRecursively(folder);
            try (ServerProcess first = start(folder, scale)) {
                long start = System.nanoTime();
                first.awaitAddress();
                times.put("The first start", (System.nanoTime() - start) / 1e6);
                first.await(SAMPLE_BUILT);
                times.put("The same, until the sample is built", (System.nanoTime() - start) / 1e6);
            }
            try (ServerProcess second = start(folder, scale)) {
                long start = System.nanoTime();
                Api api = new Api(second.awaitAddress());
                times.put("A later start", (System.nanoTime() - start) / 1e6);
                times.put("The first query after it", Race.time(() -> api.run(QUERY.formatted("android"))));
                times.put("The second", Race.time(() -> api.run(QUERY.formatted("java"))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return times;
    }

    private static ServerProcess start(Path folder, double scale) throws IOException {
        return new ServerProcess(ChildJvm.start(
                List.of("-Xmx1g"),
                Coppice.class,
                "--server.port=0",
                "--coppice.sample.scale=" + scale,
                "--coppice.data-dir=" + folder));
    }
}
