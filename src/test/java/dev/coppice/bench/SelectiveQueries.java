package dev.coppice.bench;

import dev.coppice.common.ByteSizes;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Queries that can skip most of a table. */
final class SelectiveQueries {
    private static final List<String> TAGS =
            List.of("javascript", "python", "java", "android", "php", "c#", "html", "r", "c++", "sql", "swift");
    private static final LocalDate FIRST_QUESTION = LocalDate.of(2018, 1, 1);

    private record Query(String name, Layouts table, Function<Random, String> draw) {}

    private SelectiveQueries() {}

    /** The codelab's query for any month and any of the popular tags. */
    static String codelabQuery(Random random) {
        LocalDate month = FIRST_QUESTION.plusMonths(random.nextInt(12));
        return "SELECT %s FROM @table WHERE creation_date BETWEEN '%s' AND '%s' AND tags = '%s' @days(%2$s, %3$s)"
                .formatted(Layouts.QUESTION_COLUMNS, month, month.plusMonths(1), tag(random));
    }

    static void codelab(Bench bench) {
        Layouts questions = Layouts.questions(bench);
        String query = "SELECT " + Layouts.QUESTION_COLUMNS
                + " FROM @table WHERE creation_date BETWEEN '2018-01-01' AND '2018-02-01'"
                + " AND tags = 'android' @days(2018-01-01, 2018-02-01)";
        List<String> suffixes = List.of("_plain", "_partitioned", "");
        Race.queries(new Race.Rounds(0, 1500), SelectiveQueries::codelabQuery, List.of(questions.coppice("")));
        Bench.heading(
                "The codelab's query",
                "Table",
                "Rows",
                "Bytes processed",
                "ms",
                "DuckDB on Hive folders, ms",
                "As fast");
        for (int i = 0; i < suffixes.size(); i++) {
            double[] times = Race.queries(
                    new Race.Rounds(20, 61),
                    random -> query,
                    List.of(questions.coppice(suffixes.get(i)), questions.duck("hive")));
            JsonNode reply =
                    bench.api.run(query.split("@days")[0].replace("@table", "bench.questions" + suffixes.get(i)));
            Bench.row(
                    List.of("plain", "partitioned", "clustered").get(i),
                    reply.get("totalRows").asString(),
                    ByteSizes.format(reply.get("totalBytesProcessed").asLong()),
                    times[0],
                    times[1],
                    times[1] / times[0]);
        }
    }

    static void run(Bench bench) {
        List<Query> queries = Stream.concat(ofQuestions(Layouts.questions(bench)), ofEvents(Layouts.events(bench)))
                .toList();
        queries.forEach(query -> Race.queries(new Race.Rounds(0, 150), query.draw, List.of(query.table.coppice(""))));
        Bench.heading(
                "Selective queries, in ms",
                "Query",
                "Coppice",
                "Hive folders",
                "Sorted file",
                "Unsorted file",
                "Native",
                "Against Hive",
                "Against the best Parquet");
        List<Double> againstHive = new ArrayList<>();
        List<Double> againstBest = new ArrayList<>();
        for (Query query : queries) {
            Stream<Race.Runner> ducks =
                    Stream.of("hive", "sorted", "unsorted", "native").map(query.table::duck);
            double[] times = Race.queries(
                    new Race.Rounds(3, 21),
                    query.draw,
                    Stream.concat(Stream.of(query.table.coppice("")), ducks).toList());
            double hive = times[1] / times[0];
            double best = Math.min(times[1], Math.min(times[2], times[3])) / times[0];
            againstHive.add(hive);
            againstBest.add(best);
            Bench.row(query.name, times[0], times[1], times[2], times[3], times[4], hive, best);
        }
        Bench.row(
                "Geometric mean", "", "", "", "", "", Race.geometricMean(againstHive), Race.geometricMean(againstBest));
    }

