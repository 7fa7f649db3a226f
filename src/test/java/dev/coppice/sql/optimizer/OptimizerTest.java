package dev.coppice.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.Progress;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.pruning.Workbench;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where conditions end up. What the plans give is tested in SQL, and against unpruned runs. */
class OptimizerTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final List<List<Expr>> evaluations = new ArrayList<>();

    @BeforeEach
    void createTable() {
        warehouse.run("CREATE TABLE t (a INT64, b INT64, s STRING)");
    }

    @Test
    void aConditionThatCanFailSeesNoMoreRows() {
        assertThat(filtersOf("SELECT * FROM (SELECT * FROM t WHERE b <> 0) WHERE a / b > 1"))
                .containsExactly("$NOT_EQUAL");
        assertThat(filtersOf("SELECT * FROM t x JOIN t y USING (a) WHERE CAST(x.s AS INT64) = 1"))
                .isEmpty();
        assertThat(filtersOf("SELECT * FROM (SELECT * FROM t) WHERE b <> 0 AND a / b > 1"))
                .containsExactly("$NOT_EQUAL", "$GREATER");
    }

    @Test
    void aVolatileConditionStays() {
        assertThat(filtersOf("SELECT * FROM t WHERE RAND() < 0.5 AND a = 1")).containsExactly("$EQUAL");
        assertThat(filtersOf("SELECT * FROM (SELECT a, RAND() AS r FROM t) WHERE r < 0.5"))
                .isEmpty();
    }

    @Test
    void constantsThatTakeAnEngineAreFoldedInOneCallAndOnlyInConditions() {
        optimize(
                "SELECT IF(TRUE, 5, 6) FROM t WHERE a > IF(TRUE, 1, 2) AND a < 3 + 4 AND s = COALESCE('x', 'y') AND b IN UNNEST([1, 2])");

        assertThat(evaluations).hasSize(1);
        assertThat(evaluations.get(0)).hasSize(2);
    }

    @Test
    void aChainOfProjectionsDoesNotMultiplyACondition() {
        String query = "SELECT a FROM t";
        for (int i = 0; i < 40; i++) {
            query = "SELECT a + a AS a FROM (" + query + ")";
        }

        assertThat(optimize("SELECT * FROM (" + query + ") WHERE a > 0").toString())
                .hasSizeLessThan(50_000);
    }

    private List<String> filtersOf(String sql) {
        return optimize(sql).scans().stream()
                .flatMap(scan -> scan.filters().stream())
                .map(filter -> ((Expr.Call) filter).function())
                .toList();
    }

    private Rel optimize(String sql) {
        return Optimizer.optimize(new Workbench(warehouse).analyze(sql), constants -> {
            evaluations.add(constants);
            return warehouse.get(QueryPlanner.class).evaluate(constants, new Progress());
        });
    }
}
