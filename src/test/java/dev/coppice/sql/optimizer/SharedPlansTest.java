package dev.coppice.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.Progress;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.pruning.Workbench;
import dev.coppice.sql.plan.Rel;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CTEs and views that are read more than once. */
class SharedPlansTest {
    private static final String DAILY = "SELECT day, SUM(n) AS n, MAX(s) AS s FROM t GROUP BY day";

    private static final List<String> READERS = List.of(
            "SELECT SUM(n) FROM @ UNION ALL SELECT COUNT(s) FROM @ UNION ALL SELECT COUNT(*) FROM @",
            "SELECT MAX(s) FROM @ WHERE day = 1 UNION ALL SELECT CAST(SUM(n) AS STRING) FROM @",
            "SELECT SUM(n) FROM @ WHERE day < 2 AND n > 3 UNION ALL SELECT COUNT(s) FROM @ WHERE day < 2",
            "SELECT a.n, b.s FROM @ AS a JOIN @ AS b USING (day) WHERE day = 3",
            "SELECT a.n, b.n FROM @ AS a LEFT JOIN @ AS b ON a.day = b.day + 1 WHERE a.day > 2",
            "SELECT COUNT(*), (SELECT MAX(s) FROM @) FROM @ AS a JOIN t USING (day)",
            "SELECT n, (SELECT COUNT(*) FROM @ AS b WHERE b.n < a.n) FROM @ AS a",
            "SELECT n FROM @ WHERE n = (SELECT MAX(n) FROM @) AND EXISTS (SELECT 1 FROM @)",
            "SELECT n FROM @ WHERE day = 2 UNION ALL SELECT LENGTH(s) FROM @ WHERE day = 2 AND FALSE");

    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @BeforeEach
    void createTable() {
        warehouse.run("""
                CREATE TABLE t PARTITION BY RANGE_BUCKET(day, GENERATE_ARRAY(0, 5)) AS
                SELECT DIV(n, 4) AS day, n, CAST(n AS STRING) AS s, STRUCT(n AS x, 'y' AS y) AS r
                FROM UNNEST(GENERATE_ARRAY(0, 19)) AS n""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                DAILY,
                "SELECT day, SUM(r.x) AS n, MAX(s) AS s FROM t WHERE day IN (1, 3) GROUP BY day",
                "SELECT day, RANK() OVER (PARTITION BY day ORDER BY n) AS n, r.y AS s FROM t",
                "SELECT day, a.r.x AS n, b.s FROM t AS a JOIN t AS b USING (day)",
                "SELECT day, e AS n, s FROM t, UNNEST([n, 1]) AS e",
                "SELECT day, n, s FROM t UNION DISTINCT SELECT day, 1, 'a' FROM t",
                "SELECT MIN(day) AS day, SUM(n) AS n, MAX(s) AS s FROM (SELECT DISTINCT day, n, s FROM t)"
            })
    void givesTheRowsAndBytesOfItsTextWrittenOut(String definition) {
        for (String readers : READERS) {
            Answer shared = warehouse.run("WITH c AS (" + definition + ") " + readers.replace("@", "c"));
            Answer written = warehouse.run(readers.replace("@", "(" + definition + ")"));
            assertThat(shared.lines()).as(readers).containsExactlyInAnyOrderElementsOf(written.lines());
            assertThat(shared.figures().bytesProcessed())
                    .as(readers)
                    .isEqualTo(written.figures().bytesProcessed());
        }
    }

    @Test
    void readersOfOtherColumnsAndTotalsShareOneScan() {
        assertThat(optimize("WITH c AS (" + DAILY + ") SELECT (SELECT MAX(s) FROM c), (SELECT COUNT(*) FROM c),"
                                + " (SELECT MIN(day) FROM c WHERE n > 9), (SELECT SUM(n) FROM c)")
                        .scans())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT day, a.n + b.n AS n FROM @ AS a JOIN @ AS b USING (day) | 23622320128",
                "SELECT day, SUM(n) AS n FROM (FROM @ UNION ALL FROM @) GROUP BY day | 23622320128",
                "SELECT day, n FROM @ WHERE n > 0 UNION ALL SELECT day, n FROM @ WHERE n <= 0 AND n > 0 | 22",
                "SELECT day, n + 1 AS n FROM @ WHERE n >= (SELECT MIN(n) FROM @) | 52"
            })
    void levelsThatEachReadTheLastTwiceDoNotDouble(String level, long total) {
        String query = chain(level, 30) + " SELECT SUM(n) FROM c30 WHERE day = 1";
        assertThat(optimize(query).nodes()).hasSizeLessThan(1000);
        assertThat(warehouse.run(query).value()).isEqualTo(total);
    }

    @Test
    void norDoViews() {
        warehouse.run("CREATE VIEW v0 AS " + DAILY);
        for (int i = 0; i < 16; i++) {
            warehouse.run("CREATE VIEW v%d AS SELECT day, a.n + b.n AS n FROM v%d AS a JOIN v%<d AS b USING (day)"
                    .formatted(i + 1, i));
        }
        Answer answer = warehouse.run("SELECT n FROM v16 WHERE day = 1");
        assertThat(answer.value()).isEqualTo(22L << 16);
        assertThat(answer.figures().bytesProcessed()).isEqualTo(4 * 16);
    }

    @Test
    void conditionsThatDifferOnEveryPathAreRefusedOnceTheyAreTooMany() {
        String query = chain("FROM @ |> WHERE day != # |> UNION ALL (FROM @ |> WHERE day != -#)", 40);
        assertThatThrownBy(() -> optimize(query + " SELECT n FROM c40")).hasMessageContaining("too complex");
    }

    @Test
    void aReaderComputesNothingThatItsConditionsRuleOut() {
        assertThat(warehouse.run("""
                                WITH c AS (SELECT day, MIN(n) AS least, 8 / MIN(n) AS a, MAX(DIV(8, day)) AS b FROM t GROUP BY day)
                                SELECT (SELECT MAX(a) FROM c WHERE least > 0), (SELECT MAX(b) FROM c WHERE day > 0),
                                  (SELECT COUNT(*) FROM c)""").rows()).containsExactly(List.of(2.0, 8L, 5L));
    }

    @Test
    void aSubqueryGuardsWhatIsBelowAJoin() {
        assertThat(warehouse.run("""
                                WITH c AS (SELECT * FROM (SELECT day, n, DIV(8, day) AS part FROM t) JOIN (SELECT n FROM t) USING (n))
                                SELECT (SELECT SUM(part) FROM c WHERE day IN (SELECT MAX(day) FROM t)), (SELECT COUNT(*) FROM c)""").rows()).containsExactly(List.of(8L, 20L));
    }

    @Test
    void twoCopiesOfAColumnAreNotEqualWhereItIsNull() {
        assertThat(warehouse.run("""
                                WITH c AS (SELECT DISTINCT a, b FROM (SELECT k AS a, k AS b FROM (SELECT NULLIF(day, 0) AS k FROM t)))
                                SELECT (SELECT COUNT(*) FROM c WHERE a = b), (SELECT COUNT(*) FROM c)""").rows()).containsExactly(List.of(4L, 5L));
    }

    @Test
    void eachReaderDrawsItsOwnRandomValues() {
        assertThat(warehouse.run("""
                                WITH a AS (SELECT day, MAX(GENERATE_UUID()) AS id FROM t GROUP BY day),
                                  b AS (SELECT DISTINCT id FROM a)
                                SELECT COUNT(DISTINCT id) FROM (FROM b UNION ALL FROM b)""").value()).isEqualTo(10L);
    }

    /** In a level, {@code @} is the one before, and {@code #} its number. */
    private static String chain(String level, int levels) {
        return IntStream.range(0, levels)
                .mapToObj(i ->
                        ", c" + (i + 1) + " AS (" + level.replace("@", "c" + i).replace("#", Integer.toString(i)) + ")")
                .collect(Collectors.joining("", "WITH c0 AS (" + DAILY + ")", ""));
    }

    private Rel optimize(String sql) {
        return Optimizer.optimize(
                new Workbench(warehouse).analyze(sql),
                constants -> warehouse.get(QueryPlanner.class).evaluate(constants, new Progress()));
    }
}
