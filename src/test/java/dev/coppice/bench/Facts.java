package dev.coppice.bench;

import java.time.LocalDate;
import java.util.List;
import java.util.Random;

/**
 * The shape of one large table. Its rows arrive in the order of {@code created}, which is unique, and each user belongs
 * to one account.
 *
 * @param skew the power that a uniform draw is raised to; at 1, all accounts are alike
 * @param nulls the share of NULLs in the columns that have them
 */
record Facts(
        Kind kind,
        long rows,
        LocalDate first,
        int days,
        Partitioning partitioning,
        String clustering,
        KeyType accountType,
        int accounts,
        KeyType userType,
        int usersPerAccount,
        int stores,
        int countries,
        double skew,
        double nulls,
        int salt) {

    enum Kind {
        EVENTS,
        ORDERS
    }

    enum Partitioning {
        DAY,
        MONTH,
        RANGE
    }

    private static final int STORES_PER_PARTITION = 10;
    private static final List<String> CLUSTERINGS =
            List.of("account", "account, user_id", "account, created", "kind, account", "user_id", "user_id, kind");

    private static final String MACROS = """
            CREATE OR REPLACE TEMP MACRO u(i, k) AS (hash(i * 64 + k + %d::BIGINT * 1000000007) >> 11) / 9007199254740992;
            CREATE OR REPLACE TEMP MACRO below(n, x) AS floor(n * x)::BIGINT;
            CREATE OR REPLACE TEMP MACRO pick(choices, x) AS choices[1 + below(len(choices), x * x)];
            CREATE OR REPLACE TEMP MACRO sometimes(x, v) AS CASE WHEN x >= %s THEN v END;
            CREATE OR REPLACE TEMP MACRO param(k, s, n) AS {key: k, value: {string_value: s::VARCHAR, int_value: n::BIGINT}};
            """;

    private static final String EVENT_COLUMNS = """
            md5(i::VARCHAR) AS id,
            pick(['view', 'click', 'search', 'cart', 'checkout', 'buy'], u(i, 10)) AS kind,
            sometimes(u(i, 11), (below(50000, pow(u(i, 12), 3)) / 100)::DECIMAL(18, 2)) AS amount,
            below(5000, u(i, 13) * u(i, 14)) AS latency,
            printf('%016x', hash(person * 100000 + i // 20000)) AS session_id,
            'https://' || pick(['www', 'shop', 'm', 'help', 'blog'], u(i, 15)) || '.site' || below(40, pow(u(i, 16), 3))
              || '.example/' || pick(['item', 'category', 'article', 'offer', 'review'], u(i, 17)) || '/'
              || below(100000, pow(u(i, 18), 2))
              || if(u(i, 19) < 0.3, '?utm_source=' || pick(['mail', 'ads', 'social'], u(i, 20)), '') AS url,
            sometimes(u(i, 21), '{"plan":"' || pick(['free', 'team', 'business'], u(i, 22)) || '","items":' || below(12, u(i, 23))
              || ',"app":{"os":"' || pick(['android', 'ios', 'windows', 'linux'], u(i, 24)) || '","version":"4.'
              || below(30, u(i, 25)) || '"}}') AS payload,
            [param('source', pick(['direct', 'organic', 'paid', 'referral'], u(i, 26)), NULL),
              param('engaged_ms', NULL, below(60000, u(i, 27))),
              param('campaign', 'campaign_' || below(200, pow(u(i, 28), 2)), NULL),
              param('scroll', NULL, below(100, u(i, 29))),
              param('variant', pick(['a', 'b', 'c'], u(i, 30)), NULL)][1 + below(2, u(i, 31)):3 + below(3, u(i, 32))] AS params""";

    private static final String ORDER_COLUMNS = """
            i AS id,
            pick(['delivered', 'shipped', 'paid', 'placed', 'returned', 'cancelled'], u(i, 10)) AS kind,
            (1 + below(90000, pow(u(i, 11), 2)) / 100)::DECIMAL(18, 2) AS amount,
            (1 + below(20, pow(u(i, 12), 3)))::INTEGER AS quantity,
            (below(30, pow(u(i, 13), 2)) / 100)::DECIMAL(18, 2) AS discount,
            below(50000, pow(u(i, 14), 2)) AS product,
            sometimes(u(i, 15), below(200000, u(i, 16)) / 7) AS weight""";

    static Facts draw(Kind kind, long rows, Partitioning partitioning, KeyType accountType, Random random) {
        int accounts = spread(random, 500, Shop.ACCOUNTS);
        return new Facts(
                kind,
                rows,
                LocalDate.of(2021, 1, 1).plusDays(random.nextInt(700)),
                partitioning == Partitioning.DAY ? spread(random, 60, 400) : spread(random, 300, 1200),
                partitioning,
                Shop.pick(random, CLUSTERINGS),
                accountType,
                accounts,
                Shop.pick(random, List.of(KeyType.values())),
                spread(random, 50_000, 500_000) / accounts,
                spread(random, 200, 2000),
                spread(random, 8, 150),
                random.nextInt(10, 41) / 10.0,
                random.nextInt(40) / 100.0,
                random.nextInt(1_000_000));
    }

    /** As likely to be in one order of magnitude as in another. */
    private static int spread(Random random, int least, int most) {
        return (int) (least * Math.pow((double) most / least, random.nextDouble()));
    }

    String name() {
        return kind == Kind.EVENTS ? "events" : "orders";
    }

    /** DuckDB's statements that write the rows, in the order of their arrival. */
    String copyTo(String target) {
        return MACROS.formatted(salt, nulls)
                + """
                COPY (SELECT %s,
                  TIMESTAMPTZ '%s 00:00:00+00' + to_microseconds(i * %d + below(%3$d, u(i, 3))) AS created,
                  %s AS account, %s AS user_id, below(%d, u(i, 4)) AS store,
                  sometimes(u(i, 5), chr((65 + nation %% 26)::INT) || chr((65 + nation // 26)::INT)) AS country,
                  pick(['web', 'android', 'ios', 'partner', 'kiosk'], u(i, 6)) AS channel
                FROM (SELECT i, below(%d, pow(u(i, 0), %s)) AS holder, holder + %7$d * below(%d, pow(u(i, 1), 2)) AS person,
                  below(%d, pow(u(i, 2), 3)) AS nation FROM range(%d) AS numbers(i))) TO %s""".formatted(
                                kind == Kind.EVENTS ? EVENT_COLUMNS : ORDER_COLUMNS,
                                first,
                                microsPerRow(),
                                accountType.of("holder"),
                                userType.of("person"),
                                stores,
                                accounts,
                                skew,
                                usersPerAccount,
                                countries,
                                rows,
                                target);
    }

    private long microsPerRow() {
        return days * 86_400_000_000L / rows;
    }

    LocalDate dayOf(long row) {
        return first.plusDays(row * microsPerRow() / 86_400_000_000L);
    }

    /** GoogleSQL's clauses. */
    String layout() {
        String partitions = switch (partitioning) {
            case DAY -> "DATE(created)";
            case MONTH -> "TIMESTAMP_TRUNC(created, MONTH)";
            case RANGE -> "RANGE_BUCKET(store, GENERATE_ARRAY(0, %d, %d))".formatted(stores, STORES_PER_PARTITION);
        };
        return "PARTITION BY " + partitions + " CLUSTER BY " + clustering;
    }

    /** A row's partition, in DuckDB's SQL. Hive folders have it as the column {@code part}. */
    String partition() {
        return switch (partitioning) {
            case DAY -> "created::DATE";
            case MONTH -> "date_trunc('month', created)::DATE";
            case RANGE -> "store // " + STORES_PER_PARTITION;
        };
    }

    /** A filter on the partitioning column, for so many days or as large a share of the stores. */
    String slice(Random random, int length) {
        if (partitioning != Partitioning.RANGE) {
            return during(random, length);
        }
        int count = Math.max(1, stores * length / days);
        int least = random.nextInt(stores - count);
        int most = least + count - 1;
        return "store BETWEEN %d AND %d".formatted(least, most)
                + Sql.onHive("AND part BETWEEN %d AND %d"
                        .formatted(least / STORES_PER_PARTITION, most / STORES_PER_PARTITION));
    }

    String during(Random random, int length) {
        return during(first.plusDays(random.nextInt(days - length)), length);
    }

    String during(LocalDate start, int length) {
        String filter = "created >= '%s' AND created < '%s'".formatted(start, start.plusDays(length));
        return partitioning == Partitioning.RANGE
                ? filter
                : filter
                        + Sql.onHive("AND part BETWEEN '%s' AND '%s'"
                                .formatted(
                                        partitioning == Partitioning.DAY ? start : start.withDayOfMonth(1),
                                        start.plusDays(length - 1)));
    }

    /** The key that the table is clustered for. */
    String key() {
        return clustering.startsWith("user_id") ? "user_id" : "account";
    }

    KeyType keyType() {
        return key().equals("account") ? accountType : userType;
    }

    /** The rank of an account, or of its busiest user. Busy ones are asked for more often, but not the very busiest. */
    long someRank(Random random) {
        return 5 + (long) ((accounts - 5) * Math.pow(random.nextDouble(), 2));
    }

    String someKey(Random random) {
        return keyType().literal(someRank(random));
    }
}
