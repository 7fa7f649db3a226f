package dev.coppice.execution.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.history.Effect;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Partitions as SQL shows them while the clock moves. */
class PartitionLifeTest {
    private final TestWarehouse warehouse = new TestWarehouse(0);

    @AfterEach
    void close() {
        warehouse.close();
    }

    @Test
    void onlyAWriteToAPartitionEndsItsLongTermStorage() {
        warehouse.run(
                "CREATE TABLE t PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 5)) AS SELECT n FROM UNNEST([1, 2]) AS n");
        warehouse.clock().advance(Duration.ofDays(91));
        warehouse.run("ALTER TABLE t ADD COLUMN note STRING; UPDATE t SET note = 'x' WHERE n + 0 = 2");

        assertThat(warehouse
                        .run("SELECT partition_id, storage_tier FROM INFORMATION_SCHEMA.PARTITIONS ORDER BY 1")
                        .lines())
                .containsExactly("1 | LONG_TERM", "2 | ACTIVE");
        assertThat(warehouse
                        .run(
                                "SELECT long_term_logical_bytes, active_logical_bytes FROM `region-us`.INFORMATION_SCHEMA.TABLE_STORAGE")
                        .lines())
                .containsExactly("8 | 11");
    }

    @Test
    void partitionsExpireFromTheirEndAndASnapshotKeepsThem() {
        warehouse.run("CREATE TABLE t (n INT64) PARTITION BY _PARTITIONDATE OPTIONS (partition_expiration_days = 2);"
                + "INSERT t (n) VALUES (1); CREATE SNAPSHOT TABLE kept CLONE t");
        warehouse.clock().advance(Duration.ofDays(2));
        warehouse.run("INSERT t (n) VALUES (2)");
        assertThat(warehouse.run("SELECT SUM(n) FROM t").value()).isEqualTo(3L);

        warehouse.clock().advance(Duration.ofDays(1));
        assertThat(warehouse.run("SELECT SUM(n) FROM t").value()).isEqualTo(2L);
        assertThat(warehouse.run("SELECT SUM(n) FROM kept").value()).isEqualTo(1L);
    }

    @Test
    void anExpiredTableFreesItsName() {
        warehouse.run(
                "CREATE TABLE t (n INT64) OPTIONS (expiration_timestamp = CURRENT_TIMESTAMP() + INTERVAL 1 HOUR)");
        warehouse.clock().advance(Duration.ofHours(1));

        assertThat(warehouse
                        .run("SELECT table_name FROM INFORMATION_SCHEMA.TABLES")
                        .rows())
                .isEmpty();
        assertThat(warehouse.run("CREATE TABLE t (n INT64)").report().effect().operation())
                .isEqualTo(Effect.Operation.CREATE);
    }

    @Test
    void aStatementMayWriteMorePartitionsThanBigQueryAllowsAndSaysSo() {
        Answer answer = warehouse.run("CREATE TABLE t PARTITION BY day AS"
                + " SELECT DATE '2000-01-01' + n AS day FROM UNNEST(GENERATE_ARRAY(1, 4001)) AS n");

        assertThat(warehouse.table("t").files().partitions()).hasSize(4001);
        assertThat(answer.report().notes()).singleElement().asString().contains("BigQuery would refuse");
    }
}
