package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.coppice.common.Progress;
import dev.coppice.pruning.Workbench;
import dev.coppice.sql.plan.Rel;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long condition must give what its parts do in short groups, which DuckDB works out itself. */
class LongChoicesTest {
    private static final int PARTS = 150;
    private static final int GROUP = 25;

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Random random = new Random(1);

    @BeforeEach
    void createTable() {
        warehouse.run("""
                CREATE TABLE t PARTITION BY RANGE_BUCKET(a, GENERATE_ARRAY(0, 400, 50)) AS
                SELECT id, NULLIF(MOD(id * 7, 400), 7) AS a, NULLIF(MOD(id, 11), 10) AS b,
                  IF(MOD(id, 13) = 0, NULL, ['é', '😀', '～', 'z'][MOD(id, 4)] || MOD(id, 97)) AS s,
                  CASE MOD(id, 17) WHEN 0 THEN NULL WHEN 1 THEN CAST('nan' AS FLOAT64) WHEN 2 THEN -0.0 ELSE id / 2 END AS f,
                  DATE '2024-01-01' + MOD(id, 300) AS d
                FROM UNNEST(GENERATE_ARRAY(0, 799)) AS id""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a = #a AND b = #b",
                "a BETWEEN #a AND #a AND b = #b AND s > #s",
                "f = #f OR (f > #f AND f <= #f AND a = #a)",
                "(a, b) = (#a, #b)",
                "a = #a AND (b IN (#b, #b) OR s IS NULL) AND f != #f",
                "d = DATE_ADD(DATE '2024-01-01', INTERVAL #a DAY) AND NOT STARTS_WITH(s, #s)",
                "MOD(id, 500) = #a AND b IS NOT DISTINCT FROM #b",
                "#m"
            })
    void orAndCaseAgreeWithTheirParts(String shape) {
        List<String> parts = draw(shape);
        String any = join(parts, " OR ");
        String inGroups = join(Lists.transform(Lists.partition(parts, GROUP), some -> join(some, " OR ")), " OR ");
        String none = join(Lists.transform(parts, part -> "NOT (" + part + ")"), " AND ");
        assertAgree(any, inGroups);
        assertAgree(none, "NOT (" + inGroups + ")");

        IntFunction<String> when = i -> " WHEN " + parts.get(i) + " THEN " + (i % 60 == 59 ? "id + " : "") + i;
        String nested = "-1";
        for (int end = PARTS; end > 0; end -= GROUP) {
            nested = "CASE" + repeat(end - GROUP, end, when, "") + " ELSE " + nested + " END";
        }
        assertThat(values("CASE" + repeat(0, PARTS, when, "") + " ELSE -1 END")).isEqualTo(values(nested));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a|#a", "f|#f", "s|#s", "(a, b)|(#a, #b)", "(s, (f, b))|(#s, (#f, #b))"})
    void inAgreesWithItsMembers(String shapes) {
        String value = shapes.split("\\|")[0];
        List<String> members = draw(shapes.split("\\|")[1]);
        for (List<String> list : List.of(
                members, members.stream().filter(each -> !each.contains("NULL")).toList())) {
            String inGroups = join(
                    Lists.transform(
                            Lists.partition(list, GROUP), some -> value + " IN (" + String.join(", ", some) + ")"),
                    " OR ");
            assertAgree(value + " IN (" + String.join(", ", list) + ")", inGroups);
            assertAgree(value + " NOT IN (" + String.join(", ", list) + ")", "NOT (" + inGroups + ")");
            assertAgree(value + " IN UNNEST([" + String.join(", ", list) + "])", inGroups);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FALSE| OR (a = # AND b = 1)|",
                "TRUE| AND NOT (a > # AND b < # AND s = '#')|",
                "(a, b) NOT IN ((0, NULL)|, (#, 1)|)",
                "RAND() IN (-1|, #|)",
                "7 IN UNNEST([-1|, #|])",
                "CASE a| WHEN # THEN '#'| END"
            })
    void theEnginesSqlDoesNotGrow(String shape) {
        String[] pieces = shape.split("\\|", -1);
        String value = pieces[0] + repeat(0, 2000, i -> pieces[1].replace("#", "" + i), "") + pieces[2];
        Rel plan = new Workbench(warehouse).analyze("SELECT " + value + " FROM t");
        DuckDb database = warehouse.get(DuckDb.class);
        try (JavaCalls calls = new JavaCalls(database.functions(), database.values(), new Progress())) {
            assertThat(DuckDbSteps.statement(plan, calls, new Guards(), scan -> List.of()))
                    .hasSizeLessThan(2000);
        }
    }

    @Test
    void pairsPruneAsTheirColumnsDo() {
        Answer pairs = warehouse.run("SELECT COUNT(*) FROM t WHERE "
                + repeat(0, PARTS, i -> "(a = " + (100 + i % 50) + " AND b = " + i / 50 + ")", " OR "));
        Answer ranges = warehouse.run("SELECT COUNT(*) FROM t WHERE a BETWEEN 100 AND 149 AND b < 3");
        assertThat(pairs.value()).isEqualTo(ranges.value());
        assertThat(pairs.figures().bytesProcessed()).isEqualTo(ranges.figures().bytesProcessed());
    }

    @Test
    void structsLowerTheBytesReadButNotTheBill() {
        String query = "SELECT COUNT(*) FROM t WHERE ";
        Answer structs = warehouse.run(query + "(a, b) IN (" + repeat(100, 250, i -> "(" + i + ", 1)", ", ") + ")");
        Answer all = warehouse.run(query + "MOD(a, b + 1) = 1");
        assertThat(structs.figures().bytesProcessed()).isEqualTo(all.figures().bytesProcessed());
        assertThat(structs.figures().bytesRead()).isLessThan(all.figures().bytesRead());
    }

    @Test
    void whatCanFailStaysBehindItsGuard() {
        String tests = repeat(1, PARTS, i -> "DIV(10, b) = " + i, " OR ");
        assertThat(warehouse
                        .run("SELECT COUNTIF(b = 0 OR " + tests + ") FROM t WHERE id < 10")
                        .value())
                .isEqualTo(10L);
        assertThat(warehouse
                        .run("SELECT COUNT(*) FROM t WHERE id < 10 AND b != 0 AND (" + tests + ")")
                        .value())
                .isEqualTo(9L);
        assertThatThrownBy(() -> warehouse.run("SELECT COUNTIF(" + tests + ") FROM t"))
                .hasMessageContaining("division by zero");
    }

    private void assertAgree(String whole, String inGroups) {
        List<Object> expected = values(inGroups);
        assertThat(values(whole)).isEqualTo(expected);
        assertThat(warehouse.run("SELECT COUNT(*) FROM t WHERE " + whole).value())
                .isEqualTo(expected.stream().filter(Boolean.TRUE::equals).count());
    }

    private List<Object> values(String value) {
        return Lists.transform(
                warehouse.run("SELECT " + value + " FROM t ORDER BY id").rows(), row -> row.get(0));
    }

    private List<String> draw(String shape) {
        return IntStream.range(0, PARTS).mapToObj(i -> fill(shape)).toList();
    }

    private String fill(String shape) {
        return Pattern.compile("#.")
                .matcher(shape)
                .replaceAll(mark -> constant(mark.group().charAt(1)));
    }

    private String constant(char kind) {
        if (kind == 'm') {
            return fill(List.of("a = #a AND b = #b", "s = #s", "f = #f", "a < #a AND id = #a", "a = b AND id = #a")
                    .get(random.nextInt(5)));
        }
        if (random.nextInt(100) == 0) {
            return kind == 'f' ? "CAST('nan' AS FLOAT64)" : "NULL";
        }
        return switch (kind) {
            case 'a' -> "" + random.nextInt(400);
            case 'b' -> "" + random.nextInt(11);
            case 'f' -> "" + Math.max(0, random.nextInt(-20, 800)) / 2.0;
            default -> "'" + List.of("é", "😀", "～", "z").get(random.nextInt(4)) + random.nextInt(97) + "'";
        };
    }

    private static String join(List<String> parts, String operator) {
        return parts.stream().map(part -> "(" + part + ")").collect(Collectors.joining(operator));
    }

    private static String repeat(int start, int end, IntFunction<String> part, String separator) {
        return IntStream.range(start, end).mapToObj(part).collect(Collectors.joining(separator));
    }
}
