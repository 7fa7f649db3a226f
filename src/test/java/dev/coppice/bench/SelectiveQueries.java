package dev.coppice.bench;

import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Queries that can skip most of a table. The seed deals the shapes out to the tables, and sets their spans. */
final class SelectiveQueries {
    private static final Contest.Schedule SCHEDULE = new Contest.Schedule(5, 40, 110, 21);

    private record Shape(String name, BiFunction<Facts, Random, String> draw) {
        Query on(Facts table) {
            return new Query(
                    name + ", of " + table.name(),
                    random -> Sql.both(draw.apply(table, random).replace("@table", table.name())));
        }
    }

    private SelectiveQueries() {}

    static void run(Shop shop, Report report) {
        Random random = shop.bench().options.random("selective");
        List<Shape> shapes = shapes(random.nextInt(3, 11), random.nextInt(20, 45));
        List<Shape> dealt = Shop.shuffled(random, shapes);
        List<Query> queries = shapes.stream()
                .map(shape -> shape.on(shop.facts().get(dealt.indexOf(shape) % 2)))
                .toList();
        List<Contest.Result> results = shop.contest().run("Selective queries", SCHEDULE, queries);

        String early = "Selective, runs 1 to " + SCHEDULE.early();
        report.summarize(
                "Selective, run 1",
                "Own storage",
                Report.Target.NONE,
                Contest.ratios(results, result -> result.first().toOwnStorage()));
        report.summarize(
                early,
                "Best Parquet",
                new Report.Target(0.5, 1),
                Contest.ratios(results, result -> result.early().toParquet()));
        report.summarize(
                early,
                "Own storage",
                Report.Target.NONE,
                Contest.ratios(results, result -> result.early().toOwnStorage()));
        report.summarize(
                "Selective, the same after a restart",
                "Best Parquet",
                new Report.Target(0.5, 1),
                Contest.ratios(results, result -> result.restarted().toParquet()));
        report.summarize(
                "Selective, warm",
                "Best Parquet",
                new Report.Target(0.5, 1),
                Contest.ratios(results, result -> result.warm().toParquet()));
        report.summarize(
                "Selective, warm",
                "Own storage",
                Report.Target.ofMean(1),
                Contest.ratios(results, result -> result.warm().toOwnStorage()));
    }

    private static List<Shape> shapes(int week, int month) {
        return List.of(
                new Shape(
                        "One key's rows in a narrow slice",
                        (table, random) -> "SELECT id, created, kind, amount FROM @table WHERE %s = %s AND %s"
                                .formatted(table.key(), table.someKey(random), table.slice(random, 2))),
                new Shape(
                        "One key's totals in a wide slice",
                        (table, random) ->
                                "SELECT kind, COUNT(*), SUM(amount) FROM @table WHERE %s = %s AND %s GROUP BY 1"
                                        .formatted(table.key(), table.someKey(random), table.slice(random, month))),
                new Shape(
                        "One key in all partitions",
                        (table, random) -> "SELECT COUNT(*), MAX(amount), MIN(created) FROM @table WHERE %s = %s"
                                .formatted(table.key(), table.someKey(random))),
                new Shape(
                        "A list of keys",
                        (table, random) -> "SELECT id, channel, country FROM @table WHERE %s IN (%s) AND %s"
                                .formatted(table.key(), someKeys(table, random), table.slice(random, week))),
                new Shape(
                        "A range or prefix of keys",
                        (table, random) ->
                                "SELECT %s, COUNT(*), MAX(amount) FROM @table WHERE %1$s %s AND %s GROUP BY 1"
                                        .formatted(
                                                table.key(),
                                                table.keyType().around(table.someRank(random)),
                                                table.slice(random, week))),
                new Shape("An account and its user", (table, random) -> {
                    long rank = table.someRank(random);
                    return "SELECT id, created, store FROM @table WHERE account = %s AND user_id = %s AND %s"
                            .formatted(
                                    table.accountType().literal(rank),
                                    table.userType().literal(rank),
                                    table.slice(random, month));
                }),
                new Shape(
                        "Totals of a slice",
                        (table, random) -> "SELECT channel, COUNT(*), SUM(amount) FROM @table WHERE %s GROUP BY 1"
                                .formatted(table.slice(random, week))),
                new Shape(
                        "The largest in a slice",
                        (table, random) ->
                                "SELECT id, user_id, amount FROM @table WHERE country IS NOT NULL AND amount > %d AND %s ORDER BY amount DESC, id LIMIT 10"
                                        .formatted(random.nextInt(100, 400), table.slice(random, week))),
                new Shape("One id", SelectiveQueries::oneId),
                new Shape(
                        "The latest rows",
                        (table, random) -> "SELECT id, created, kind FROM @table ORDER BY created DESC LIMIT "
                                + random.nextInt(10, 100)),
                new Shape(
                        "One key's latest rows",
                        (table, random) ->
                                "SELECT id, created, amount FROM @table WHERE %s = %s ORDER BY created DESC LIMIT 20"
                                        .formatted(table.key(), table.someKey(random))),
                new Shape(
                        "A join to a filtered dimension",
                        (table, random) ->
                                "SELECT a.name, COUNT(*), SUM(t.amount) FROM @table AS t JOIN accounts AS a USING (account) WHERE a.region = %d AND %s GROUP BY 1"
                                        .formatted(random.nextInt(Shop.REGIONS), table.slice(random, month))));
    }

    private static String someKeys(Facts table, Random random) {
        return String.join(
                ", ",
                IntStream.range(0, random.nextInt(3, 8))
                        .mapToObj(i -> table.someKey(random))
                        .toList());
    }

    /** An order's id follows its time. An event's says nothing, so whoever looks for one gives its day. */
    private static String oneId(Facts table, Random random) {
        long row = random.nextLong(table.rows());
        return "SELECT id, created, user_id, amount FROM @table WHERE id = "
                + (table.kind() == Facts.Kind.ORDERS
                        ? row
                        : "'" + KeyType.md5(row) + "' AND " + table.during(table.dayOf(row), 1));
    }
}
