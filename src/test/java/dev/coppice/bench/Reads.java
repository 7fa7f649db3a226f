package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** Rows into pandas through the Storage API, and the server's memory meanwhile. It needs Python with the clients. */
final class Reads {
    private static final Pattern GRPC = Pattern.compile("(?<=\\(gRPC\\) is at )\\S+");
    private static final int TIMES_AS_MANY = 20;
    private static final String TABLE = """
            CREATE OR REPLACE TABLE bench.%s AS
            SELECT id, TIMESTAMP_SECONDS(1700000000 + id) AS created, MOD(mix, 50000) AS account,
              ['view', 'click', 'order', 'refund'][MOD(mix, 4)] AS kind, MOD(mix, 100000) / 100 AS amount,
              MOD(mix, 3) = 0 AS paid, IF(MOD(mix, 10) = 0, NULL, FORMAT('note %%x', mix)) AS note
            FROM (
              SELECT id, FARM_FINGERPRINT(CAST(id AS STRING)) >> 1 AS mix
              FROM (
                SELECT a * 1000 + b AS id
                FROM UNNEST(GENERATE_ARRAY(0, %d - 1)) AS a, UNNEST(GENERATE_ARRAY(0, 999)) AS b))""";

    private Reads() {}

    static void run(Bench bench, Report report) {
        String python = bench.options.python();
        if (python.isEmpty()) {
            System.out.println("\nThe part read needs -Dbenchmark.python=PATH: a Python with duckdb, pandas, db-dtypes,"
                    + " google-cloud-bigquery and google-cloud-bigquery-storage.");
            return;
        }
        long thousands = Math.max(1, (long) (1000 * bench.options.scale()));
        bench.prepare(
                List.of(),
                List.of(
                        Bench.CREATE_DATASET,
                        TABLE.formatted("million", thousands),
                        TABLE.formatted("many", TIMES_AS_MANY * thousands)));
        race(bench, report, thousands * 1000);
        Report.heading(
                "As many rows read in all, by a new server", "Rows in the table", "Rows a second", "Peak memory, MB");
        drain(bench, "million", thousands * 1000, TIMES_AS_MANY);
        drain(bench, "many", TIMES_AS_MANY * thousands * 1000, 1);
    }

    private static void race(Bench bench, Report report, long rows) {
        List<String> arguments = new ArrayList<>(List.of("race"));
        try (ConfigurableApplicationContext server = bench.inThisProcess(0)) {
            Bench.pathsOf(server, "million").forEach(file -> arguments.add(file.toString()));
        }
        try (ServerProcess server = bench.newProcess()) {
            List<String[]> ways = python(bench, server, arguments);
            double duck = Double.parseDouble(ways.get(0)[2]);
            Report.heading(String.format("%,d rows into pandas, in ms", rows), "Way", "First", "Median", "Ratio");
            List<Report.Ratio> ratios = new ArrayList<>();
            for (String[] way : ways) {
                double median = Double.parseDouble(way[2]);
                Report.row(way[0], Double.valueOf(way[1]), median, median / duck);
                ratios.add(new Report.Ratio(way[0], median / duck));
            }
            Report.Target target = Report.Target.ofEach(2);
            report.summarize("A table into pandas", "DuckDB on Parquet", target, ratios.subList(1, 3));
            report.summarize("A query's rows into pandas", "DuckDB on Parquet", target, ratios.subList(3, 4));
        }
    }

    private static void drain(Bench bench, String table, long rows, int times) {
        try (ServerProcess server = bench.newProcess()) {
            String[] read = python(bench, server, List.of("drain", table, String.valueOf(times)))
                    .get(0);
            assertThat(Long.parseLong(read[0])).isEqualTo(rows * times);
            Report.row(String.format("%,d", rows), rows * times / Double.parseDouble(read[1]), server.peakMegabytes());
        }
    }

    private static List<String[]> python(Bench bench, ServerProcess server, List<String> arguments) {
        String grpc = server.await(GRPC);
        String url = server.awaitAddress();
        server.connect();
        ProcessBuilder command = new ProcessBuilder(Stream.concat(
                                Stream.of(bench.options.python(), "src/test/clients/time_reads.py", url, grpc),
                                arguments.stream())
                        .toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        // A client that turned to another host would meet Coppice as its proxy, which opens no tunnel.
        command.environment().putAll(Map.of("https_proxy", url, "grpc_proxy", url, "no_proxy", "127.0.0.1"));
        try {
            Process process = command.start();
            List<String[]> lines =
                    process.inputReader().lines().map(line -> line.split("\t")).toList();
            assertThat(process.onExit().join().exitValue()).isZero();
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
