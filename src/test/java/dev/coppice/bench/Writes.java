package dev.coppice.bench;

import dev.coppice.common.ByteSizes;
import dev.coppice.testing.Folders;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Builds and loads against DuckDB's COPY to Parquet, and DML against DuckDB's on its own storage. */
final class Writes {
    private static final Race.Rounds ROUNDS = new Race.Rounds(1, 3);
    private static final String CREATE = "CREATE OR REPLACE TABLE written ";
    private static final String LOAD =
            "LOAD DATA OVERWRITE written FROM FILES (format = '%s', uris = ['gs://bench/%s']%s)";
    private static final String COLUMNS_OF_ORDERS = """
            {id: BIGINT, kind: VARCHAR, amount: DOUBLE, quantity: BIGINT, discount: DOUBLE, product: BIGINT, weight: DOUBLE,
            created: TIMESTAMP, store: BIGINT, country: VARCHAR, channel: VARCHAR}""";

    /** Left to detect them, DuckDB takes hexadecimal ids for UUIDs, and fails on a time that has no fraction. */
    private static final String COLUMNS_OF_EVENTS = """
            {id: VARCHAR, kind: VARCHAR, amount: DOUBLE, latency: BIGINT, session_id: VARCHAR, url: VARCHAR, payload: VARCHAR,
            params: 'STRUCT(key VARCHAR, value STRUCT(string_value VARCHAR, int_value BIGINT))[]', created: TIMESTAMP,
            account: VARCHAR, user_id: VARCHAR, store: BIGINT, country: VARCHAR, channel: VARCHAR}""";

    /**
     * Coppice makes the table {@code written}, and DuckDB copies the rows of a query.
     *
     * @param folders the options of a COPY to Hive folders, or empty for one file
     */
    private record Write(String name, String ours, String theirs, String folders) {
        Write(String name, String ours, String theirs) {
            this(name, ours, theirs, "");
        }
    }

    private final Shop shop;
    private final Bench bench;

    private Writes(Shop shop) {
        this.shop = shop;
        // A folder of its own, so that the queries' tables never change.
        bench = new Bench(shop.bench().options, shop.bench().folder.getFileName() + "-writes");
    }

    static void run(Shop shop, Report report) {
        Writes writes = new Writes(shop);
        writes.prepare();
        Report.heading("Writes, in ms", "Work", "Coppice", "DuckDB", "Ratio", "Size", "DuckDB's size");
        Report.Target target = Report.Target.ofEach(1.3);
        report.summarize("A new process's first build", "COPY to Parquet", target, writes.firstBuilds());
        try (ServerProcess server = writes.bench.newProcess();
                Duck duck = writes.bench.openDuck()) {
            Api api = server.connect();
            report.summarize("Writes and loads", "COPY to Parquet", target, writes.warm(api, duck));
            report.summarize("DML of 1% of the rows", "Own storage", Report.Target.NONE, writes.dml(api, duck));
        }
    }

    private void prepare() {
        List<String> statements = new ArrayList<>();
        for (Facts table : shop.facts()) {
            String source = bench.inBucket(table.name() + ".parquet");
            statements.add(table.copyTo(source));
            statements.add("COPY %s TO %s".formatted(Shop.readByDuck(source), plain(table)));
        }
        String events = plain(shop.events());
        String orders = plain(shop.orders());
        statements.add(
                "COPY (SELECT * EXCLUDE (params) FROM %s) TO %s".formatted(events, bench.inBucket("events.csv")));
        statements.add("COPY (SELECT * EXCLUDE (account, user_id) FROM %s LIMIT 50%%) TO %s"
                .formatted(orders, bench.inBucket("orders.jsonl")));
        statements.add("COPY (FROM %s LIMIT 25%%) TO %s".formatted(events, bench.inBucket("events.jsonl")));
        bench.prepare(statements, List.of(Bench.CREATE_DATASET, Shop.load("events", ""), Shop.load("orders", "")));
    }

