package dev.coppice.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A seed's tables: wide events, narrow orders, and the small table {@code accounts} that both join to. */
record Shop(Bench bench, Facts events, Facts orders) {
    static final int ACCOUNTS = 20_000;
    static final int REGIONS = 400;

    static Shop draw(Options options) {
        Random random = options.random("tables");
        List<Facts.Partitioning> partitionings = shuffled(random, List.of(Facts.Partitioning.values()));
        KeyType accountType = pick(random, List.of(KeyType.values()));
        long events = (long) (random.nextInt(2_000, 3_000) * 1000 * options.scale());
        long orders = (long) (random.nextInt(2_000, 5_000) * 1000 * options.scale());
        Shop shop = new Shop(
                new Bench(options, "seed-" + options.seed()),
                Facts.draw(Facts.Kind.EVENTS, events, partitionings.get(0), accountType, random),
                Facts.draw(Facts.Kind.ORDERS, orders, partitionings.get(1), accountType, random));
        shop.describe();
        return shop;
    }

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static <T> List<T> shuffled(Random random, List<T> values) {
        List<T> copy = new ArrayList<>(values);
        Collections.shuffle(copy, random);
        return copy;
    }

    List<Facts> facts() {
        return List.of(events, orders);
    }

    private void describe() {
        Report.heading("The tables", "Table", "Rows", "Days", "Layout", "Accounts", "Users", "Skew", "NULLs");
        for (Facts table : facts()) {
            Report.row(
                    table.name(),
                    table.rows(),
                    table.days(),
                    "`" + table.layout() + "`",
                    table.accounts() + " " + table.accountType(),
                    table.accounts() * table.usersPerAccount() + " " + table.userType(),
                    table.skew(),
                    table.nulls());
        }
    }

    /** Over the tables as each contestant keeps them, which are made if they are not there. */
    Contest contest() {
        List<String> duck = new ArrayList<>();
        List<String> coppice = new ArrayList<>(List.of(Bench.CREATE_DATASET, load("accounts", "")));
        duck.add("""
                CREATE OR REPLACE TABLE accounts AS SELECT %s AS account, 'Account ' || i AS name, i * 7 %% %d AS region,
                  ['free', 'team', 'business', 'trial'][1 + (hash(i) %% 4)::INT] AS plan FROM range(%d) AS numbers(i);
                COPY accounts TO %s""".formatted(events.accountType().of("i"), REGIONS, ACCOUNTS, source("accounts")));
        for (Facts table : facts()) {
            duck.add(table.copyTo(source(table.name())));
            duck.add("CREATE OR REPLACE TABLE %s AS FROM %s ORDER BY %s, %s, created; CHECKPOINT"
                    .formatted(table.name(), readByDuck(source(table.name())), table.partition(), table.clustering()));
            for (ParquetLayout layout : ParquetLayout.values()) {
                duck.add(layout.copy(bench, table));
            }
            coppice.add(load(table.name(), table.layout()));
        }
        bench.prepare(duck, coppice);
        return new Contest(bench, facts());
    }

    /** A TIMESTAMP with no zone is DuckDB's faster type. */
    static String readByDuck(String file) {
        return "(SELECT * REPLACE (created::TIMESTAMP AS created) FROM " + file + ")";
    }

    static String load(String table, String layout) {
        return "LOAD DATA OVERWRITE %s %s FROM FILES (format = 'PARQUET', enable_list_inference = true, uris = ['gs://bench/%1$s.parquet'])"
                .formatted(table, layout);
    }

    private String source(String table) {
        return bench.inBucket(table + ".parquet");
    }
}
