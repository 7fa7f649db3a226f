package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Statements that programs write, at two sizes. Their time may grow as their text does, and no faster. */
final class LargeStatements {
    private static final int ROWS = 100_000;
    private static final String PAIRS = """
            CREATE SCHEMA IF NOT EXISTS bench;
            CREATE OR REPLACE TABLE pairs CLUSTER BY a AS SELECT a, MOD(a, 97) AS b FROM UNNEST(GENERATE_ARRAY(0, %d)) AS a""".formatted(ROWS - 1);

    /** Work that is slower than this is timed only once. */
    private static final double PATIENCE_MILLIS = 3000;

    /** @param setUp prepares for a size, and gives the work, which checks its own answer */
    private record Kind(String name, int small, int large, BiFunction<Api, Integer, Runnable> setUp) {}

    private final Bench bench;

    private LargeStatements(Bench bench) {
        this.bench = bench;
    }

    static void run(Bench bench, Report report) {
        Report.heading("Large statements, in ms", "Work", "Sizes", "Small", "Large", "Ratio");
        List<Report.Ratio> ratios = new ArrayList<>();
        for (Kind kind : new LargeStatements(bench).kinds()) {
            if (bench.options.wants(kind.name)) {
                double[] times = measure(bench, kind);
                Report.row(kind.name, kind.small + " and " + kind.large, times[0], times[1], times[1] / times[0]);
                ratios.add(new Report.Ratio(kind.name, times[1] / times[0] * kind.small / kind.large));
            }
        }
        report.summarize("Growth of large statements", "Linear growth", Report.Target.ofEach(1.5), ratios);
    }

    /** Each kind has a server of its own, so that none pays for the memory that another took. */
    private static double[] measure(Bench bench, Kind kind) {
        try (ServerProcess server = bench.newProcess()) {
            Api api = server.connect();
            api.run(PAIRS);
            Runnable small = kind.setUp.apply(api, kind.small);
            small.run();
            return new double[] {time(small), timeOrGiveUp(() -> kind.setUp.apply(api, kind.large))};
        }
    }

    /** Work that is refused or does not end has missed its target, which should not cost the run its other figures. */
    private static double timeOrGiveUp(Supplier<Runnable> setUp) {
        return CompletableFuture.supplyAsync(() -> time(setUp.get()))
                .orTimeout(2, TimeUnit.MINUTES)
                .exceptionally(failure -> {
                    System.err.println(failure);
                    return Double.POSITIVE_INFINITY;
                })
                .join();
    }

    private static double time(Runnable work) {
        double first = Race.time(work);
        return first > PATIENCE_MILLIS ? first : Race.tasks(new Race.Rounds(0, 3), work)[0];
    }

    private List<Kind> kinds() {
        double scale = Math.min(1, bench.options.scale());
        int small = Math.max(10, (int) (1000 * scale));
        int large = small * 10;
        int depth = Math.max(3, (int) (8 * scale));
        String count = "SELECT COUNT(*) FROM pairs WHERE ";
        return List.of(
                new Kind(
                        "OR-ed pairs of conditions",
                        small,
                        large,
                        (api, size) -> counting(api, size, count + pairs(size, "(a = %d AND b = %d)", " OR "))),
                new Kind(
                        "`(a, b) IN (…)`",
                        small,
                        large,
                        (api, size) ->
                                counting(api, size, count + "(a, b) IN (" + pairs(size, "(%d, %d)", ", ") + ")")),
                new Kind("`SELECT *` over so many columns", small, large, LargeStatements::selectingAll),
                new Kind(
                        "UNNEST of literal structs",
                        small,
                        large,
                        (api, size) -> counting(
                                api,
                                size,
                                "SELECT COUNT(DISTINCT name) FROM pairs JOIN UNNEST(["
                                        + pairs(size, "STRUCT(%d AS a, %d AS b, 'n%1$d' AS name)", ", ")
                                        + "]) USING (a, b)")),
                new Kind("Distinct keys in a JSON load", small, large, this::loadingKeys),
                new Kind(
                        "CTEs that each use the last twice",
                        depth,
                        depth * 2,
                        (api, size) -> counting(api, 97, doubling(size))));
    }

    /** So many of the table's rows, spread over all of it. */
    private static String pairs(int size, String format, String separator) {
        return joined(size, separator, i -> format.formatted(i * (ROWS / size), i * (ROWS / size) % 97));
    }

    private static String doubling(int depth) {
        return "WITH c0 AS (SELECT b, SUM(a) AS n FROM pairs GROUP BY b), "
                + joined(
                        depth,
                        ", ",
                        i -> "c%d AS (SELECT b, x.n + y.n AS n FROM c%d AS x JOIN c%2$d AS y USING (b))"
                                .formatted(i + 1, i))
                + " SELECT COUNTIF(n > 0) FROM c" + depth;
    }

    private static Runnable counting(Api api, int expected, String sql) {
        return () -> assertThat(api.run(sql).at("/rows/0/f/0/v").asInt()).isEqualTo(expected);
    }

    private static Runnable selectingAll(Api api, int size) {
        api.run("CREATE OR REPLACE TABLE wide AS SELECT " + joined(size, ", ", i -> "a + " + i + " AS c" + i)
                + " FROM pairs WHERE a < 3");
        return () -> checkWidth(api.run("SELECT * FROM wide"), size);
    }

    /** Each line has a key of its own. */
    private Runnable loadingKeys(Api api, int size) {
        try {
            Files.writeString(
                    bench.bucket().resolve("keys.jsonl"), joined(size, "\n", i -> "{\"k%d\": %1$d}".formatted(i)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return () -> {
            api.run("LOAD DATA OVERWRITE keyed FROM FILES (format = 'JSON', uris = ['gs://bench/keys.jsonl'])");
            checkWidth(api.table("keyed"), size);
        };
    }

    private static void checkWidth(JsonNode reply, int columns) {
        assertThat(reply.at("/schema/fields").size()).isEqualTo(columns);
    }

    private static String joined(int size, String separator, IntFunction<String> part) {
        return IntStream.range(0, size).mapToObj(part).collect(Collectors.joining(separator));
    }
}
