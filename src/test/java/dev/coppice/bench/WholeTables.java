package dev.coppice.bench;

import java.util.ArrayList;
import java.util.List;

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

    private static void race(String title, Layouts table, String suffix, Race.Rounds rounds, List<String> queries) {
        Bench.heading(title, "Query", "Coppice", "Same files", "Native", "Coppice's share of the time");
        List<Race.Runner> runners =
                List.of(table.coppice(suffix), table.duckOnTheSameFiles(suffix), table.duck("native"));
        List<Double> ratios = new ArrayList<>();
        for (String query : queries) {
            double[] times = Race.queries(rounds, random -> query, runners);
            ratios.add(times[0] / times[1]);
            Bench.row("`" + query.replace("@table", "t") + "`", times[0], times[1], times[2], times[0] / times[1]);
        }
        Bench.row("Geometric mean", "", "", "", Race.geometricMean(ratios));
    }
}
