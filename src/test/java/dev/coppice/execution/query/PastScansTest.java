package dev.coppice.execution.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.engine.duckdb.cache.ScanCache;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An earlier version is pruned, counted and cached as the present one is. */
class PastScansTest {
    private static final String QUERY = "SELECT SUM(n) FROM t %s WHERE day = '2024-01-02'";

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private String past;

    @BeforeEach
    void create() {
        warehouse.run("""
                CREATE TABLE t PARTITION BY day AS
                SELECT DATE '2024-01-01' + MOD(n, 3) AS day, n FROM UNNEST(GENERATE_ARRAY(1, 9)) AS n""");
        past = "FOR SYSTEM_TIME AS OF '" + warehouse.table("t").modified() + "'";
    }

    @Test
    void itPrunesAndCounts() {
        warehouse.run("DELETE t WHERE n > 1");
        Answer answer = warehouse.run(QUERY.formatted(past));
        assertThat(answer.value()).isEqualTo(1L + 4 + 7);
        assertThat(answer.figures().bytesProcessed()).isEqualTo(3 * 16);
        assertThat(warehouse.dryRun(QUERY.formatted(past)).report().figures().bytesProcessed())
                .isEqualTo(3 * 16);
        Answer count = warehouse.run("SELECT COUNT(*) FROM t " + past);
        assertThat(count.value()).isEqualTo(9L);
        assertThat(count.figures().bytesRead()).isZero();
    }

    @Test
    void itsResultOutlastsChanges() {
        warehouse.run(QUERY.formatted(past));
        warehouse.run("DELETE t WHERE n > 1");
        Answer again = warehouse.run(QUERY.formatted(past));
        assertThat(again.report().cacheHit()).isTrue();
        assertThat(again.value()).isEqualTo(12L);
    }

    @Test
    void theScanCacheServesOnlyTheFilesThatItShares() {
        warehouse.run("UPDATE t SET n = 100 WHERE n = 4; INSERT t VALUES ('2024-01-01', 1000)");
        warehouse.get(ScanCache.class).fill(warehouse.table("t"));
        assertThat(warehouse.run("SELECT SUM(n * n) FROM t " + past).value()).isEqualTo(285L);
        assertThat(warehouse.run("SELECT SUM(n * 2) FROM t").value()).isEqualTo(2L * (45 - 4 + 100 + 1000));
    }
}
