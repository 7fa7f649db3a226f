package dev.coppice.bench;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Races queries in a new server with an empty scan cache against a freshly opened DuckDB, then warm, and then after a
 * restart, which keeps that cache. A round runs each query once. In the early rounds each contestant has the machine to
 * itself, or the server would compile and fill its caches in DuckDB's turns, and slow those down.
 *
 * @param inParquet the tables that DuckDB has in each {@link ParquetLayout} too
 */
record Contest(Bench bench, List<Facts> inParquet) {

    /**
     * Numbers of rounds.
     *
     * @param heats choose each query's best Parquet, before DuckDB is opened afresh
     * @param untimed lie between the early ones and the warm ones
     */
    record Schedule(int heats, int early, int untimed, int warm) {}

    /** In milliseconds. */
    record Times(double coppice, double ownStorage, double parquet) {
        double toOwnStorage() {
            return coppice / ownStorage;
        }

        double toParquet() {
            return coppice / parquet;
        }
    }

    record Result(String name, Times first, Times early, Times restarted, Times warm) {}

    /** One query's draws for all rounds, and its runs in each lane. */
    private static final class Entry {
        private final Query query;
        private final List<Sql> draws;
        private final List<List<Race.Run>> lanes = Stream.<List<Race.Run>>generate(ArrayList::new)
                .limit(RESTARTED + 1)
                .toList();
        private ParquetLayout best;

        Entry(Query query, Options options, int rounds) {
            this.query = query;
            Random random = options.random(query.name());
            draws = Stream.generate(() -> query.draw().apply(random))
                    .limit(rounds)
                    .toList();
        }

        Times medians(int ourLane, int from, int count) {
            double[] times = Stream.of(ourLane, OWN_STORAGE, PARQUET)
                    .map(lanes::get)
                    .mapToDouble(runs -> runs.isEmpty() ? Double.NaN : median(runs.subList(from, from + count)))
                    .toArray();
            return new Times(times[0], times[1], times[2]);
        }
    }

    private static final int COPPICE = 0;
    private static final int OWN_STORAGE = 1;
    private static final int PARQUET = 2;
    private static final int RESTARTED = 3;

    List<Result> run(String title, Schedule schedule, List<Query> queries) {
        int timed = schedule.early + schedule.warm;
        List<Entry> entries = queries.stream()
                .filter(query -> bench.options.wants(query.name()))
                .map(query -> new Entry(query, bench.options, timed + schedule.untimed))
                .toList();
        if (entries.isEmpty()) {
            return List.of();
        }
        if (!inParquet.isEmpty()) {
            chooseLayouts(entries, schedule.heats);
        }
        try (Duck duck = bench.openDuck()) {
            Map<Integer, Function<Entry, Race.Runner>> lanes = new LinkedHashMap<>();
            lanes.put(OWN_STORAGE, entry -> duck.runner(false));
            if (!inParquet.isEmpty()) {
                Map<ParquetLayout, Race.Runner> layouts = layouts(duck);
                lanes.put(PARQUET, entry -> layouts.get(entry.best));
            }
            lanes.forEach((lane, runner) -> rounds(entries, 0, schedule.early, Map.of(lane, runner)));
            bench.emptyScanCache();
            try (ServerProcess server = bench.newProcess()) {
                Race.Runner coppice = server.connect().runner();
                rounds(entries, 0, schedule.early, Map.of(COPPICE, entry -> coppice));
                for (int round = timed; round < timed + schedule.untimed; round++) {
                    for (Entry entry : entries) {
                        coppice.run(entry.draws.get(round));
                    }
                }
                bench.awaitScanCache();
                lanes.put(COPPICE, entry -> coppice);
                rounds(entries, schedule.early, timed, lanes);
            }
        }
        try (ServerProcess server = bench.newProcess()) {
            Race.Runner coppice = server.connect().runner();
            rounds(entries, 0, schedule.early, Map.of(RESTARTED, entry -> coppice));
        }
        entries.forEach(Contest::checkAnswers);
        return report(title, schedule, entries);
    }

    /** The lanes take turns, a whole round each. */
    private static void rounds(
            List<Entry> entries, int from, int to, Map<Integer, Function<Entry, Race.Runner>> lanes) {
        IntStream.range(from, to)
                .forEach(round -> lanes.forEach((lane, runner) -> entries.forEach(
                        entry -> entry.lanes.get(lane).add(Race.run(runner.apply(entry), entry.draws.get(round))))));
    }

