package dev.coppice.execution.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.history.JobRecord;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobResultsTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final JobResults results = warehouse.get(JobResults.class);

    private JobRows write(String sql, WriteMode mode) {
        JobRecord job = warehouse
                .run(
                        User.ADMIN,
                        TestWarehouse.request(sql)
                                .withDestination(Destination.of(TestWarehouse.DATASET.table("t"), mode)))
                .job();
        return warehouse.get(Jobs.class).get(User.ADMIN, job.id()).rows();
    }

    /** As it is known after a restart. */
    private static JobRows old(JobRows rows) {
        return new JobRows(rows.job(), null);
    }

    private static List<Object> valuesOf(TableRows rows) {
        try (rows) {
            return rows.readAll().toList().stream().map(row -> row.get(0)).toList();
        }
    }

    private void assertGone(JobRows rows, String cause) {
        assertThatThrownBy(() -> results.open(User.ADMIN, rows)).hasMessageContaining(cause);
        assertThatThrownBy(() -> results.asTable(User.ADMIN, rows)).hasMessageContaining(cause);
    }

    @Test
    void anOldJobHasItsRowsWhileTheyAreAllThatItsDestinationHas() {
        JobRows first = write("SELECT 1 AS n", WriteMode.WRITE_TRUNCATE);
        assertThat(valuesOf(results.open(User.ADMIN, old(first)))).containsExactly(1L);

        JobRows second = write("SELECT 2 AS n", WriteMode.WRITE_APPEND);
        assertThat(valuesOf(results.open(User.ADMIN, first))).containsExactly(1L);
        assertThat(valuesOf(results.open(User.ADMIN, second))).containsExactly(2L);
        assertGone(old(first), "has changed since");
        assertGone(old(second), "may hold other rows too");

        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT 3 AS n");
        assertGone(first, "has changed since");
        warehouse.run("DROP TABLE t");
        assertGone(first, "no longer exists");
    }

    @Test
    void otherRowsDoNotStandInForThoseThatExpired() {
        warehouse.run("""
                CREATE TABLE t (n INT64, day DATE) PARTITION BY day OPTIONS (partition_expiration_days = 10);
                INSERT t VALUES (1, CURRENT_DATE())""");
        JobRows rows = write("SELECT 2 AS n, CURRENT_DATE() - 30 AS day", WriteMode.WRITE_APPEND);
        assertGone(rows, "partition expiration");
        assertGone(old(rows), "partition expiration");
    }

    @Test
    void sortsADestinationThatRequiresAPartitionFilter() {
        warehouse.run("CREATE TABLE t (n INT64, day DATE) PARTITION BY day OPTIONS (require_partition_filter = TRUE)");
        JobRows rows = write("SELECT n, DATE '2020-01-01' + n AS day FROM UNNEST([1, 2]) n", WriteMode.WRITE_APPEND);
        assertThat(valuesOf(results.sorted(User.ADMIN, rows, new RowOrder(List.of(0), true))))
                .containsExactly(2L, 1L);
    }
}
