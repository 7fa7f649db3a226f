package dev.coppice.bench;

import dev.coppice.Coppice;
import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.PendingTables;
import dev.coppice.common.ByteSizes;
import dev.coppice.common.Progress;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** The codelab's three tables of the questions of 2018, in a server in this process, and DuckDB's Hive folders of them. */
record Codelab(Bench bench, Api api) {
    private static final String COLUMNS =
            "id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count, view_count";
    private static final List<String> TAGS =
            List.of("javascript", "python", "java", "android", "php", "c#", "html", "r", "c++", "sql", "swift");
    private static final LocalDate JANUARY = LocalDate.of(2018, 1, 1);
    private static final String TABLES = """
            CREATE SCHEMA IF NOT EXISTS bench;
            CREATE OR REPLACE TABLE plain AS SELECT %s, tags FROM `bigquery-public-data.stackoverflow.posts_questions`
            WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01';
            CREATE OR REPLACE TABLE partitioned PARTITION BY DATE(creation_date) AS SELECT * FROM plain;
            CREATE OR REPLACE TABLE clustered PARTITION BY DATE(creation_date) CLUSTER BY tags AS SELECT * FROM plain""".formatted(COLUMNS);

    static void with(Options options, Consumer<Codelab> part) {
        Bench bench = new Bench(options, "codelab");
        try (ConfigurableApplicationContext server = bench.inThisProcess(options.scale())) {
            // Nothing is timed while the sample is being built.
            server.getBean(Catalog.class)
                    .snapshot()
                    .allTables()
                    .forEach(table -> server.getBean(PendingTables.class).await(table.id(), new Progress()));
            Api api = new Api(Coppice.addressOf(server));
            bench.once("questions", TABLES, () -> {
                api.run(TABLES);
                try (Duck duck = new Duck("")) {
                    duck.execute("""
                            COPY (SELECT * REPLACE (creation_date::TIMESTAMP AS creation_date), creation_date::DATE AS day
                            FROM %s ORDER BY day, tags) TO %s (FORMAT parquet, PARTITION_BY (day), OVERWRITE)""".formatted(Bench.filesOf(server, "plain"), bench.path("hive")));
                }
            });
            part.accept(new Codelab(bench, api));
        }
    }

    /** The query for any month and any of the popular tags. */
    static Sql someQuery(Random random) {
        return query("clustered", JANUARY.plusMonths(random.nextInt(12)), Shop.pick(random, TAGS));
    }

    private static Sql query(String table, LocalDate month, String tag) {
        String select = "SELECT " + COLUMNS + " FROM ";
        String filter = " WHERE creation_date BETWEEN '%s' AND '%s' AND tags = '%s'";
        return new Sql(select + table + filter, select + "hive" + filter + " AND day BETWEEN '%1$s' AND '%2$s'")
                .with(month, month.plusMonths(1), tag);
    }

    void race() {
        Random random = bench.options.random("codelab");
        for (int round = 0; round < 1500; round++) {
            api.runner().run(someQuery(random));
        }
        Report.heading(
                "The codelab's query",
                "Table",
                "Rows",
                "Bytes processed",
                "ms",
                "DuckDB on Hive folders, ms",
                "As fast");
        try (Duck duck = new Duck("")) {
            duck.execute("CREATE VIEW hive AS FROM read_parquet(%s, hive_partitioning = true)"
                    .formatted(bench.path("hive/*/*.parquet")));
            for (String table : List.of("plain", "partitioned", "clustered")) {
                Sql sql = query(table, JANUARY, "android");
                Race.Runner ours = api.runner();
                Race.Runner theirs = duck.runner(true);
                Race.checkSame(sql, Race.run(ours, sql), Race.run(theirs, sql), 0);
                ours.run(sql);
                bench.awaitScanCache();
                double[] times = Race.tasks(new Race.Rounds(20, 61), () -> ours.run(sql), () -> theirs.run(sql));
                JsonNode reply = api.run(sql.google());
                Report.row(
                        table,
                        reply.get("totalRows").asString(),
                        ByteSizes.format(reply.get("totalBytesProcessed").asLong()),
                        times[0],
                        times[1],
                        times[1] / times[0]);
            }
        }
    }
}