    private void chooseLayouts(List<Entry> entries, int heats) {
        try (Duck duck = bench.openDuck()) {
            Map<ParquetLayout, Race.Runner> layouts = layouts(duck);
            // No layout should lose for being the first to have its footers read.
            layouts.values()
                    .forEach(runner ->
                            inParquet.forEach(table -> runner.run(Sql.both("SELECT MAX(store) FROM " + table.name()))));
            for (Entry entry : entries) {
                Map<ParquetLayout, Double> times = new EnumMap<>(ParquetLayout.class);
                layouts.forEach((layout, runner) -> times.put(
                        layout,
                        median(entry.draws.stream()
                                .limit(heats)
                                .map(sql -> Race.run(runner, sql))
                                .toList())));
                entry.best = Collections.min(times.keySet(), Comparator.comparing(times::get));
            }
        }
    }

    private Map<ParquetLayout, Race.Runner> layouts(Duck duck) {
        Map<ParquetLayout, Race.Runner> runners = new EnumMap<>(ParquetLayout.class);
        for (ParquetLayout layout : ParquetLayout.values()) {
            Duck connection = duck.anotherConnection();
            inParquet.forEach(table -> connection.execute(layout.view(bench, table)));
            runners.put(layout, connection.runner(layout.hive));
        }
        return runners;
    }

    private static void checkAnswers(Entry entry) {
        List<Race.Run> ours = entry.lanes.get(COPPICE);
        for (List<Race.Run> theirs : entry.lanes.subList(OWN_STORAGE, RESTARTED + 1)) {
            for (int round = 0; round < theirs.size(); round++) {
                Race.checkSame(entry.draws.get(round), ours.get(round), theirs.get(round), entry.query.tolerance());
            }
        }
    }

    private List<Result> report(String title, Schedule schedule, List<Entry> entries) {
        List<Result> results = entries.stream()
                .map(entry -> new Result(
                        entry.query.name(),
                        entry.medians(COPPICE, 0, 1),
                        entry.medians(COPPICE, 0, schedule.early),
                        entry.medians(RESTARTED, 0, schedule.early),
                        entry.medians(COPPICE, schedule.early, schedule.warm)))
                .toList();
        boolean parquet = !inParquet.isEmpty();
        List<String> columns = new ArrayList<>(List.of("Query", "Run 1", "Own storage", "Restarted"));
        for (String phase : List.of("Runs 1 to " + schedule.early, "Warm")) {
            columns.addAll(List.of(phase, "Own storage", "Ratio"));
            columns.addAll(parquet ? List.of("Best Parquet", "Ratio") : List.of());
        }
        columns.addAll(parquet ? List.of("Which") : List.of());
        Report.heading(title + ", in ms", columns.toArray(String[]::new));
        for (int i = 0; i < results.size(); i++) {
            Result result = results.get(i);
            List<Object> cells = new ArrayList<>(
                    List.of(result.name, result.first.coppice, result.first.ownStorage, result.restarted.coppice));
            for (Times times : List.of(result.early, result.warm)) {
                cells.addAll(List.of(times.coppice, times.ownStorage, times.toOwnStorage()));
                cells.addAll(parquet ? List.of(times.parquet, times.toParquet()) : List.of());
            }
            cells.addAll(parquet ? List.of(entries.get(i).best.label) : List.of());
            Report.row(cells.toArray());
        }
        return results;
    }

    /** Against DuckDB's own storage, with one target for the early rounds and the warm ones. */
    static void summarize(Report report, String work, Report.Target target, Schedule schedule, List<Result> results) {
        String beside = "Own storage";
        report.summarize(
                work + ", run 1", beside, Report.Target.NONE, ratios(results, result -> result.first.toOwnStorage()));
        report.summarize(
                work + ", runs 1 to " + schedule.early,
                beside,
                target,
                ratios(results, result -> result.early.toOwnStorage()));
        report.summarize(
                work + ", the same after a restart",
                beside,
                target,
                ratios(results, result -> result.restarted.toOwnStorage()));
        report.summarize(work + ", warm", beside, target, ratios(results, result -> result.warm.toOwnStorage()));
    }

    static List<Report.Ratio> ratios(List<Result> results, ToDoubleFunction<Result> ratio) {
        return results.stream()
                .map(result -> new Report.Ratio(result.name, ratio.applyAsDouble(result)))
                .toList();
    }

    private static double median(List<Race.Run> runs) {
        return Quantiles.median().compute(runs.stream().map(Race.Run::millis).toList());
    }
}