    /** DuckDB's counterpart of a plain table. */
    private String plain(Facts table) {
        return bench.path(table.name() + ".parquet");
    }

    private Write build(String name, Facts table) {
        return new Write(
                name + " of " + table.name(),
                CREATE + table.layout() + " AS SELECT * FROM " + table.name(),
                "SELECT *, " + table.partition() + " AS part FROM " + plain(table),
                "PARTITION_BY (part), ORDER_BY (" + table.clustering() + ")");
    }

    private List<Report.Ratio> firstBuilds() {
        List<Report.Ratio> ratios = new ArrayList<>();
        for (Facts table : shop.facts()) {
            Write write = build("The first clustered build", table);
            if (bench.options.wants(write.name)) {
                try (ServerProcess server = bench.newProcess();
                        Duck duck = bench.openDuck()) {
                    ratios.add(race(server.connect(), duck, write, new Race.Rounds(0, 1)));
                }
            }
        }
        return ratios;
    }

    private List<Report.Ratio> warm(Api api, Duck duck) {
        return Stream.concat(
                        shop.facts().stream().map(table -> build("A clustered build", table)), otherWrites().stream())
                .filter(write -> bench.options.wants(write.name))
                .map(write -> race(api, duck, write, ROUNDS))
                .toList();
    }

    private List<Write> otherWrites() {
        String events = " FROM " + plain(shop.events());
        String orders = " FROM " + plain(shop.orders());
        return List.of(
                new Write("A plain copy of events", CREATE + "AS SELECT * FROM events", events),
                new Write("A plain copy of orders", CREATE + "AS SELECT * FROM orders", orders),
                new Write(
                        "Clustered only, by text",
                        CREATE + "CLUSTER BY url AS SELECT id, created, kind, url FROM events",
                        "SELECT id, created, kind, url" + events + " ORDER BY url"),
                new Write(
                        "2,000 partitions",
                        CREATE
                                + "PARTITION BY RANGE_BUCKET(product, GENERATE_ARRAY(0, 50000, 25)) AS SELECT * FROM orders",
                        "SELECT *, product // 25 AS part" + orders,
                        "PARTITION_BY (part)"),
                new Write(
                        "Two NUMERICs",
                        CREATE + "AS SELECT id, amount, amount * quantity AS total FROM orders",
                        "SELECT id, amount, amount * quantity AS total" + orders),
                new Write(
                        "An array and a struct",
                        CREATE + "AS SELECT id, [store, product] AS a, STRUCT(kind, channel, weight) AS s FROM orders",
                        "SELECT id, [store, product] AS a, {kind: kind, channel: channel, weight: weight} AS s"
                                + orders),
                new Write("Load CSV", LOAD.formatted("CSV", "events.csv", ""), "FROM " + bench.inBucket("events.csv")),
                new Write(
                        "Load JSON lines",
                        LOAD.formatted("JSON", "orders.jsonl", ""),
                        "FROM read_json(%s, columns = %s)"
                                .formatted(bench.inBucket("orders.jsonl"), COLUMNS_OF_ORDERS)),
                new Write(
                        "Load nested JSON lines",
                        LOAD.formatted("JSON", "events.jsonl", ""),
                        "FROM read_json(%s, columns = %s)"
                                .formatted(bench.inBucket("events.jsonl"), COLUMNS_OF_EVENTS)),
                new Write(
                        "Load Parquet",
                        LOAD.formatted("PARQUET", "orders.parquet", ""),
                        "FROM " + bench.inBucket("orders.parquet")),
                new Write(
                        "Load nested Parquet",
                        LOAD.formatted("PARQUET", "events.parquet", ", enable_list_inference = true"),
                        "FROM " + bench.inBucket("events.parquet")));
    }

