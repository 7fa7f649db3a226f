package dev.coppice.sql.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.parse.SqlTokens;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.type.ScalarType;
import java.time.LocalDate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(20)
class QueryAnalyzerTest {
    private final FixedEnvironment environment = new FixedEnvironment().withTable("t", "x INT64, day DATE");

    static Stream<String> tooDeep() {
        return Stream.of(
                "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000),
                "SELECT " + "(".repeat(100_000) + "SELECT 1" + ")".repeat(100_000),
                "SELECT " + "NOT ".repeat(100_000) + "TRUE",
                "SELECT " + "-+".repeat(100_000) + "1",
                "SELECT 1" + " + x".repeat(100_000) + " FROM t",
                "SELECT x" + ".y".repeat(100_000) + " FROM t",
                "SELECT CAST(NULL AS " + "STRUCT<a ".repeat(50_000),
                "SELECT * FROM (".repeat(50_000),
                "SELECT 1 FROM t" + ", UNNEST([1])".repeat(50_000),
                "FROM t" + " |> LIMIT 1".repeat(50_000),
                chain(5_000, "SELECT x + 1 AS x FROM %s"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource
    void tooDeep(String sql) {
        assertThatThrownBy(() -> plan(sql))
                .isInstanceOf(CoppiceException.class)
                .hasMessageContaining("nested too deeply");
    }

    static Stream<String> largeButFine() {
        return Stream.of(
                "SELECT x FROM t WHERE x IN (0" + ", 12345".repeat(100_000) + ")",
                "SELECT x FROM t WHERE TRUE" + " AND x > 1".repeat(50_000),
                "SELECT " + "(".repeat(200) + "SELECT 1" + ") + 1".repeat(200),
                "SELECT * FROM (".repeat(100) + "SELECT 1" + ")".repeat(100),
                "SELECT 1" + " UNION ALL SELECT 2".repeat(20_000),
                "SELECT 1" + " + x".repeat(400) + " FROM t GROUP BY x",
                "SELECT CASE x" + " WHEN 1 THEN 2".repeat(30_000) + " END FROM t",
                chain(200, "SELECT x + 1 AS x FROM %s"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource
    void largeButFine(String sql) {
        assertThat(plan(sql).columns()).extracting(PlanColumn::type).containsExactly(ScalarType.INT64);
    }

    @Test
    void refusesTextOverAMegabyte() {
        assertThatThrownBy(() -> plan("SELECT 1" + " ".repeat(SqlTokens.MAX_LENGTH)))
                .hasMessageContaining("The query is too large");
    }

    @Test
    void refusesInliningThatDoublesAtEachLevel() {
        environment.withFunction("twice", "x + x");
        assertThatThrownBy(() -> plan("SELECT " + "twice(".repeat(60) + "1" + ")".repeat(60)))
                .hasMessageContaining("too complex");
        assertThatThrownBy(() -> plan(chain(60, "SELECT x, RAND() FROM %s JOIN %<s AS b USING (x)")))
                .hasMessageContaining("too complex");
    }

    @Test
    void refusesATypeThatDoublesAtEachLevel() {
        assertThatThrownBy(() -> plan(chain(60, "SELECT (x, x) AS x FROM %s"))).hasMessageContaining("STRUCT");
    }

    @Test
    void refusesAFunctionThatCallsItself() {
        environment.withFunction("forever", "forever(x)");
        assertThatThrownBy(() -> plan("SELECT forever(1)"))
                .hasMessageContaining("Circular reference to function forever");
    }

    @Test
    void givesEachColumnOneDefinition() {
        environment.withFunction("twice", "x + x");
        Rel plan = plan("WITH a AS (SELECT x FROM t) SELECT twice((SELECT MAX(x) FROM a)) FROM a, a AS b");
        assertThat(plan.scans()).hasSize(4).flatMap(Scan::columns).doesNotHaveDuplicates();
    }

    @Test
    void turnsTextIntoTypedLiterals() {
        Rel plan = plan("SELECT day > '2020-01-02' FROM t");
        assertThat(plan.expressions().get(0).children())
                .endsWith(new Literal(ScalarType.DATE, LocalDate.of(2020, 1, 2)));
    }

    @Test
    void numbersQuestionMarksInTheOrderOfTheText() {
        Rel plan = plan("SELECT ?, @`a b`, ? FROM t WHERE x = ?");
        assertThat(plan.expressions()).containsExactly(Literal.of(0), Literal.of("a b"), Literal.of(1));
    }

    @Test
    void knowsWhatIsLeftToChance() {
        assertThat(isCacheable("SELECT ABS(x) FROM t")).isTrue();
        assertThat(isCacheable("SELECT (SELECT RAND())")).isFalse();
        assertThat(isCacheable("SELECT x FROM t TABLESAMPLE SYSTEM (5 PERCENT)"))
                .isFalse();
    }

    private boolean isCacheable(String sql) {
        QueryAnalyzer analyzer = new QueryAnalyzer(environment);
        analyzer.query(sql);
        return analyzer.isCacheable();
    }

    private Rel plan(String sql) {
        return new QueryAnalyzer(environment).query(sql);
    }

    /** WITH tables, each of which reads the one before it by this query. */
    private static String chain(int length, String query) {
        return IntStream.rangeClosed(1, length)
                .mapToObj(i -> ", t" + i + " AS (" + query.formatted("t" + (i - 1)) + ")")
                .collect(Collectors.joining("", "WITH t0 AS (SELECT x FROM t)", " SELECT x FROM t" + length));
    }
}
