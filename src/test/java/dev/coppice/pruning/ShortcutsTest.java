package dev.coppice.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each shortcut gives the right rows from a few blocks, and leaves the bill alone. */
class ShortcutsTest {
    private static TestWarehouse warehouse;

    @BeforeAll
    static void createSixtyDaysOfTwoBlocks() {
        warehouse = TestWarehouse.fresh();
        warehouse.run("""
                CREATE TABLE t PARTITION BY DATE(ts) CLUSTER BY n AS
                SELECT n, TIMESTAMP_ADD(TIMESTAMP '2024-01-01', INTERVAL DIV(n * 86400, 256) SECOND) AS ts
                FROM UNNEST(GENERATE_ARRAY(0, 60 * 256 - 1)) AS n;
                CREATE TABLE holidays AS SELECT DATE '2024-01-06' AS day, 'Epiphany' AS name UNION ALL SELECT '2024-02-14', 'Valentine';
                """);
    }

    @Test
    void footersAnswerCountsAndExtremes() {
        check("SELECT COUNT(*), MIN(n), MAX(ts) FROM t", Shortcut.FOOTERS, 0, "15360 | 0 | 2024-02-29 23:54:22+00");
        check(
                "SELECT EXTRACT(MONTH FROM ts), COUNT(n) FROM t GROUP BY 1 ORDER BY 1",
                Shortcut.FOOTERS,
                0,
                "1 | 7936",
                "2 | 7424");
        check("SELECT COUNT(*) FROM (SELECT DISTINCT DATE(ts) FROM t)", Shortcut.FOOTERS, 0, "60");
    }

    @Test
    void onlyTheEdgesOfARangeAreRead() {
        check("SELECT COUNT(*), MAX(n) FROM t WHERE n BETWEEN 100 AND 9099", Shortcut.FOOTERS, 2, "9000 | 9099");
    }

    @Test
    void aLimitReadsEnoughWholeBlocks() {
        check("SELECT n > 100 FROM t WHERE n > 100 LIMIT 1 OFFSET 130", Shortcut.LIMIT, 2, "true");
    }

    @Test
    void theLatestRowsAreInTheLastBlock() {
        check("SELECT n FROM t ORDER BY ts DESC LIMIT 2", Shortcut.TOP_ROWS, 1, "15359", "15358");
        check("SELECT n FROM t WHERE MOD(n, 100) = 0 ORDER BY ts DESC LIMIT 2", Shortcut.TOP_ROWS, 2, "15300", "15200");
    }

    @Test
    void aJoinReadsTheBlocksOfItsSmallSidesKeys() {
        check(
                "SELECT SUM(n) FROM t JOIN holidays ON DATE(ts) = day WHERE name = 'Epiphany'",
                Shortcut.JOIN_KEYS,
                2,
                "360320");
    }

    @Test
    void aJoinToOneRowReadsWhatThatRowAllows() {
        check(
                "WITH p AS (SELECT DATE '2024-01-06' AS first) SELECT SUM(1) FROM t, p WHERE DATE(ts) BETWEEN first AND DATE_ADD(first, INTERVAL 1 DAY)",
                Shortcut.JOIN_KEYS,
                4,
                "512");
    }

    @Test
    void aSubqueryRunsFirst() {
        check("SELECT SUM(1) FROM t WHERE DATE(ts) IN (SELECT day FROM holidays)", Shortcut.SUBQUERY, 4, "512");
        check(
                "SELECT SUM(1) FROM t WHERE DATE(ts) > (SELECT MAX(day) FROM holidays) + 14",
                Shortcut.SUBQUERY,
                2,
                "256");
    }

    @Test
    void aSubqueryOfExactAggregatesRunsFirst() {
        String before = "SELECT SUM(1) FROM t WHERE n < (SELECT %s FROM holidays)";

        check(before.formatted("100 * COUNTIF(name = 'Epiphany')"), Shortcut.SUBQUERY, 1, "100");
        check(before.formatted("IF(LOGICAL_OR(name = 'Epiphany'), 100, 9000)"), Shortcut.SUBQUERY, 1, "100");
        check(before.formatted("IF(LOGICAL_AND(name = 'Epiphany'), 9000, 200)"), Shortcut.SUBQUERY, 2, "200");
        check(before.formatted("AVG(CAST(LENGTH(name) AS NUMERIC))"), Shortcut.SUBQUERY, 1, "9");
    }

    /** Its rounding may depend on the order of the rows, so a second run may give another bound. */
    @Test
    void aSubqueryThatAveragesFloatsDoesNotRunFirst() {
        Answer answer = warehouse.run(
                "SELECT SUM(1) FROM t WHERE n < (SELECT CAST(AVG(LENGTH(name) * 4.0) AS INT64) FROM holidays)");

        assertThat(answer.lines()).containsExactly("34");
        assertThat(readingOf(answer).shortcuts()).isEmpty();
    }

    @Test
    void aFilterThatAllKeptFilesSatisfyIsNotRead() {
        long filtered = warehouse
                .run("SELECT SUM(n) FROM t WHERE ts >= '2024-01-01'")
                .figures()
                .bytesRead();

        assertThat(filtered)
                .isEqualTo(warehouse.run("SELECT SUM(n) FROM t").figures().bytesRead());
    }

    private static Reading readingOf(Answer answer) {
        QueryPruning pruning = answer.outcome().pruning();
        return pruning.readingOf(
                pruning.scansOf(warehouse.table("t")).findFirst().orElseThrow());
    }

    private static void check(String sql, Shortcut shortcut, int blocks, String... rows) {
        Answer answer = warehouse.run(sql);
        Reading reading = readingOf(answer);

        assertThat(answer.lines()).as(sql).containsExactly(rows);
        assertThat(reading.shortcuts()).as(sql).containsExactly(shortcut);
        assertThat(KeptFile.blockCount(reading.files())).as(sql).isEqualTo(blocks);
        assertThat(answer.figures().bytesProcessed())
                .isEqualTo(warehouse.dryRun(sql).report().figures().bytesProcessed());
    }
}
