package dev.coppice.bench;

import dev.coppice.catalog.Catalog;
import dev.coppice.storage.Storage;
import dev.coppice.testing.Tpch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Queries over all of a table, against DuckDB on the very same files. */
final class WholeTables {

    private WholeTables() {}

    static void footers(Bench bench) {
        Layouts events = Layouts.events(bench);
        race(
                "Counts and extremes, in ms",
                events,
                "",
                new Race.Rounds(20, 21),
                List.of(
                        "SELECT COUNT(*) FROM @table",
                        "SELECT MIN(happened), MAX(happened), MAX(latency) FROM @table",
                        "SELECT COUNT(*) FROM @table WHERE happened >= '2024-02-01' AND happened < '2024-05-01'",
                        "SELECT CAST(happened AS DATE), COUNT(*) FROM @table GROUP BY 1",
                        "SELECT EXTRACT(MONTH FROM happened), COUNT(*) FROM @table GROUP BY 1",
                        "SELECT EXTRACT(YEAR FROM happened), COUNT(*) FROM @table GROUP BY 1"));
    }

    static void scans(Bench bench) {
        Layouts events = Layouts.events(bench);
        List<String> queries = List.of(
                "SELECT kind, COUNT(*), SUM(amount), AVG(latency) FROM @table GROUP BY 1",
                "SELECT COUNT(*) FROM @table WHERE page LIKE '%/item/77%'",
                "SELECT user_id, COUNT(*) AS n FROM @table GROUP BY 1 ORDER BY n DESC, user_id LIMIT 10",
                "SELECT COUNT(DISTINCT user_id), MAX(amount * latency) FROM @table");
        race("Full scans of a plain table, in ms", events, "_plain", new Race.Rounds(2, 7), queries);
        race("Full scans of a clustered table, in ms", events, "", new Race.Rounds(2, 7), queries);
    }

    static void tpch(Bench bench) {
        bench.once("tpch", () -> {
            Tpch.load(bench.get(Catalog.class), bench.get(Storage.class), Bench.DATASET, bench.scale);
            for (String table : Tpch.tableNames()) {
                bench.duck.execute("CREATE VIEW " + table + " AS FROM " + bench.filesOf(table));
                bench.duck.execute("CREATE SCHEMA IF NOT EXISTS native; CREATE TABLE native." + table + " AS FROM main."
                        + table + "; CHECKPOINT");
            }
        });
        Map<String, String> queries = new LinkedHashMap<>();
        IntStream.rangeClosed(1, Tpch.QUERIES).forEach(number -> queries.put("Q" + number, Tpch.query(number)));
        try (Duck ownStorage = bench.duck.inSchema("native")) {
            race(
                    "TPC-H, in ms",
                    List.of(bench.api.runner(), bench.duck.runner(sql -> sql), ownStorage.runner(sql -> sql)),
                    new Race.Rounds(2, 7),
                    queries);
        }
    }

    private static void race(String title, Layouts table, String suffix, Race.Rounds rounds, List<String> queries) {
        Map<String, String> named = new LinkedHashMap<>();
        queries.forEach(query -> named.put("`" + query.replace("@table", "t") + "`", query));
        race(
                title,
                List.of(table.coppice(suffix), table.duckOnTheSameFiles(suffix), table.duck("native")),
                rounds,
                named);
    }

    private static void race(String title, List<Race.Runner> runners, Race.Rounds rounds, Map<String, String> queries) {
        Bench.heading(title, "Query", "Coppice", "Same files", "Native", "Coppice's share of the time");
        List<Double> ratios = new ArrayList<>();
        queries.forEach((name, query) -> {
            double[] times = Race.queries(rounds, random -> query, runners);
            ratios.add(times[0] / times[1]);
            Bench.row(name, times[0], times[1], times[2], times[0] / times[1]);
        });
        Bench.row("Geometric mean", "", "", "", Race.geometricMean(ratios));
    }
}
