package dev.coppice.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.pruning.Workbench;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import dev.coppice.testing.TestWarehouse;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many rows that are spelled out must give what the plan as it was written does. */
class ListedRowsTest {
    private static final int ROWS = 60;

    private static final List<String> CELLS = List.of(
            "# AS n, DATE_ADD(DATE '2024-01-31', INTERVAL # MONTH) AS d, CONCAT('a', '#') AS s, [#] AS a",
            "-# AS n, DATE_ADD(DATE '2024-01-31', INTERVAL # DAY) AS d, NULL AS s, [# + 1, 2] AS a",
            "DIV(100, # + 1) AS n, NULL AS d, FORMAT('%03d', #) AS s, [] AS a");

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final Workbench workbench = new Workbench(warehouse);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM UNNEST([|STRUCT(@)|, |]) WITH OFFSET",
                "SELECT * FROM (|SELECT @| UNION ALL |) WHERE n > 0",
                "SELECT ARRAY(|SELECT STRUCT(@)| UNION ALL |)"
            })
    void eachShapeIsPlannedOnce(String form) {
        String[] pieces = form.split("\\|");
        String sql = pieces[0]
                + IntStream.range(0, ROWS)
                        .mapToObj(i -> pieces[1].replace("@", CELLS.get(i % 3)).replace("#", "" + i))
                        .collect(Collectors.joining(pieces[2]))
                + pieces[3];
        assertThat(warehouse.run(sql).rows()).isEqualTo(workbench.unpruned(sql));
        assertThat(optimize(sql).nodes().stream()
                        .flatMap(step -> step.expressions().stream())
                        .mapToInt(ListedRowsTest::size)
                        .sum())
                .isLessThan(2 * ROWS);
    }

    @Test
    void eachInsertedRowDrawsItsOwnValueAndKeepsItsError() {
        warehouse.run("CREATE TABLE t (id STRING, n INT64)");
        warehouse.run("INSERT t VALUES " + repeat("(GENERATE_UUID(), # + 1)"));
        assertThat(warehouse.run("SELECT COUNT(DISTINCT id), SUM(n) FROM t").rows())
                .containsExactly(List.of(60L, 1830L));
        assertThatThrownBy(() -> warehouse.run("INSERT t VALUES " + repeat("('a', DIV(1, # - 59))")))
                .hasMessageContaining("division by zero");
    }

    @Test
    void aTableIsJoinedWithALongConstantArray() {
        warehouse.run("CREATE TABLE t AS SELECT n FROM UNNEST([NULL, 1, 1, 59, 60]) AS n");
        String array = "UNNEST([" + repeat("STRUCT(# AS k, '#' AS v)") + "]) AS u WITH OFFSET AS place";
        String inner = "SELECT n, v, place FROM t, " + array + " WHERE n = k ORDER BY n";
        String outer = "SELECT n, v, place FROM t LEFT JOIN " + array + " ON n = k ORDER BY n";
        for (String sql : List.of(inner, outer)) {
            assertThat(optimize(sql).nodes()).hasAtLeastOneElementOfType(Rel.Join.class);
            assertThat(warehouse.run(sql).rows()).isEqualTo(workbench.unpruned(sql));
        }
    }

    private static String repeat(String item) {
        return IntStream.range(0, ROWS).mapToObj(i -> item.replace("#", "" + i)).collect(Collectors.joining(", "));
    }

    private Rel optimize(String sql) {
        return Optimizer.optimize(workbench.analyze(sql), constants -> List.of());
    }

    private static int size(Expr expression) {
        return 1 + expression.children().stream().mapToInt(ListedRowsTest::size).sum();
    }
}
