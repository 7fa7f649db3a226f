package dev.coppice.bench;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What analysts write. The seed picks the tables and columns, and each round the values. */
final class EverydayQueries {
    private static final Contest.Schedule SCHEDULE = new Contest.Schedule(1, 3, 0, 3);

    /** DuckDB's sketch has 64 registers, and so a standard error of 13%. */
    private static final double SKETCH_TOLERANCE = 0.5;

    private static final double SAMPLE_TOLERANCE = 0.1;

    private final Shop shop;
    private final Random seed;

    private EverydayQueries(Shop shop) {
        this.shop = shop;
        seed = shop.bench().options.random("everyday");
    }

    static void run(Shop shop, Report report) {
        EverydayQueries queries = new EverydayQueries(shop);
        List<Query> all = Stream.of(queries.totals(), queries.nested(), queries.text(), queries.journeys())
                .flatMap(List::stream)
                .toList();
        List<Contest.Result> results = shop.contest().run("Everyday queries", SCHEDULE, all);
        Contest.summarize(report, "Everyday", new Report.Target(1, 2), SCHEDULE, results);
        report.summarize(
                "Everyday, warm",
                "Best Parquet",
                Report.Target.NONE,
                Contest.ratios(results, result -> result.warm().toParquet()));
    }

    private List<Query> totals() {
        List<String> labels = Shop.shuffled(seed, List.of("kind", "country", "channel"));
        String period = Shop.pick(seed, List.of("ISOWEEK", "MONTH", "QUARTER"));
        String joined = table().name();
        return List.of(
                fixed(
                        "GROUP BY two short strings",
                        Sql.both("SELECT %s, %s, COUNT(*) FROM %s GROUP BY 1, 2")
                                .with(labels.get(0), labels.get(1), table().name())),
                // DuckDB keeps these in 64 bits. With 1 - discount it would take 128, and ten times as long.
                fixed(
                        "Rounded NUMERIC products",
                        new Sql(
                                        "SELECT %s, SUM(ROUND(amount * quantity * discount, 2)), SUM(ROUND(amount * NUMERIC '1.19', 2)) FROM orders GROUP BY 1",
                                        "SELECT %s, sum(round(amount * quantity * discount, 2)), sum(round(amount * 1.19, 2)) FROM orders GROUP BY 1")
                                .with(label())),
                fixed(
                        "APPROX_COUNT_DISTINCT",
                        SKETCH_TOLERANCE,
                        Sql.both("SELECT channel, APPROX_COUNT_DISTINCT(user_id) FROM %s GROUP BY 1")
                                .with(table().name())),
                fixed(
                        "Percentiles",
                        SAMPLE_TOLERANCE,
                        new Sql(
                                        "SELECT %s, q[OFFSET(50)], q[OFFSET(95)] FROM (SELECT %1$s, APPROX_QUANTILES(latency, 100) AS q FROM events GROUP BY 1)",
                                        "SELECT %s, q[1], q[2] FROM (SELECT %1$s, approx_quantile(latency, [0.5, 0.95]) AS q FROM events GROUP BY 1)")
                                .with(Shop.pick(seed, List.of("kind", "channel")))),
                fixed(
                        "Date truncation and a running total",
                        new Sql("""
                                SELECT period, revenue, SUM(revenue) OVER (ORDER BY period)
                                FROM (SELECT DATE_TRUNC(DATE(created), %1$s) AS period, SUM(amount) AS revenue FROM %3$s GROUP BY 1)""", """
                                SELECT period, revenue, sum(revenue) OVER (ORDER BY period)
                                FROM (SELECT date_trunc('%2$s', created)::DATE AS period, sum(amount) AS revenue FROM %3$s GROUP BY 1)""").with(period, period.replace("ISO", ""), table().name())),
                new Query("Conditional counts by hour", random -> new Sql("""
                                SELECT EXTRACT(HOUR FROM created), COUNTIF(kind = 'returned'), AVG(IF(quantity > %d, weight, NULL)),
                                  SAFE_DIVIDE(COUNTIF(discount > 0), COUNT(*)) FROM orders GROUP BY 1""", """
                                SELECT hour(created), count(*) FILTER (kind = 'returned'), avg(weight) FILTER (quantity > %d),
                                  count(*) FILTER (discount > 0) / count(*) FROM orders GROUP BY 1""").with(random.nextInt(1, 5))),
                new Query("A join to a dimension", random -> Sql.both("""
                                SELECT a.plan, t.channel, COUNT(*), SUM(t.amount) FROM %s AS t JOIN accounts AS a USING (account)
                                WHERE a.region != %d GROUP BY 1, 2""").with(joined, random.nextInt(Shop.REGIONS))),
                fixed("A join of two large tables", Sql.both("""
                        WITH visits AS (SELECT account, COUNT(*) AS n FROM events WHERE kind = 'view' GROUP BY 1)
                        SELECT o.%s, COUNT(*), COUNT(v.n), MAX(v.n) FROM orders AS o LEFT JOIN visits AS v USING (account) GROUP BY 1""").with(label())),
                fixed("A CTE used four times", Sql.both("""
                        WITH spend AS (SELECT account, channel, SUM(amount) AS total, COUNT(*) AS n FROM %s GROUP BY 1, 2)
                        SELECT channel, COUNT(*), SUM(total), (SELECT SUM(total) FROM spend), (SELECT MAX(n) FROM spend)
                        FROM spend WHERE n > (SELECT AVG(n) FROM spend) GROUP BY 1""").with(table().name())),
                new Query("Top N of each group", random -> Sql.both("""
                        SELECT channel, product, SUM(quantity) AS sold FROM orders GROUP BY 1, 2
                        QUALIFY ROW_NUMBER() OVER (PARTITION BY channel ORDER BY SUM(quantity) DESC, product) <= %d""").with(random.nextInt(3, 10))));
    }

