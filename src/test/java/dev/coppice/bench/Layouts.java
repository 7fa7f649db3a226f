package dev.coppice.bench;

import java.time.LocalDate;
import java.util.regex.Pattern;

/**
 * One table of Coppice's, partitioned by day and clustered, and the same rows in each way that DuckDB's user might keep
 * them. A query says {@code @table}, and {@code @days(first, last)} where Hive folders need their column filtered.
 */
record Layouts(Bench bench, String name, String time, String clustering) {
    private static final Pattern DAYS = Pattern.compile("@days\\(([\\d-]+), ([\\d-]+)\\)");

    static final String QUESTION_COLUMNS =
            "id, title, accepted_answer_id, creation_date, answer_count, comment_count, favorite_count, view_count";
    static final LocalDate FIRST_EVENT = LocalDate.of(2024, 1, 1);
    static final int EVENT_DAYS = 180;
    static final int TENANTS = 2000;

    /** The codelab's tables: the questions of 2018. */
    static Layouts questions(Bench bench) {
        Layouts layouts = new Layouts(bench, "questions", "creation_date", "tags");
        bench.once("questions", () -> {
            bench.api.run(
                    "CREATE OR REPLACE TABLE bench.questions_plain AS SELECT " + QUESTION_COLUMNS + ", tags"
                            + " FROM `bigquery-public-data.stackoverflow.posts_questions` WHERE creation_date BETWEEN '2018-01-01' AND '2019-01-01'");
            bench.api.run(
                    "CREATE OR REPLACE TABLE bench.questions_partitioned PARTITION BY DATE(creation_date) AS SELECT * FROM bench.questions_plain");
            layouts.build();
        });
        return layouts;
    }

    /** An event log in which a few tenants, and a few users of each, make most of the events. */
    static Layouts events(Bench bench) {
        Layouts layouts = new Layouts(bench, "events", "happened", "tenant, user_id");
        bench.once("events", () -> {
            bench.duck.execute("COPY (" + eventRows((long) (10_000_000 * bench.scale)) + ") TO "
                    + bench.inBucket("events.parquet"));
            bench.api.run(
                    "LOAD DATA OVERWRITE bench.events_plain FROM FILES (format = 'PARQUET', uris = ['gs://bench/events.parquet'])");
            bench.api.run(
                    "CREATE OR REPLACE TABLE bench.tenants AS SELECT id, CONCAT('tenant-', CAST(id AS STRING)) AS name,"
                            + " MOD(id * 7, 400) AS region FROM UNNEST(GENERATE_ARRAY(0, " + TENANTS + ")) AS id");
            bench.duck.execute("CREATE SCHEMA IF NOT EXISTS bench; CREATE OR REPLACE TABLE bench.tenants AS FROM "
                    + bench.filesOf("tenants"));
            layouts.build();
        });
        return layouts;
    }

    static String eventRows(long count) {
        return """
                SELECT i AS id,
                  TIMESTAMPTZ '%s 00:00:00+00' + to_microseconds((hash(i, 1) %% (%d * 86400000000))::BIGINT) AS happened,
                  floor(%d * pow(hash(i, 2) / 1.8446744073709552e19, 4))::BIGINT AS tenant,
                  floor(100000 * pow(hash(i, 3) / 1.8446744073709552e19, 2))::BIGINT AS user_id,
                  ['view', 'view', 'view', 'click', 'click', 'search', 'cart', 'buy'][1 + (hash(i, 4) %% 8)::INT] AS kind,
                  '/catalog/' || hash(i, 5) %% 500 || '/item/' || hash(i, 6) %% 100000 AS page,
                  (hash(i, 7) %% 100000) / 100.0 AS amount,
                  (hash(i, 8) %% 3000)::BIGINT AS latency
                FROM range(%d) AS numbers(i)""".formatted(FIRST_EVENT, EVENT_DAYS, TENANTS, count);
    }

    void createTable() {
        bench.api.run("CREATE OR REPLACE TABLE bench." + name + " PARTITION BY DATE(" + time + ") CLUSTER BY "
                + clustering + " AS SELECT * FROM bench." + name + "_plain");
    }

    void copyToHiveFolders() {
        bench.duck.execute(
                "COPY (SELECT *, " + time + "::DATE AS day FROM " + name + "_unsorted ORDER BY day, " + clustering
                        + ") TO " + bench.path(name + "-hive") + " (FORMAT parquet, PARTITION_BY (day), OVERWRITE)");
    }

    private void build() {
        createTable();
        // A TIMESTAMP with no zone is DuckDB's faster type.
        bench.duck.execute("COPY (SELECT * REPLACE (" + time + "::TIMESTAMP AS " + time + ") FROM "
                + bench.filesOf(name + "_plain") + ") TO " + bench.path(name + "-unsorted.parquet"));
        view("unsorted", bench.path(name + "-unsorted.parquet"));
        String sorted = "FROM " + name + "_unsorted ORDER BY " + time + "::DATE, " + clustering;
        bench.duck.execute("COPY (" + sorted + ") TO " + bench.path(name + "-sorted.parquet"));
        view("sorted", bench.path(name + "-sorted.parquet"));
        copyToHiveFolders();
        view("hive", "read_parquet(" + bench.path(name + "-hive/*/*.parquet") + ", hive_partitioning = true)");
        bench.duck.execute("CREATE OR REPLACE TABLE " + name + "_native AS " + sorted + "; CHECKPOINT");
    }

    private void view(String layout, String source) {
        bench.duck.execute("CREATE OR REPLACE VIEW " + name + "_" + layout + " AS FROM " + source);
    }

    Race.Runner coppice(String suffix) {
        return sql -> bench.api.runner().run(withoutDays(sql).replace("@table", "bench." + name + suffix));
    }

    Race.Runner duck(String layout) {
        return bench.duck.runner(sql -> (layout.equals("hive")
                        ? DAYS.matcher(sql).replaceAll("AND day BETWEEN '$1' AND '$2'")
                        : withoutDays(sql))
                .replace("@table", name + "_" + layout));
    }

    Race.Runner duckOnTheSameFiles(String suffix) {
        view("same" + suffix, bench.filesOf(name + suffix));
        return duck("same" + suffix);
    }

    private static String withoutDays(String sql) {
        return DAYS.matcher(sql).replaceAll("");
    }
}
