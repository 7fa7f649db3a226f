package dev.coppice.advisor;

import static org.assertj.core.api.Assertions.assertThat;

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

class OfferTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Workbench bench = new Workbench(warehouse);

    @Test
    void offersTheBareColumnWithItsBytes() {
        createDays();

        assertThat(offers("SELECT '😀', e.n FROM t AS e WHERE(e.ts + INTERVAL 1 DAY >= '2024-03-01')AND n > 0"))
                .containsExactly("16: SELECT '😀', e.n FROM t AS e WHERE(e.ts >= TIMESTAMP \"2024-02-29\")AND n > 0");
        assertThat(offers("SELECT n FROM t WHERE EXTRACT(YEAR FROM ts) = 2024 AND EXTRACT(MONTH FROM ts) = 2"))
                .containsExactly(
                        "464: SELECT n FROM t WHERE EXTRACT(YEAR FROM ts) = 2024 AND ts >= TIMESTAMP \"2024-02-01\" AND ts < TIMESTAMP \"2024-03-01\"");
        assertThat(
                        offers(
                                "WITH c AS (SELECT ts AS moment FROM t) SELECT * FROM c WHERE FORMAT_TIMESTAMP('%Y-%m', moment) = '2024-02';"))
                .singleElement()
                .asString()
                .startsWith("232: ")
                .contains("WHERE moment >= TIMESTAMP \"2024-02-01\" AND");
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
                    assertThat(warehouse.run(rewrite.sql()).rows())
                            .as("%s", rewrite)
                            .isEqualTo(bench.unpruned(sql));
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