    private List<Query> nested() {
        return List.of(
                fixed(
                        "A lookup in a key/value array",
                        new Sql(
                                        "SELECT (SELECT value.string_value FROM UNNEST(params) WHERE key = '%s'), COUNT(*) FROM events GROUP BY 1",
                                        "SELECT list_filter(params, lambda p: p.key = '%s')[1].value.string_value, count(*) FROM events GROUP BY 1")
                                .with(Shop.pick(seed, List.of("source", "campaign", "variant")))),
                fixed(
                        "UNNEST",
                        new Sql(
                                "SELECT p.key, COUNT(*), SUM(p.value.int_value) FROM events, UNNEST(params) AS p GROUP BY 1",
                                "SELECT p.key, count(*), sum(p.value.int_value) FROM (SELECT unnest(params) AS p FROM events) GROUP BY 1")),
                ofAPeriod(
                        "JSON_VALUE",
                        shop.events(),
                        new Sql(
                                        "SELECT JSON_VALUE(payload, '%s'), SUM(CAST(JSON_VALUE(payload, '$.items') AS INT64)) FROM events WHERE %%s GROUP BY 1",
                                        "SELECT payload ->> '%s', sum((payload ->> '$.items')::BIGINT) FROM events WHERE %%s GROUP BY 1")
                                .with(Shop.pick(seed, List.of("$.plan", "$.app.os", "$.app.version")))));
    }

    private List<Query> text() {
        return List.of(
                fixed("Numbers to text", Sql.both("""
                                SELECT CONCAT(CAST(store AS STRING), '-', CAST(quantity AS STRING)) AS code, COUNT(*) AS n, MAX(CAST(%s AS STRING))
                                FROM orders GROUP BY 1 ORDER BY n DESC, code LIMIT 20""").with(Shop.pick(seed, List.of("id", "product")))),
                fixed(
                        "A regular expression",
                        new Sql(
                                        "SELECT REGEXP_EXTRACT(url, r'%s'), COUNT(*) FROM events GROUP BY 1",
                                        "SELECT nullif(regexp_extract(url, '%s', 1), ''), count(*) FROM events GROUP BY 1")
                                .with(Shop.pick(
                                        seed, List.of("/([a-z]+)/\\d+", "utm_source=(\\w+)", "\\.(site\\d+)\\.")))),
                fixed(
                        "NET.HOST",
                        new Sql(
                                "SELECT NET.HOST(url), COUNT(*) FROM events GROUP BY 1",
                                "SELECT regexp_extract(url, '://([^/:?#]+)', 1), count(*) FROM events GROUP BY 1")),
                new Query(
                        "LIKE over hex text",
                        random -> Sql.both("SELECT COUNT(*), MAX(created) FROM events WHERE id LIKE '%%%03x%%'")
                                .with(random.nextInt(4096))),
                ofAPeriod(
                        "A cryptographic hash",
                        shop.events(),
                        new Sql(
                                        "SELECT SUBSTR(TO_HEX(%s(session_id)), 1, 1), COUNT(*) FROM events WHERE %%s GROUP BY 1",
                                        "SELECT left(%s(session_id), 1), count(*) FROM events WHERE %%s GROUP BY 1")
                                .with(Shop.pick(seed, List.of("MD5", "SHA256")))),
                fixed(
                        "A sample by fingerprint",
                        SAMPLE_TOLERANCE,
                        new Sql(
                                "SELECT COUNT(*), AVG(latency) FROM events WHERE MOD(FARM_FINGERPRINT(id), 10) = 0",
                                "SELECT count(*), avg(latency) FROM events WHERE hash(id) % 10 = 0")));
    }

