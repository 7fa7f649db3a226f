package dev.coppice.advisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.pruning.RandomFilters;
import dev.coppice.pruning.RandomTable;
import dev.coppice.pruning.Workbench;
import dev.coppice.pruning.explain.Rewrites;
import dev.coppice.session.LocalNames;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfferTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Workbench bench = new Workbench(warehouse);

    @Test
    void offersTheBareColumnWithItsBytes() {
        createDays();

        assertThat(offers("SELECT '😀', e.n FROM t AS e WHERE(e.ts + INTERVAL 1 DAY >= '2024-03-01')AND n > 0"))
                .containsExactly("16: SELECT '😀', e.n FROM t AS e WHERE(e.ts >= '2024-02-29')AND n > 0");
        assertThat(offers("SELECT n FROM t WHERE EXTRACT(YEAR FROM ts) = 2024 AND EXTRACT(MONTH FROM ts) = 2"))
                .containsExactly(
                        "464: SELECT n FROM t WHERE EXTRACT(YEAR FROM ts) = 2024 AND ts >= '2024-02-01' AND ts < '2024-03-01'");
        assertThat(
                        offers(
                                "WITH c AS (SELECT ts AS moment FROM t) SELECT * FROM c WHERE FORMAT_TIMESTAMP('%Y-%m', moment) = '2024-02';"))
                .singleElement()
                .asString()
                .startsWith("232: ")
                .contains("WHERE moment >= '2024-02-01' AND");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FORMAT_DATE('%Y-%m', d) >= '2024-01'                     | d >= '2024-01-01'                         | true
            FORMAT_DATE('%Y', d) < '2024'                            | d < '2024-01-01'                          | true
            '202401' >= FORMAT_DATE('%Y%m', d)                       | d < '2024-02-01'                          | true
            FORMAT_DATE('%Y/%m/%d', d) > '2024/01/31'                | d >= '2024-02-01'                         | true
            FORMAT_DATE('%Y', d) BETWEEN '2019' AND '2024'           | d >= '2019-01-01' AND d < '2025-01-01'    | true
            FORMAT_DATE('%Y-%m', d) = '2024-01'                      | d >= '2024-01-01' AND d < '2024-02-01'    | false
            FORMAT_DATE('%Y', d) != '2024'                           | (d < '2024-01-01' OR d >= '2025-01-01')   | false
            FORMAT_DATE('%F', d) = '999-01-01'                       | d = '0999-01-01'                          | false
            LEFT(FORMAT_DATE('%F', d), 7) >= '2024-01'               | d >= '2024-01-01'                         | true
            FORMAT_DATETIME('%F %T', dt) >= '2024-01-01 10:30:00'    | dt >= '2024-01-01 10:30:00'               | true
            FORMAT_TIMESTAMP('%Y-%m', ts, '+02:00') < '2024-01'      | ts < '2023-12-31 22:00:00+00'             | true
            FORMAT_TIMESTAMP('%Y-%m', ts, '-08:00') >= '2024-01'     | ts >= '2024-01-01 08:00:00+00'            | true
            FORMAT_TIMESTAMP('%Y-%m', ts, '-08:00') < '2024-01'      | ts < '2024-01-01 08:00:00+00'             | true
            FORMAT_DATE('%Y-%m', DATE(ts)) > '2024-01'               | ts >= '2024-02-01'                        | true
            CAST(d AS STRING) >= '2024-01'                           | d >= '2024-01-01'                         | false
            SUBSTR(CAST(ts AS STRING), 1, 7) <= '2024-01'            | ts < '2024-02-01'                         | false
            CAST(dt AS STRING) LIKE '2024-01%'                       | dt >= '2024-01-01' AND dt < '2024-02-01'  | false
            """)
    void writesAFilterOnATimesTextAsAPersonWould(String filter, String offered, boolean differsBeforeYear1000) {
        warehouse.run("CREATE TABLE t (d DATE, dt DATETIME, ts TIMESTAMP)");

        assertThat(rewrites("SELECT 1 FROM t WHERE " + filter))
                .extracting(Rewrites.Rewrite::after, Rewrites.Rewrite::differsBeforeYear1000)
                .containsExactly(tuple(offered, differsBeforeYear1000));
    }

    @Test
    void offersNothingThatSavesNothingOrCouldChangeTheRows() {
        createDays();

        assertThat(offers("SELECT n FROM t WHERE DATE(ts) = '2024-01-05'")).isEmpty();
        assertThat(offers("SELECT n FROM t WHERE EXTRACT(MONTH FROM ts) = 2")).isEmpty();
        assertThat(offers("SELECT n FROM t WHERE UNIX_SECONDS(ts) < 5 OR n = 1"))
                .isEmpty();
        assertThat(offers("DELETE t WHERE UNIX_SECONDS(ts) < 5")).isEmpty();
    }

    @Test
    void everyRewriteGivesTheSameRows() {
        int tried = 0;
        for (int seed = 0; seed < Integer.getInteger("pruning.tables", 12) / 2; seed++) {
            TestWarehouse.fresh();
            Random random = new Random(Long.getLong("pruning.seed", 1) + seed);
            RandomTable table = new RandomTable(random);
            table.create(bench, "t");
            RandomFilters filters = new RandomFilters(random, table, "");
            for (int i = 0; i < 30; i++) {
                String filter = i % 10 == 0
                        ? "EXTRACT(YEAR FROM ts) BETWEEN 2018 AND 2024 AND EXTRACT(" + filters.pick("MONTH", "QUARTER")
                                + " FROM ts) " + filters.pick("= 1", "<> 2", "> 3")
                        : filters.wrapped("i", "n", "s", "d", "dt", "ts");
                String sql = "SELECT COUNT(*), SUM(id) FROM t WHERE " + filter;
                for (Rewrites.Rewrite rewrite : rewrites(sql)) {
                    String compared = rewrite.differsBeforeYear1000()
                            ? " AND IFNULL(" + rewrite.after().replaceAll("^\\W*(\\w+).*", "$1")
                                    + " >= '1000-01-02', TRUE)"
                            : "";
                    assertThat(warehouse.run(rewrite.sql() + compared).rows())
                            .as("%s", rewrite)
                            .isEqualTo(bench.unpruned(sql + compared));
                    tried++;
                }
            }
        }
        assertThat(tried).isGreaterThan(50);
    }

    private void createDays() {
        warehouse.run("""
                CREATE TABLE t PARTITION BY DATE(ts) AS
                SELECT n, TIMESTAMP_ADD(TIMESTAMP '2024-01-21', INTERVAL n DAY) AS ts FROM UNNEST(GENERATE_ARRAY(0, 39)) AS n""");
    }

    private List<Rewrites.Rewrite> rewrites(String sql) {
        return bench.inSession(session -> Rewrites.of(
                sql,
                new QueryAnalyzer(session.environment(LocalNames.NONE)),
                constants -> warehouse.get(QueryPlanner.class).evaluate(constants, session.progress())));
    }

    private List<String> offers(String sql) {
        return bench.inSession(session -> Offer.of(sql, session, warehouse.get(QueryPlanner.class))).stream()
                .map(offer -> offer.bytesProcessed() + ": " + offer.rewrite().sql())
                .toList();
    }
}
