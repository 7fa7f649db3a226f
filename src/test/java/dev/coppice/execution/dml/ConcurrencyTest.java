package dev.coppice.execution.dml;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.common.CoppiceException;
import dev.coppice.job.Job;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Many clients at once, with re-clustering behind them. Each client's choices follow from the seed. For a long run, set
 * {@code coppice.concurrency.seconds}, and perhaps {@code .clients} and {@code .seed}.
 */
class ConcurrencyTest {
    private static final int CLIENTS = Integer.getInteger("coppice.concurrency.clients", 6);
    private static final int ACCOUNTS = 40;
    private static final int ROUNDS = 30;
    private static final int SECONDS = Integer.getInteger("coppice.concurrency.seconds", 0);
    private static final long SEED = Long.getLong("coppice.concurrency.seed", 1);

    private final TestWarehouse warehouse = new TestWarehouse(0);
    private final AtomicLong movesDone = new AtomicLong();
    private final AtomicLong appendsDone = new AtomicLong();
    private final AtomicLong upsertsDone = new AtomicLong();

    private final Multiset<String> counts = ConcurrentHashMultiset.create();

    private record Action(String name, Consumer<Random> work) {}

    @AfterEach
    void close() {
        warehouse.close();
    }

    @Test
    void clientsThatAlterOneTableAllSucceed() {
        warehouse.run("CREATE TABLE t (k INT64)");
        String script = "ALTER TABLE t SET OPTIONS (description = 'd%d_%d');";
        IntStream.range(0, CLIENTS)
                .mapToObj(client -> warehouse.start(IntStream.range(0, ROUNDS)
                                .mapToObj(round -> String.format(Locale.ROOT, script, client, round))
                                .collect(Collectors.joining())
                        + "ALTER TABLE t ADD COLUMN c" + client + " INT64"))
                .toList()
                .forEach(Job::join);

        assertThat(warehouse
                        .run("SELECT COUNT(*) FROM d.INFORMATION_SCHEMA.COLUMNS")
                        .value())
                .isEqualTo(CLIENTS + 1L);
    }

    @Test
    void everyReadSeesOneVersionAndNoChangeIsLost() {
        warehouse.run("CREATE TABLE accounts PARTITION BY RANGE_BUCKET(id, GENERATE_ARRAY(0, 100, 10)) CLUSTER BY id AS"
                + " SELECT id, 0 AS balance, 0 AS moves, FALSE AS appended FROM UNNEST(GENERATE_ARRAY(0, "
                + (ACCOUNTS - 1) + ")) AS id;"
                + "CREATE TABLE counters (key INT64, n INT64) CLUSTER BY key");
        ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
        try {
            IntStream.range(0, CLIENTS)
                    .mapToObj(client ->
                            CompletableFuture.runAsync(() -> act(new Random(SEED * CLIENTS + client)), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            pool.shutdownNow();
        }
        if (SECONDS > 0) {
            System.out.println(CLIENTS + " clients in " + SECONDS + " s: " + counts);
        }
        warehouse.restart();

        assertThat(totals()).containsExactly(0L, 2 * movesDone.get(), appendsDone.get());
        assertThat(warehouse
                        .run("SELECT IFNULL(SUM(n), 0), COUNT(*) - COUNT(DISTINCT key) FROM counters")
                        .rows()
                        .get(0))
                .containsExactly(upsertsDone.get(), 0L);
    }

    private void act(Random random) {
        List<Action> actions = List.of(
                new Action("read", this::read), new Action("read", this::read),
                new Action("append", this::append), new Action("append", this::append),
                new Action("update", this::move), new Action("transaction", this::moveInTransaction),
                new Action("merge", this::upsert), new Action("replace", this::replace),
                new Action("clone", this::cloneAndDrop), new Action("recluster", any -> recluster()));
        Stopwatch watch = Stopwatch.createStarted();
        for (int round = 0; SECONDS > 0 ? watch.elapsed().toSeconds() < SECONDS : round < ROUNDS; round++) {
            Action action = actions.get(random.nextInt(actions.size()));
            action.work.accept(random);
            counts.add(action.name);
        }
    }

    /** The text is always the same, so the cache answers whenever it thinks that it may. */
    private void read(Random random) {
        long moves = movesDone.get();
        long appends = appendsDone.get();
        List<Object> totals = totals();
        assertThat(totals.get(0)).isEqualTo(0L);
        assertThat((Long) totals.get(1)).isEven().isGreaterThanOrEqualTo(2 * moves);
        assertThat((Long) totals.get(2)).isGreaterThanOrEqualTo(appends);
    }

    private List<Object> totals() {
        return warehouse
                .run("SELECT SUM(balance), SUM(moves), COUNTIF(appended) FROM accounts")
                .rows()
                .get(0);
    }

    private void append(Random random) {
        warehouse.run("INSERT accounts VALUES (" + random.nextInt(ACCOUNTS) + ", 0, 0, TRUE)");
        appendsDone.incrementAndGet();
    }

    private void move(Random random) {
        int from = random.nextInt(ACCOUNTS - 1);
        warehouse.run("UPDATE accounts SET balance = balance + IF(id = " + from + ", -5, 5), moves = moves + 1"
                + " WHERE NOT appended AND id IN (" + from + ", " + (ACCOUNTS - 1) + ")");
        movesDone.incrementAndGet();
    }

    private void moveInTransaction(Random random) {
        String update = "UPDATE accounts SET balance = balance + %d, moves = moves + 1 WHERE NOT appended AND id = %d;";
        String script = "BEGIN TRANSACTION;"
                + String.format(Locale.ROOT, update + update, -7, random.nextInt(ACCOUNTS), 7, random.nextInt(ACCOUNTS))
                + "COMMIT";
        if (succeeds(script, "Transaction is aborted due to concurrent update")) {
            movesDone.incrementAndGet();
        }
    }

    private void upsert(Random random) {
        warehouse.run("MERGE counters USING (SELECT " + random.nextInt(5) + " AS wanted) ON key = wanted"
                + " WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (wanted, 1)");
        upsertsDone.incrementAndGet();
    }

    private void replace(Random random) {
        warehouse.run("CREATE OR REPLACE TABLE report AS SELECT id, balance FROM accounts");
        succeeds(
                "INSERT report VALUES (0, 1), (0, -1); DELETE report WHERE balance = 0;"
                        + "ASSERT (SELECT IFNULL(SUM(balance), 0) FROM report) = 0",
                "Not found: Table");
        if (random.nextBoolean()) {
            warehouse.run("DROP TABLE IF EXISTS report");
        }
    }

    private void cloneAndDrop(Random random) {
        String name = "clone_" + Long.toUnsignedString(random.nextLong());
        warehouse.run("CREATE TABLE " + name + " CLONE accounts");
        move(random);
        assertThat(warehouse.run("SELECT SUM(balance) FROM " + name).value()).isEqualTo(0L);
        warehouse.run("DROP TABLE " + name);
    }

    private void recluster() {
        warehouse.clock().advance(Duration.ofMinutes(1));
        warehouse.get(Maintenance.class).catchUp();
    }

    private boolean succeeds(String sql, String allowedError) {
        try {
            warehouse.run(sql);
            return true;
        } catch (CoppiceException e) {
            assertThat(e).hasMessageContaining(allowedError);
            counts.add("refused: " + allowedError);
            return false;
        }
    }
}
