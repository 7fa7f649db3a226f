package dev.coppice.bench;

import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What a request costs before it touches a row. */
final class FixedCosts {

    private FixedCosts() {}

    static void run(Codelab tables) {
        Api api = tables.api();
        Random random = new Random(1);
        Supplier<String> codelab = () -> Codelab.someQuery(random).google();
        String cached = "SELECT COUNT(*) FROM clustered WHERE tags = 'android'";
        double[] times = Race.tasks(
                new Race.Rounds(10_000, 2001),
                () -> api.send("/actuator/health", null),
                () -> api.post("SELECT 1", false, false),
                () -> api.post(cached, true, false),
                () -> api.post(codelab.get(), false, true));
        Report.heading("Fixed costs", "Request", "ms", "Health checks");
        List<String> names = List.of("Health check", "SELECT 1", "A cache hit", "Validating the codelab's query");
        IntStream.range(0, times.length).forEach(i -> Report.row(names.get(i), times[i], times[i] / times[0]));

        Report.heading(
                "One day of many partitions, in ms", "Request", "1,000 partitions", "10,000 partitions", "Ratio");
        for (boolean dryRun : List.of(true, false)) {
            Runnable few = oneDayOf(tables, 1000, dryRun, random);
            Runnable many = oneDayOf(tables, 10_000, dryRun, random);
            double[] pair = Race.tasks(new Race.Rounds(500, 501), few, many);
            Report.row(dryRun ? "Validate" : "Run", pair[0], pair[1], pair[1] / pair[0]);
        }
    }

    private static Runnable oneDayOf(Codelab tables, int days, boolean dryRun, Random random) {
        LocalDate first = LocalDate.of(2000, 1, 1);
        String table = """
                CREATE OR REPLACE TABLE bench.days%d PARTITION BY day AS
                SELECT DATE_ADD(DATE '%s', INTERVAL MOD(n, %1$d) DAY) AS day, n FROM UNNEST(GENERATE_ARRAY(1, %1$d * 50)) AS n""".formatted(days, first);
        tables.bench().once("days" + days, table, () -> tables.api().run(table));
        return () -> tables.api()
                .post(
                        "SELECT SUM(n) FROM bench.days%d WHERE day = '%s'"
                                .formatted(days, first.plusDays(random.nextInt(days))),
                        false,
                        dryRun);
    }
}