    private static Stream<Query> ofQuestions(Layouts table) {
        List<String> ids = table.coppice("").run("SELECT id FROM @table ORDER BY RAND() LIMIT 1000").get().stream()
                .map(row -> row.get(0))
                .toList();
        Function<Random, String> week =
                random -> days("creation_date", FIRST_QUESTION.plusDays(random.nextInt(350)), 7);
        Function<Random, String> month =
                random -> days("creation_date", FIRST_QUESTION.plusDays(random.nextInt(330)), 30);
        return Stream.of(
                new Query("Questions: one tag, one month", table, SelectiveQueries::codelabQuery),
                new Query(
                        "Questions: IN list, one week",
                        table,
                        random -> "SELECT id, title FROM @table WHERE tags IN ('%s', '%s', '%s') AND %s"
                                .formatted(tag(random), tag(random), tag(random), week.apply(random))),
                new Query(
                        "Questions: prefix, one month",
                        table,
                        random -> "SELECT COUNT(*), SUM(view_count) FROM @table WHERE tags LIKE '%s|%%' AND %s"
                                .formatted(tag(random), month.apply(random))),
                new Query(
                        "Questions: one tag, all year",
                        table,
                        random -> "SELECT COUNT(*), MAX(view_count) FROM @table WHERE tags = '%s'"
                                .formatted(tag(random))),
                new Query(
                        "Questions: aggregate over a week",
                        table,
                        random -> "SELECT answer_count, COUNT(*), SUM(view_count) FROM @table WHERE %s GROUP BY 1"
                                .formatted(week.apply(random))),
                new Query(
                        "Questions: one id",
                        table,
                        random -> "SELECT id, title FROM @table WHERE id = " + ids.get(random.nextInt(ids.size()))));
    }

    private static Stream<Query> ofEvents(Layouts table) {
        BiFunction<Random, Integer, String> span = (random, length) ->
                days("happened", Layouts.FIRST_EVENT.plusDays(random.nextInt(Layouts.EVENT_DAYS - length)), length);
        return Stream.of(
                new Query(
                        "Events: one tenant, one day",
                        table,
                        random -> "SELECT id, happened, kind, page FROM @table WHERE tenant = %d AND %s"
                                .formatted(tenant(random), span.apply(random, 1))),
                new Query(
                        "Events: one tenant, one month",
                        table,
                        random -> "SELECT kind, COUNT(*), SUM(amount) FROM @table WHERE tenant = %d AND %s GROUP BY 1"
                                .formatted(tenant(random), span.apply(random, 30))),
                new Query("Events: range of tenants, one week", table, random -> {
                    int first = tenant(random);
                    return "SELECT tenant, AVG(latency) FROM @table WHERE tenant BETWEEN %d AND %d AND %s GROUP BY 1"
                            .formatted(first, first + 20, span.apply(random, 7));
                }),
                new Query(
                        "Events: second clustering column",
                        table,
                        random -> "SELECT id, page FROM @table WHERE tenant = 0 AND user_id = %d AND %s"
                                .formatted(random.nextInt(5000), span.apply(random, 30))),
                new Query(
                        "Events: latest N",
                        table,
                        random -> "SELECT id, happened, page FROM @table ORDER BY happened DESC, id LIMIT "
                                + (10 + random.nextInt(90))),
                new Query(
                        "Events: latest N of a tenant",
                        table,
                        random ->
                                "SELECT id, happened, page FROM @table WHERE tenant = %d ORDER BY happened DESC, id LIMIT 20"
                                        .formatted(tenant(random))),
                new Query(
                        "Events: join to a filtered dimension",
                        table,
                        random -> ("SELECT t.name, COUNT(*), SUM(e.amount) FROM @table AS e JOIN bench.tenants AS t"
                                        + " ON e.tenant = t.id WHERE t.region = %d AND %s GROUP BY 1")
                                .formatted(random.nextInt(400), span.apply(random, 30))));
    }

    private static String days(String column, LocalDate first, int length) {
        return "%s >= '%s' AND %1$s < '%s' @days(%2$s, %s)"
                .formatted(column, first, first.plusDays(length), first.plusDays(length - 1));
    }

    private static String tag(Random random) {
        return TAGS.get(random.nextInt(TAGS.size()));
    }

    private static int tenant(Random random) {
        return 10 + random.nextInt(Layouts.TENANTS - 100);
    }
}
