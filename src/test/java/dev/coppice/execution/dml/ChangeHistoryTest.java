package dev.coppice.execution.dml;

import static dev.coppice.testing.TestWarehouse.DATASET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.Destination.Allowance;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.maintenance.Maintenance;
import dev.coppice.metadata.LayoutSpec;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.resource.DeletionService;
import dev.coppice.resource.ErasureService;
import dev.coppice.resource.HistoryService;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChangeHistoryTest {
    private static final int ROUNDS = Integer.getInteger("coppice.changes.rounds", 30);
    private static final String OPTIONS = " OPTIONS (enable_change_history = TRUE)";
    private static final TestWarehouse WAREHOUSE = new TestWarehouse(0);

    private final HistoryService history = WAREHOUSE.get(HistoryService.class);
    private final DeletionService deletions = WAREHOUSE.get(DeletionService.class);
    private final ErasureService erasures = WAREHOUSE.get(ErasureService.class);
    private final Random random = new Random(Long.getLong("coppice.changes.seed", 1));

    @BeforeEach
    void reset() {
        WAREHOUSE.reset();
    }

    @AfterAll
    static void close() {
        WAREHOUSE.close();
    }

    @Test
    void replayingTheChangesUpToAnyMomentGivesTheRowsOfThatMoment() {
        WAREHOUSE.run("CREATE TABLE t (part INT64, n INT64) PARTITION BY RANGE_BUCKET(part, GENERATE_ARRAY(0, 3))"
                + " CLUSTER BY n" + OPTIONS);
        List<Instant> times = new ArrayList<>();
        List<List<List<Object>>> tables = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            if (round % 7 == 6) {
                history.restore(User.ADMIN, DATASET.table("t"), times.get(random.nextInt(times.size())));
            } else {
                WAREHOUSE.run(round % 3 == 0 ? "INSERT t " + someRows() : change());
            }
            if (round % 5 == 4) {
                WAREHOUSE.clock().advance(Duration.ofMinutes(1));
                WAREHOUSE.get(Maintenance.class).catchUp();
            }
            times.add(lastCommit());
            tables.add(WAREHOUSE.run("FROM t").rows());
        }

        Answer changes = WAREHOUSE.run("FROM CHANGES(TABLE t, NULL, NULL)");
        for (int round = 0; round < ROUNDS; round++) {
            Multiset<List<Object>> came = HashMultiset.create();
            Multiset<List<Object>> wentOrStayed = HashMultiset.create(tables.get(round));
            for (List<Object> change : changes.rows()) {
                if (!((Instant) change.get(3)).isAfter(times.get(round))) {
                    (change.get(2).equals("DELETE") ? wentOrStayed : came).add(change.subList(0, 2));
                }
            }
            assertThat(came).as("round %d", round).isEqualTo(wentOrStayed);
        }
        assertThat(changes.outcome().pruning().scans()).hasSizeLessThanOrEqualTo(5);
    }

    private String change() {
        return switch (random.nextInt(5)) {
            case 0 -> "DELETE t WHERE " + condition();
            case 1 -> "UPDATE t SET n = n + 1, part = MOD(part + n, 4) WHERE " + condition();
            case 2 ->
                "MERGE t USING (" + someRows() + ") s ON t.n = s.n AND t.part = s.part"
                        + " WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT ROW";
            case 3 ->
                "MERGE t USING (SELECT DISTINCT n FROM (" + someRows() + ")) s ON t.n = s.n"
                        + " WHEN MATCHED AND t.part = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET n = 9 - t.n"
                        + " WHEN NOT MATCHED THEN INSERT VALUES (0, s.n)";
            default ->
                "BEGIN TRANSACTION; INSERT t " + someRows() + "; UPDATE t SET n = n - 1 WHERE " + condition()
                        + "; DELETE t WHERE " + condition() + "; COMMIT TRANSACTION";
        };
    }

    private String condition() {
        return random.nextInt(3) == 0 ? "part = " + random.nextInt(4) : "MOD(n, 3) = " + random.nextInt(3);
    }

    private String someRows() {
        return "SELECT DIV(v, 10) AS part, MOD(v, 10) AS n FROM UNNEST("
                + random.ints(12, 0, 40).boxed().toList() + ") v";
    }

    @Test
    void aRestoreBringsBackColumnsAndTheirTypes() {
        WAREHOUSE.run("CREATE TABLE t (n INT64, s STRING)" + OPTIONS + "; INSERT t VALUES (1, 'a')");
        Instant first = lastCommit();
        WAREHOUSE.run("ALTER TABLE t RENAME COLUMN n TO m; ALTER TABLE t ALTER COLUMN m SET DATA TYPE FLOAT64;"
                + "UPDATE t SET m = 1.5, s = 'b' WHERE TRUE");
        history.restore(User.ADMIN, DATASET.table("t"), first);

        assertThat(lines("SELECT n, s FROM APPENDS(TABLE t)")).containsExactly("1 | a", "1 | a");
        assertThat(lines("SELECT n, s, m, _CHANGE_TYPE FROM " + lastVersionChanges()))
                .containsExactlyInAnyOrder("1 | a | NULL | INSERT", "NULL | b | 1.5 | DELETE");
    }

    @Test
    void anOverwriteDeletesAndInserts() {
        WAREHOUSE.run("CREATE TABLE t" + OPTIONS + " AS SELECT 1 AS n, 'a' AS s");
        write("SELECT 2 AS n", WriteMode.WRITE_TRUNCATE);

        assertThat(lines("SELECT n, _CHANGE_TYPE FROM CHANGES(TABLE t, NULL, NULL)"))
                .containsExactlyInAnyOrder("1 | INSERT", "1 | DELETE", "2 | INSERT");
        assertThat(lines("SELECT n, s, _CHANGE_TYPE FROM " + lastVersionChanges()))
                .containsExactlyInAnyOrder("1 | a | DELETE", "2 | NULL | INSERT");
    }

    @Test
    void aFieldThatWasAddedIsNullInOlderRows() {
        WAREHOUSE.run("CREATE TABLE t AS SELECT [STRUCT(1 AS a)] AS items");
        write("SELECT [STRUCT(2 AS a, 3 AS b)] AS items", WriteMode.WRITE_APPEND, Allowance.ALLOW_FIELD_ADDITION);

        assertThat(lines("SELECT a, b FROM APPENDS(TABLE t), UNNEST(items) WHERE a > 0"))
                .containsExactlyInAnyOrder("1 | NULL", "2 | 3");
    }

    @Test
    void historyOutlastsADeletion() {
        WAREHOUSE.run("CREATE TABLE t AS SELECT 1 AS n; ALTER TABLE t RENAME COLUMN n TO m; DROP TABLE t");
        UUID deletion = deletions
                .deletions(User.ADMIN, DATASET.projectId())
                .findFirst()
                .orElseThrow()
                .id();
        deletions.undelete(User.ADMIN, DATASET.projectId(), deletion, null);

        assertThat(lines("SELECT m FROM APPENDS(TABLE t)")).containsExactly("1");
        assertThat(lines("FROM " + lastVersionChanges())).isEmpty();
    }

    @Test
    void anExpiryHasChangesOfItsOwn() {
        WAREHOUSE.run("CREATE TABLE t (n INT64) PARTITION BY _PARTITIONDATE OPTIONS (partition_expiration_days = 1);"
                + "INSERT t (n) VALUES (1)");
        WAREHOUSE.clock().advance(Duration.ofDays(3));

        assertThat(lines("SELECT n, _CHANGE_TYPE FROM " + lastVersionChanges())).containsExactly("1 | DELETE");
    }

    @Test
    void aRangeMustBeWhollyKnown() {
        WAREHOUSE.run("CREATE TABLE t" + OPTIONS + " AS SELECT 1 AS n");
        WAREHOUSE.clock().advance(Duration.ofDays(2));
        assertThatThrownBy(() -> lines("FROM CHANGES(TABLE t, NULL, NULL)")).hasMessageContaining("at most one day");

        WAREHOUSE.clock().advance(Duration.ofDays(6));
        WAREHOUSE.run("INSERT t VALUES (2)");
        String lastWeek = "SELECT n FROM APPENDS(TABLE t, CURRENT_TIMESTAMP() - INTERVAL 7 DAY)";
        assertThatThrownBy(() -> lines("FROM APPENDS(TABLE t)")).hasMessageContaining("earlier than time travel");
        assertThat(lines(lastWeek)).containsExactly("2");

        erasures.eraseHistory(User.ADMIN, DATASET.table("t"));
        assertThatThrownBy(() -> lines(lastWeek)).hasMessageContaining("earlier than time travel");
    }

    @Test
    void aDryRunEstimatesItAndNoRunIsCached() {
        WAREHOUSE.run("CREATE TABLE t" + OPTIONS + " AS SELECT n, 'unread' AS s FROM UNNEST([1, 2, 3]) n;"
                + "UPDATE t SET n = 4 WHERE n = 1");
        String sql = "SELECT n FROM CHANGES(TABLE t, NULL, NULL)";

        // The first file's three numbers count once, and the edit has one.
        assertThat(WAREHOUSE.dryRun(sql).report().figures().bytesProcessed()).isEqualTo(32);
        WAREHOUSE.run(sql);
        assertThat(WAREHOUSE.run(sql).figures().bytesProcessed()).isEqualTo(32);
    }

    private void write(String sql, WriteMode mode, Allowance... allowances) {
        Destination destination =
                new Destination(DATASET.table("t"), mode, Set.of(allowances), LayoutSpec.PLAIN, TableOptions.NONE);
        WAREHOUSE.run(User.ADMIN, TestWarehouse.request(sql).withDestination(destination));
    }

    private List<String> lines(String sql) {
        return WAREHOUSE.run(sql).lines();
    }

    private Instant lastCommit() {
        return WAREHOUSE.table("t").modified();
    }

    private String lastVersionChanges() {
        return "VERSION_CHANGES(TABLE `my-project.d.t`, TIMESTAMP '" + lastCommit() + "')";
    }
}
