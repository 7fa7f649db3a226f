package dev.coppice.pruning.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.history.Figures;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.pruning.explain.BlockMap.Fate;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ScanReportTest {
    private static TestWarehouse warehouse;

    @BeforeAll
    static void createFourDaysOfFourBlocks() {
        warehouse = TestWarehouse.fresh();
        warehouse.run("""
                CREATE TABLE t PARTITION BY DATE(ts) CLUSTER BY tag, score AS
                SELECT n, TIMESTAMP_ADD(TIMESTAMP '2024-01-01', INTERVAL DIV(n, 512) DAY) AS ts,
                  FORMAT('t%02d', MOD(n, 64)) AS tag, MOD(DIV(n, 64), 8) AS score
                FROM UNNEST(GENERATE_ARRAY(0, 2047)) AS n""");
    }

    @Test
    void theFunnelNarrowsToTheFigures() {
        String sql = "SELECT n FROM t WHERE DATE(ts) = '2024-01-02' AND tag = 't20'";
        Figures figures = warehouse.dryRun(sql).report().figures();

        assertThat(report(sql).funnel())
                .extracting(stage -> stage.detail() + ": " + stage.bytes())
                .containsExactly(
                        "2,048 rows: 59392",
                        "3 of 4: 43008",
                        "1 of 4: " + figures.bytesAtMost(),
                        "1 of 4: " + figures.bytesProcessed(),
                        "1 of 4: 2688");
    }

    @Test
    void theMapNamesTheFilterThatDecidedEachCell() {
        List<BlockMap.Cell> partitions = report("SELECT n FROM t WHERE ts >= '2024-01-03' AND tag = 't20' AND n < 1500")
                .map()
                .partitions();

        assertThat(partitions)
                .extracting(BlockMap.Cell::fate)
                .containsExactly(Fate.SKIPPED, Fate.SKIPPED, Fate.READ, Fate.BILLED);
        assertThat(partitions.get(0).filter()).isZero();
        assertThat(partitions.get(3).blocks()).extracting(BlockMap.Cell::filter).containsExactly(1, 2, 1, 1);
        assertThat(partitions.get(2).blocks().get(1).bounds()).contains("tag: \"t16\" to \"t31\"", "n: 1040 to 1503");
    }

    @Test
    void saysWhatEachFilterPruned() {
        assertThat(note("DATE(ts) = DATE '2024-01-01' + 1"))
                .isEqualTo("DATE(ts) = DATE \"2024-01-02\": Keeps 1 of 4 partitions.");
        assertThat(note("tag LIKE 't0%'"))
                .isEqualTo("tag LIKE \"t0%\": Keeps 4 of 16 blocks in the kept partitions, by clustering.");
    }

    @Test
    void saysWhyAFilterCouldNotPrune() {
        assertThat(note("tag LIKE '%0'")).contains("starts with a wildcard");
        assertThat(note("LOWER(tag) = 't00'")).contains("bounds say nothing of what the function around tag gives");
        assertThat(note("tag = 't00' OR n = 5")).contains("an OR with another column");
        assertThat(note("tag = (SELECT 't00')")).contains("a subquery's value is not known");
        assertThat(note("score = n")).contains("something that is not a constant");
        assertThat(note("score = 3")).contains("sorted by tag first, and no filter narrows that");
        assertThat(note("MOD(n, 2) = 1")).contains("not partitioned or clustered by n");
    }

    @Test
    void saysWhereWeSkipWhatBigQueryBills() {
        assertThat(note("n < 512")).endsWith("Coppice skips 12 blocks by their footers, which BigQuery would bill.");
        assertThat(note("UNIX_SECONDS(ts) < 0"))
                .contains("BigQuery does not prune through this function", "skips 16 blocks");
    }

    @Test
    void saysWhereAFilterCannotReachTheTable() {
        assertThat(report("SELECT * FROM (SELECT tag AS label FROM t LIMIT 5) WHERE label = 't00'")
                        .filters())
                .singleElement()
                .satisfies(note -> assertThat(note.sentence()).contains("a LIMIT, a window or an outer join"));
    }

    private static String note(String filter) {
        FilterNote note = report("SELECT n FROM t WHERE " + filter).filters().get(0);
        return note.filter() + ": " + note.sentence();
    }

    private static ScanReport report(String sql) {
        QueryPruning pruning = warehouse.dryRun(sql).pruning();
        return ScanReport.of(pruning, pruning.scans().get(0));
    }
}