    private List<Query> journeys() {
        Facts active = table();
        Facts sessions = table();
        return List.of(
                fixed("ARRAY_AGG with LIMIT 1", new Sql("""
                                SELECT latest.kind, COUNT(*), SUM(latest.store) FROM (
                                  SELECT ARRAY_AGG(STRUCT(kind, store) ORDER BY created DESC LIMIT 1)[OFFSET(0)] AS latest FROM %s GROUP BY user_id)
                                GROUP BY 1""", """
                                SELECT kind, count(*), sum(store) FROM (
                                  SELECT arg_max(kind, created) AS kind, arg_max(store, created) AS store FROM %s GROUP BY user_id)
                                GROUP BY 1""").with(table().name())),
                ofAPeriod(
                        "Daily active users",
                        active,
                        Sql.both("SELECT CAST(created AS DATE), COUNT(DISTINCT user_id) FROM %s WHERE %%s GROUP BY 1")
                                .with(active.name())),
                ofAPeriod("Sessions by a window", sessions, new Sql("""
                        SELECT channel, COUNTIF(previous IS NULL OR created > TIMESTAMP_ADD(previous, INTERVAL 30 MINUTE)) FROM (
                          SELECT channel, created, LAG(created) OVER (PARTITION BY user_id ORDER BY created) AS previous FROM %s WHERE %%s)
                        GROUP BY 1""", """
                        SELECT channel, count(*) FILTER (previous IS NULL OR created > previous + INTERVAL 30 MINUTE) FROM (
                          SELECT channel, created, lag(created) OVER (PARTITION BY user_id ORDER BY created) AS previous FROM %s WHERE %%s)
                        GROUP BY 1""").with(sessions.name())),
                fixed("A funnel", new Sql("""
                        SELECT COUNT(viewed), COUNTIF(carted > viewed), COUNTIF(carted > viewed AND bought > carted) FROM (
                          SELECT MIN(IF(kind = 'view', created, NULL)) AS viewed, MIN(IF(kind = 'cart', created, NULL)) AS carted,
                            MIN(IF(kind = 'buy', created, NULL)) AS bought FROM events GROUP BY user_id)""", """
                        SELECT count(viewed), count_if(carted > viewed), count_if(carted > viewed AND bought > carted) FROM (
                          SELECT min(if(kind = 'view', created, NULL)) AS viewed, min(if(kind = 'cart', created, NULL)) AS carted,
                            min(if(kind = 'buy', created, NULL)) AS bought FROM events GROUP BY user_id)""")),
                fixed("Cohorts", new Sql("""
                        WITH firsts AS (SELECT account, DATE_TRUNC(DATE(MIN(created)), MONTH) AS cohort FROM %s GROUP BY 1)
                        SELECT cohort, DATE_DIFF(DATE(created), cohort, MONTH), COUNT(DISTINCT account)
                        FROM %1$s JOIN firsts USING (account) GROUP BY 1, 2""", """
                        WITH firsts AS (SELECT account, date_trunc('month', min(created))::DATE AS cohort FROM %s GROUP BY 1)
                        SELECT cohort, date_diff('month', cohort, created::DATE), count(DISTINCT account)
                        FROM %1$s JOIN firsts USING (account) GROUP BY 1, 2""").with(table().name())));
    }

    private static Query fixed(String name, Sql sql) {
        return fixed(name, 0, sql);
    }

    private static Query fixed(String name, double tolerance, Sql sql) {
        return new Query(name, tolerance, random -> sql);
    }

    /** The query's one gap takes a filter for any third of the table's days. */
    private static Query ofAPeriod(String name, Facts table, Sql sql) {
        return new Query(name, random -> sql.with(table.during(random, table.days() / 3)));
    }

    private Facts table() {
        return Shop.pick(seed, shop.facts());
    }

    private String label() {
        return Shop.pick(seed, List.of("kind", "country", "channel"));
    }
}
