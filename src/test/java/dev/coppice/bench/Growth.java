package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.catalog.Catalog;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.Browserless;
import dev.coppice.testing.TestServer;
import dev.coppice.type.ScalarType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Everyday work at two sizes, ten times apart, through the console and the API. Nothing may grow faster than its work. */
final class Growth {
    private static final Race.Rounds ROUNDS = new Race.Rounds(1, 3);
    private static final String TABLE_PAGE = "/projects/my-project/datasets/d/tables/t";

    private final TestServer server;
    private final Browserless console;
    private final Map<String, Double> times = new LinkedHashMap<>();

    private Growth(TestServer server) {
        this.server = server;
        this.console = new Browserless(server);
    }

    static void run() {
        measure(1);
        Map<String, Double> small = measure(1);
        Map<String, Double> large = measure(10);
        Report.heading("Other work, in ms", "Work", "100,000 rows, 500 tables", "Ten times that", "Ratio");
        small.forEach((name, time) -> Report.row(name, time, large.get(name), large.get(name) / time));
    }

    private static Map<String, Double> measure(int size) {
        try (TestServer server = new TestServer()) {
            Growth growth = new Growth(server);
            growth.fill(size);
            growth.read(size);
            growth.write(size);
            growth.times.put("Restart, in a warm JVM", Race.time(server::restart));
            growth.times.put(
                    "The first query after it",
                    Race.time(() ->
                            server.query("SELECT SUM(n) FROM d.t WHERE k = 7").ok()));
            return growth.times;
        }
    }

    private void fill(int size) {
        server.query("""
                CREATE SCHEMA d;
                CREATE TABLE d.t PARTITION BY day CLUSTER BY k AS
                SELECT DATE_FROM_UNIX_DATE(MOD(n, 50)) AS day, MOD(n * 31, 997) AS k, n, GENERATE_UUID() AS s
                FROM UNNEST(GENERATE_ARRAY(1, %d)) AS n""".formatted(size * 100_000)).ok();
        Schema schema = Schema.of(List.of(Column.of(0, "a", ScalarType.INT64)));
        server.get(Catalog.class)
                .commit(draft -> IntStream.range(0, size * 500)
                        .forEach(i -> draft.createTable(Table.of(
                                ProjectService.FIRST.dataset("d").table("empty" + i), Definition.STORED, schema))));
        console.get("/");
    }

    private void read(int size) {
        String job =
                server.query("SELECT * FROM d.t").ok().at("/jobReference/jobId").asString();
        String results = TestServer.PROJECT + "/queries/" + job;
        time("Preview", () -> succeed(console.get(TABLE_PAGE + "?tab=preview", "HX-Request", "true")));
        time(
                "The last page of a result",
                () -> server.call("GET", results + "?startIndex=" + (size * 100_000 - 50), null)
                        .ok());
        time(
                "Download all rows as CSV",
                () -> succeed(console.get("/projects/my-project/jobs/" + job + "/download?format=csv")));
        time("Search the explorer", () -> succeed(console.post("/explorer", "search", "empty1")));
        time(
                "Advise a layout",
                () -> succeed(console.post(TABLE_PAGE + "/advice", "queries", "SELECT s FROM d.t WHERE n = 5")));
    }

    private void write(int size) {
        time(
                "UPDATE one day",
                () -> server.query("UPDATE d.t SET n = n + 1 WHERE day = '1970-01-05'")
                        .ok());
        time(
                "UPDATE every row",
                () -> server.query("UPDATE d.t SET n = n + 1 WHERE TRUE").ok());
        time(
                "MERGE 1% of the rows",
                () -> server.query(
                                "MERGE d.t USING (SELECT n FROM d.t WHERE MOD(n, 100) = 0) AS s ON t.n = s.n WHEN MATCHED THEN UPDATE SET k = 0")
                        .ok());
        String row = "{\"json\": {\"day\": \"1970-01-01\", \"k\": 1, \"n\": -1, \"s\": \"streamed\"}}";
        for (int rows : List.of(1, size * 1000)) {
            String body = "{\"rows\": [" + String.join(",", Collections.nCopies(rows, row)) + "]}";
            time(
                    rows == 1 ? "insertAll of one row" : "insertAll of 1% more rows",
                    () -> assertThat(server.call("POST", "/bigquery/v2" + TABLE_PAGE + "/insertAll", body)
                                    .ok()
                                    .has("insertErrors"))
                            .isFalse());
        }
    }

    private void time(String name, Runnable work) {
        times.put(name, Race.tasks(ROUNDS, work)[0]);
    }

    private static void succeed(TestServer.Reply reply) {
        assertThat(reply.status()).as(reply.headers().toString()).isEqualTo(200);
    }
}