    private Report.Ratio race(Api api, Duck duck, Write write, Race.Rounds rounds) {
        String target = write.folders.isEmpty() ? "written.parquet" : "written";
        String copy = "COPY (%s) TO %s (FORMAT parquet%s)"
                .formatted(
                        write.theirs,
                        bench.path(target),
                        write.folders.isEmpty() ? "" : ", OVERWRITE, " + write.folders);
        // One that a stopped run left may be partitioned in another way.
        api.run("DROP TABLE IF EXISTS written");
        double[] times = Race.tasks(rounds, () -> api.run(write.ours), () -> duck.execute(copy));
        String files = bench.path(write.folders.isEmpty() ? target : target + "/*/*.parquet");
        checkSame(api, duck, new Sql("SELECT COUNT(*) FROM written", "SELECT count(*) FROM " + files));
        long ours = api.table("written").get("numTotalPhysicalBytes").asLong();
        long theirs = Folders.size(bench.folder.resolve(target));
        api.run("DROP TABLE written");
        FileSystemUtils.deleteRecursively(bench.folder.resolve(target).toFile());
        return row(write.name, times, ByteSizes.format(ours), ByteSizes.format(theirs));
    }

    /** Each round changes other rows, but for the newest ones. */
    private List<Report.Ratio> dml(Api api, Duck duck) {
        Facts orders = shop.orders();
        record Change(String name, String sql) {}
        List<Change> changes = List.of(
                        new Change(
                                "UPDATE a scattered 1%",
                                "UPDATE changed SET quantity = quantity + 1 WHERE MOD(id, 100) = @round"),
                        new Change(
                                "UPDATE the newest 1%",
                                "UPDATE changed SET quantity = quantity + 1 WHERE id >= " + orders.rows() / 100 * 99),
                        new Change("MERGE a scattered 1%", """
                                MERGE INTO changed AS t USING (SELECT * REPLACE (id + @round AS id) FROM changes) AS s ON t.id = s.id
                                WHEN MATCHED THEN UPDATE SET quantity = s.quantity, amount = s.amount
                                WHEN NOT MATCHED THEN INSERT (id, created, store, quantity) VALUES (s.id, s.created, s.store, s.quantity)"""))
                .stream()
                .filter(change -> bench.options.wants(change.name))
                .toList();
        if (changes.isEmpty()) {
            return List.of();
        }
        // A tenth of the changes are new rows.
        String source =
                "; CREATE OR REPLACE TABLE changes AS SELECT * REPLACE (id + %d AS id) FROM changed WHERE MOD(id, 100) = 0"
                        .formatted(orders.rows() / 10);
        api.run("CREATE OR REPLACE TABLE changed " + orders.layout() + " AS SELECT * FROM orders" + source);
        duck.execute("CREATE OR REPLACE TABLE changed AS FROM %s ORDER BY %s, %s%s; CHECKPOINT"
                .formatted(plain(orders), orders.partition(), orders.clustering(), source));
        List<Report.Ratio> ratios = new ArrayList<>();
        for (Change change : changes) {
            AtomicInteger round = new AtomicInteger();
            double[] times = Race.tasks(
                    ROUNDS,
                    () -> api.run(change.sql.replace("@round", String.valueOf(round.incrementAndGet()))),
                    () -> duck.execute(change.sql.replace("@round", round.toString())));
            checkSame(api, duck, Sql.both("SELECT COUNT(*), SUM(quantity), SUM(amount) FROM changed"));
            ratios.add(row(change.name, times, "", ""));
        }
        return ratios;
    }

    private static void checkSame(Api api, Duck duck, Sql sql) {
        Race.checkSame(sql, Race.run(api.runner(), sql), Race.run(duck.runner(false), sql), 0);
    }

    private static Report.Ratio row(String name, double[] times, String ourSize, String theirSize) {
        Report.row(name, times[0], times[1], times[0] / times[1], ourSize, theirSize);
        return new Report.Ratio(name, times[0] / times[1]);
    }
}
