package dev.coppice.execution.dml;

import static dev.coppice.testing.TestWarehouse.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.JobState;
import dev.coppice.job.Job;
import dev.coppice.job.JobOptions;
import dev.coppice.job.JobRunner;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions and statements that meet at one table. Keys 1 and 2 are in different partitions. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransactionConflictsTest {
    private static final String ABORTED = "Transaction is aborted due to concurrent update against table my-project";
    private static final String UPSERT = "MERGE t USING (SELECT 3 AS wanted) ON k = wanted"
            + " WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (wanted, 1)";
    private static final String INSERT_IF_ABSENT =
            "MERGE t USING (SELECT 3 AS wanted) ON k = wanted WHEN NOT MATCHED THEN INSERT VALUES (wanted, 1)";
    private static final String DELETE_AND_INSERT = "DELETE t WHERE k = 3; INSERT t VALUES (3, 1)";
    private static final String UPDATE_FIRST = "UPDATE t SET n = n + 1 WHERE k = 1";

    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @BeforeEach
    void createTable() {
        warehouse.run("CREATE TABLE t PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 10)) AS"
                + " SELECT k, 0 AS n FROM UNNEST([1, 2]) AS k");
    }

    @ParameterizedTest
    @ValueSource(strings = {UPSERT, INSERT_IF_ABSENT, DELETE_AND_INSERT})
    void theSecondOfTwoOpenTransactionsIsAborted(String upsert) {
        Paused first = pausing("BEGIN TRANSACTION; " + upsert, "COMMIT");

        assertThatThrownBy(() -> warehouse.run("BEGIN TRANSACTION; " + upsert + "; COMMIT"))
                .hasMessageContaining(ABORTED);
        first.resume().join();
        assertThat(rows()).containsExactly("1 | 0", "2 | 0", "3 | 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {UPSERT, "BEGIN TRANSACTION; " + DELETE_AND_INSERT + "; COMMIT"})
    void aTransactionCannotChangeRowsThatHaveChangedSinceItBegan(String other) {
        Paused late = pausing("BEGIN TRANSACTION", UPSERT + "; COMMIT");
        warehouse.run(other);

        assertThatThrownBy(late.resume()::join).hasMessageContaining(ABORTED);
        assertThat(rows()).containsExactly("1 | 0", "2 | 0", "3 | 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UPDATE t SET n = 9 WHERE k = 2", "DELETE t WHERE k = 2", "TRUNCATE TABLE t"})
    void transactionsConflictEvenInDifferentPartitions(String other) {
        Paused first = pausing("BEGIN TRANSACTION; " + UPDATE_FIRST, "COMMIT");

        assertThatThrownBy(() -> warehouse.run("BEGIN TRANSACTION; " + other + "; COMMIT"))
                .hasMessageContaining(ABORTED);
        first.resume().join();
        assertThat(rows()).containsExactly("1 | 1", "2 | 0");
    }

    @Test
    void readsAppendsAndWhatWasRolledBackConflictWithNothing() {
        Paused first = pausing("BEGIN TRANSACTION", UPDATE_FIRST + "; COMMIT");
        warehouse.run("BEGIN TRANSACTION; " + UPSERT + "; ROLLBACK; DELETE t WHERE k = 7; INSERT t VALUES (4, 0)");
        first.resume().join();

        Paused second = pausing("BEGIN TRANSACTION; " + UPDATE_FIRST, "COMMIT");
        warehouse.run("BEGIN TRANSACTION; INSERT t SELECT 5, SUM(n) FROM t; COMMIT");
        second.resume().join();
        assertThat(rows()).containsExactly("1 | 2", "2 | 0", "4 | 0", "5 | 1");
    }

    @Test
    void aStatementWaitsForATransactionAndThenSeesItsRows() {
        Paused first = pausing("BEGIN TRANSACTION; " + UPSERT, "COMMIT");
        Job second = waiting(warehouse.start(UPSERT));

        first.resume().join();
        second.join();
        assertThat(rows()).containsExactly("1 | 0", "2 | 0", "3 | 2");
    }

    @Test
    void anOverwriteWaitsForATransaction() {
        Paused first = pausing("BEGIN TRANSACTION; " + UPSERT, "COMMIT");
        Job overwrite = waiting(warehouse
                .get(Jobs.class)
                .query(
                        JobOptions.of(User.ADMIN, PROJECT),
                        TestWarehouse.request("SELECT 3 AS k, 7 AS n")
                                .withDestination(
                                        Destination.of(TestWarehouse.DATASET.table("t"), WriteMode.WRITE_TRUNCATE))));

        first.resume().join();
        overwrite.join();
        assertThat(rows()).containsExactly("3 | 7");
    }

    @Test
    void aHandlerCannotCommitTheRestOfAnAbortedTransaction() {
        Paused first = pausing("BEGIN TRANSACTION; " + UPDATE_FIRST, "COMMIT");

        assertThatThrownBy(() -> warehouse.run("BEGIN TRANSACTION; INSERT t VALUES (8, 0); BEGIN " + UPSERT
                        + "; EXCEPTION WHEN ERROR THEN END; COMMIT"))
                .hasMessageContaining(ABORTED);
        first.resume().join();
        assertThat(rows()).containsExactly("1 | 1", "2 | 0");
    }

    @Test
    void aHandlerMayRollBackAfterAFailedCommit() {
        Paused first = pausing(
                "BEGIN BEGIN TRANSACTION; " + UPDATE_FIRST,
                "COMMIT; EXCEPTION WHEN ERROR THEN ROLLBACK; SELECT @@error.message; END");
        warehouse.run("DROP TABLE t; CREATE TABLE t (k INT64, n INT64)");

        assertThat(warehouse.answerOf(User.ADMIN, first.resume()).value())
                .asString()
                .contains(ABORTED);
    }

    @Test
    void statementsThatWaitForATableLeaveTheSlotsToOthers() {
        Paused holder = pausing("BEGIN TRANSACTION; " + UPDATE_FIRST, "COMMIT");
        List<Job> updates = Stream.generate(() -> warehouse.start(UPDATE_FIRST))
                .limit(JobRunner.MAX_RUNNING + 13)
                .toList();
        updates.forEach(TransactionConflictsTest::waiting);

        assertThat(warehouse.run("SELECT 1").value()).isEqualTo(1L);
        warehouse.get(Jobs.class).cancel(User.ADMIN, updates.get(0).record().id());
        assertThatThrownBy(updates.get(0)::join).hasMessageContaining("User requested cancellation");
        holder.resume().join();
        updates.stream().skip(1).forEach(Job::join);
        assertThat(rows()).containsExactly("1 | " + updates.size(), "2 | 0");
    }

    private List<String> rows() {
        return warehouse.run("SELECT k, n FROM t ORDER BY k").lines();
    }

    private static Job waiting(Job job) {
        runUntil(job, () -> job.progress().step().startsWith("Waiting for another job"));
        return job;
    }

    private static void runUntil(Job job, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(job.await(Duration.ofMillis(2)).state()).isNotEqualTo(JobState.DONE);
        }
    }

    /** Returns between the two parts of a script. Job history tells it when to go on. */
    private Paused pausing(String before, String after) {
        String signal = "SELECT '" + UUID.randomUUID() + "'";
        Job job = warehouse.start(before + "; WHILE NOT EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.JOBS WHERE query = \""
                + signal + "\") DO END WHILE; " + after);
        runUntil(job, () -> job.record().childJobs() > before.split(";").length);
        return () -> {
            warehouse.run(signal);
            return job;
        };
    }

    private interface Paused {
        Job resume();
    }
}
