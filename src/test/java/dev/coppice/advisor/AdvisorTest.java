package dev.coppice.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.CoppiceException;
import dev.coppice.history.JobId;
import dev.coppice.job.JobOptions;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.storage.Storage;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdvisorTest {
    private static final String QUERY = "SELECT SUM(amount) FROM events WHERE DATE(ts) = '2024-01-05' AND kind = 'k3'";

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Advisor advisor = warehouse.get(Advisor.class);
    /** History outlives a test, so each has a table of its own. */
    private final String name = "events_" + Long.toHexString(UUID.randomUUID().getMostSignificantBits());

    @BeforeEach
    void createTwentyDays() {
        run("""
                CREATE TABLE events AS
                SELECT TIMESTAMP_ADD(TIMESTAMP '2024-01-01', INTERVAL n * 30 SECOND) AS ts, FORMAT('k%d', MOD(n, 10)) AS kind, n AS amount
                FROM UNNEST(GENERATE_ARRAY(0, 57599)) AS n""");
    }

    @Test
    void appliesItsFirstChoiceAndThenSaysToKeepIt() {
        Answer before = run(QUERY);
        Advice advice = advise("");
        advisor.apply(JobOptions.of(User.ADMIN, TestWarehouse.PROJECT), advice, 1)
                .join();
        Answer after = run(QUERY);

        assertThat(advice.clauses(advice.proposal(1))).isEqualTo("PARTITION BY DATE(ts) CLUSTER BY kind");
        assertThat(advice.current().totalBytes()).isEqualTo(before.figures().bytesProcessed());
        assertThat(after.rows()).isEqualTo(before.rows());
        assertThat(after.figures().bytesProcessed())
                .isEqualTo(advice.proposal(1).totalBytes())
                .isEqualTo(advisor.measure(User.ADMIN, TestWarehouse.PROJECT, advice)
                        .totalBytes());
        assertThat(advise("").isToKeep()).isTrue();
    }

    @Test
    void ranksInSql() {
        long bytes = run(QUERY).figures().bytesProcessed();
        warehouse.run(User.ADMIN, TestWarehouse.request(named(QUERY)).withCache(false));

        List<List<Object>> rows =
                run("SELECT rank, layout, current_bytes, predicted_bytes FROM d.INFORMATION_SCHEMA.LAYOUT_ADVICE WHERE table_name = 'events' ORDER BY rank")
                        .rows();

        assertThat(rows.get(0)).startsWith(1L, "PARTITION BY DATE(ts) CLUSTER BY kind", 2 * bytes);
        assertThat(rows).extracting(row -> (Long) row.get(3)).isSorted().endsWith(2 * bytes);
    }

    @Test
    void avoidsTinyPartitions() {
        Advice advice = advise("SELECT amount FROM events WHERE ts = '2024-01-05 10:00:00'");

        assertThat(advice.ranked()).extracting(advice::clauses).noneMatch(layout -> layout.contains("HOUR"));
    }

    @Test
    void keepsALayoutThatNoFilterCouldUse() {
        assertThat(advise("SELECT SUM(amount) FROM events; SELECT ts FROM events WHERE kind LIKE '%3';")
                        .isToKeep())
                .isTrue();
    }

    @Test
    void leavesPartitionsAloneWhereAnOptionDependsOnThem() {
        run("""
                CREATE TABLE copy PARTITION BY TIMESTAMP_TRUNC(ts, YEAR) OPTIONS (require_partition_filter = TRUE) AS SELECT * FROM events;
                DROP TABLE events;
                ALTER TABLE copy RENAME TO events""");
        Advice advice = advise(QUERY);
        advisor.apply(JobOptions.of(User.ADMIN, TestWarehouse.PROJECT), advice, 1)
                .join();

        assertThat(advice.ranked()).extracting(advice::clauses).allMatch(layout -> layout.contains("YEAR"));
        assertThat(warehouse.table(name).layout().isClustered()).isTrue();
        assertThat(warehouse.table(name).options().requirePartitionFilter()).isTrue();
    }

    @Test
    void countsQueriesThatNeedTheirVariables() {
        run("DECLARE wanted STRING DEFAULT 'k1'; SELECT SUM(amount) FROM events WHERE kind = wanted");

        Advice advice = advise("");
        assertThat(advice.clauses(advice.proposal(1))).isEqualTo("CLUSTER BY kind");
    }

    @Test
    void refusesWhatItCannotUse() {
        assertThat(advisor.advise(User.ADMIN, TestWarehouse.PROJECT, TestWarehouse.DATASET.table(name), ""))
                .isEmpty();
        assertThatThrownBy(() -> advise(QUERY + "; SELECT 1")).hasMessageStartingWith("Query 2 does not read");
        assertThatThrownBy(() -> advise("SELECT nothing FROM events"))
                .hasMessageStartingWith("Query 1: Unrecognized name");
    }

    @Test
    void applyingAgainFollowsTheSameJob() {
        Advice advice = advise(QUERY);
        JobOptions options = JobOptions.of(User.ADMIN, TestWarehouse.PROJECT);
        JobId first = advisor.apply(options, advice, 1).join().id();

        assertThat(advisor.apply(options, advice, 1).join().id()).isEqualTo(first);
    }

    @Test
    void doesNotRewriteAnotherTableOfTheSameName() {
        Advice advice = advise(QUERY);
        run("CREATE OR REPLACE TABLE events AS SELECT 1 AS other");

        assertThatThrownBy(advisor.apply(JobOptions.of(User.ADMIN, TestWarehouse.PROJECT), advice, 1)::join)
                .isInstanceOf(CoppiceException.class);
        assertThat(warehouse.table(name).layout()).isEqualTo(Layout.PLAIN);
    }

    @Test
    void healthCountsTheBlocksThatAValueMayBeIn() {
        run("CREATE TABLE sorted CLUSTER BY amount AS SELECT * FROM events");
        assertThat(health("sorted").depth()).hasValue(1);
        assertThat(health("sorted").awaitingRewrite()).isZero();

        Table sorted = warehouse.table("sorted");
        Table twice = sorted.replacingFiles(List.of(), sorted.files().list());
        assertThat(StorageHealth.of(twice, warehouse.get(Storage.class)::statistics)
                        .depth())
                .hasValue(2);
    }

    @Test
    void healthWarnsOfTinyAndSkewedPartitions() {
        run("CREATE TABLE tiny PARTITION BY TIMESTAMP_TRUNC(ts, HOUR) AS SELECT * FROM events WHERE amount < 2400");
        run(
                "CREATE TABLE skewed PARTITION BY RANGE_BUCKET(amount, GENERATE_ARRAY(0, 3000, 1000)) AS SELECT * FROM events");

        assertThat(health("tiny").warnings())
                .singleElement()
                .asString()
                .startsWith("Partitions are tiny: 20 of them share 2,400 rows");
        assertThat(health("skewed").warnings())
                .singleElement()
                .asString()
                .startsWith("Partitions are skewed: __UNPARTITIONED__");
        assertThat(health(name).warnings()).isEmpty();
    }

    @Test
    void leavesOutScansOfThePast() {
        String past = "events FOR SYSTEM_TIME AS OF '" + warehouse.table(name).modified() + "'";
        run("SELECT SUM(amount) FROM " + past + " WHERE kind = 'k1'");
        assertThat(advisor.advise(User.ADMIN, TestWarehouse.PROJECT, TestWarehouse.DATASET.table(name), ""))
                .isEmpty();

        assertThat(advise(QUERY + " UNION ALL SELECT COUNT(*) FROM APPENDS(TABLE events) WHERE amount = 5")
                        .proposal(1)
                        .totalBytes())
                .isEqualTo(advise(QUERY).proposal(1).totalBytes());
    }

    private StorageHealth health(String table) {
        return StorageHealth.of(warehouse.table(table), warehouse.get(Storage.class)::statistics);
    }

    private Advice advise(String pasted) {
        return advisor.advise(User.ADMIN, TestWarehouse.PROJECT, TestWarehouse.DATASET.table(name), named(pasted))
                .orElseThrow();
    }

    private Answer run(String sql) {
        return warehouse.run(named(sql));
    }

    private String named(String sql) {
        return sql.replace("events", name);
    }
}
