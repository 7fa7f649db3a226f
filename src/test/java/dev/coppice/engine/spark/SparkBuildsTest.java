package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.maintenance.Disorder;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Statistics;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.storage.Storage;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tables and results that workers write. */
class SparkBuildsTest extends SparkFixture {
    private static final String EVERY_TYPE = """
            SELECT TRUE AS b, -9223372036854775807 AS i, -0.0 AS f, NUMERIC '1.5' AS n, BIGNUMERIC '1e-38' AS big,
              'é😀' AS s, b'\\x00\\xff' AS bytes, DATE '0001-01-01' AS d, TIME '01:02:03.5' AS tm,
              DATETIME '1582-10-10 03:04:05' AS dt, TIMESTAMP '9999-12-31 23:59:59.999999' AS ts, JSON '{"a":[1]}' AS j,
              [STRUCT(1 AS x, ['a'] AS y)] AS nested""";

    @Test
    void eitherEngineReadsWhatTheOtherWrote() throws IOException {
        embedded("CREATE TABLE here AS " + EVERY_TYPE + "; INSERT here (b) VALUES (NULL)");
        List<String> rows = embedded("SELECT * FROM here").lines();
        onSpark("CREATE TABLE there CLUSTER BY s, d AS SELECT * FROM here");

        assertThat(embedded("SELECT * FROM there").lines()).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(onSpark("SELECT * FROM there").lines()).containsExactlyInAnyOrderElementsOf(rows);
        assertNoStrayFiles();
    }

    @Test
    void aLargePartitionIsSharedOutAndStillOneSortedRun() {
        embedded("""
                CREATE TABLE source AS SELECT IF(n < 10, NULL, IF(n < 20, -n, 5)) AS p, MOD(n * 7919, 100003) AS k,
                  GENERATE_UUID() AS s FROM UNNEST(GENERATE_ARRAY(1, 300000)) AS n""");
        onSpark(
                "CREATE TABLE t PARTITION BY RANGE_BUCKET(p, GENERATE_ARRAY(0, 10, 1)) CLUSTER BY k AS SELECT * FROM source");

        Table table = warehouse.table("t");
        assertThat(table.files().partitions()).extracting(Partition::rows).containsExactly(9L, 10L, 299_981L);
        Column key = table.schema().column("k").orElseThrow();
        for (Partition partition : table.files().partitions()) {
            List<Long> bounds = new ArrayList<>();
            for (DataFile file : partition.files()) {
                List<? extends Statistics> blocks =
                        warehouse.get(Storage.class).statistics(file).blocks();
                assertThat(blocks).hasSize(FileShape.blocks((int) file.rows(), true));
                for (Statistics block : blocks) {
                    ColumnBounds range = block.bounds(key);
                    bounds.addAll(List.of((Long) range.min(), (Long) range.max()));
                }
            }
            assertThat(bounds).isSorted();
            assertThat(Disorder.filesToRewrite(table.layout(), partition)).isEmpty();
        }
    }

    @Test
    void aLargeResultKeepsItsOrder() {
        embedded("CREATE TABLE t AS SELECT n, GENERATE_UUID() AS s FROM UNNEST(GENERATE_ARRAY(1, 150000)) AS n");
        String sql = "SELECT n, s FROM t ORDER BY s";
        assertThat(onSpark(sql).rows()).isEqualTo(embedded(sql).rows());
    }

    @Test
    void moreFilesThanOneTaskOpensAreEachReadOnce() {
        embedded("""
                CREATE TABLE t PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(0, 1100, 1)) AS
                SELECT n FROM UNNEST(GENERATE_ARRAY(0, 1099)) AS n""");
        assertThat(onSpark("SELECT COUNT(*), SUM(MOD(a.n, 1000)) FROM t a JOIN t b ON a.n = b.n + 1")
                        .lines())
                .containsExactly("1099 | 504450");
    }

    @Test
    void aColumnsRulesHoldOnWorkers() throws IOException {
        embedded("""
                CREATE TABLE source AS SELECT 'abc' AS s, NUMERIC '1.255' AS n, CAST(NULL AS STRING) AS nothing;
                CREATE TABLE t (s STRING(2) NOT NULL, n NUMERIC(5, 2))""");
        for (String column : List.of("s", "nothing")) {
            String insert = "INSERT t SELECT " + column + ", n FROM source";
            assertThatThrownBy(() -> onSpark(insert))
                    .hasMessage(catchThrowable(() -> embedded(insert)).getMessage());
        }
        assertThat(onSpark("INSERT t SELECT 'ab', n FROM source")
                        .report()
                        .rowCounts()
                        .inserted())
                .isOne();
        assertThat(embedded("SELECT * FROM t").lines()).containsExactly("ab | 1.26");
        assertNoStrayFiles();
    }

    @Test
    void aDestinationMatchesByNameAndFillsWhatIsMissing() {
        embedded("""
                CREATE TABLE source AS SELECT STRUCT('x' AS b) AS r, 1 AS n;
                CREATE TABLE t (n INT64, other STRING DEFAULT 'd', r STRUCT<a INT64, b STRING>) PARTITION BY _PARTITIONDATE""");
        Destination partition = Destination.of(TestWarehouse.DATASET.table("t$20240102"), WriteMode.WRITE_APPEND);
        Answer answer = warehouse.run(
                User.ADMIN, TestWarehouse.request("SELECT * FROM source").withDestination(partition));

        assertThat(answer.report().placement().isSpark()).isTrue();
        assertThat(embedded("SELECT *, _PARTITIONDATE AS day FROM t").lines())
                .containsExactly("1 | d | (NULL, x) | 2024-01-02");
    }

    @Test
    void aRolledBackBuildLeavesNothing() throws IOException {
        embedded("CREATE TABLE t AS SELECT 1 AS n");
        onSpark("BEGIN TRANSACTION; INSERT t SELECT * FROM t; INSERT t SELECT * FROM t; ROLLBACK");
        assertThat(warehouse.table("t").files().rows()).isOne();
        assertNoStrayFiles();
    }

    @Test
    void workersFindADamagedFile() throws IOException {
        embedded("CREATE TABLE t AS SELECT n FROM UNNEST([1, 2, 3]) AS n");
        Path file = directory()
                .tables()
                .resolve(warehouse.table("t").files().list().get(0).path());
        byte[] bytes = Files.readAllBytes(file);
        bytes[10] ^= 1;
        Files.write(file, bytes);

        assertThatThrownBy(() -> onSpark("SELECT * FROM t"))
                .hasMessageContainingAll("my-project:d.t cannot be read", "does not match its checksum");
    }

    @Test
    void anEarlierVersionIsReadAndRebuiltInItsOwnColumns() {
        embedded("CREATE TABLE t CLUSTER BY k AS SELECT k, 10 * k AS n FROM UNNEST([1, 2, 3]) AS k");
        String past = "t FOR SYSTEM_TIME AS OF '" + warehouse.table("t").modified() + "'";
        embedded("DELETE t WHERE k = 2; ALTER TABLE t DROP COLUMN n");

        assertThat(onSpark("SELECT SUM(n) FROM " + past + " WHERE k > 1").value())
                .isEqualTo(50L);
        onSpark("CREATE OR REPLACE TABLE t CLUSTER BY k AS SELECT * FROM " + past);
        assertThat(embedded("SELECT k, n FROM t ORDER BY k").lines()).containsExactly("1 | 10", "2 | 20", "3 | 30");
    }
}
