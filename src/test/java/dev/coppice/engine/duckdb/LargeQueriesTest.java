package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestWarehouse;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each of these would never end if the work doubled with each level. */
@Timeout(60)
class LargeQueriesTest {
    private static final int DEPTH = 28;

    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IF(@ IN (1, 2), 1, 3)",
                "IF(@ BETWEEN 1 AND 2, 1, 3)",
                "IF(@ / 2 > 0.1, 1, 3)",
                "NULLIF(@, 5)",
                "CAST((@ > 0 AND 1 / x > 0) AS INT64)",
                "CAST((x > 0 AND 1 / @ > 0) AS INT64)",
                "CAST((x < 0 OR (@ > 0 AND 1 / x > 0) OR 1 / x < 0) AS INT64)",
                "CAST(SQRT(@) * x AS INT64)",
                "SAFE_MULTIPLY(@, x)",
                "CASE @ WHEN 1 THEN 1 WHEN 2 THEN 2 END",
                "CASE x + 1 WHEN 0 THEN 0 ELSE @ END",
                "(SELECT @ FROM UNNEST([x]) AS x)"
            })
    void nestingCostsNoMoreThanItsSize(String level) {
        String expression = "x";
        for (int i = 0; i < DEPTH; i++) {
            expression = level.replace("@", expression);
        }
        assertThat(warehouse
                        .run("SELECT " + expression + " FROM UNNEST([1]) AS x")
                        .value())
                .isEqualTo(1L);
    }

    @Test
    void aConcatOfThousandsKeepsItsOrderAndItsNull() {
        String parts = IntStream.range(0, 2000).mapToObj(i -> "'" + i + "', s").collect(Collectors.joining(", "));
        assertThat(warehouse
                        .run("SELECT CONCAT(" + parts + ") FROM UNNEST(['-', NULL]) AS s")
                        .rows())
                .extracting(row -> row.get(0))
                .containsExactly(IntStream.range(0, 2000).mapToObj(i -> i + "-").collect(Collectors.joining()), null);
    }

    @Test
    void aUnionOfManyQueriesHasEachOnce() {
        for (String union : List.of(" UNION ALL ", " UNION DISTINCT ")) {
            String queries = IntStream.range(0, 100)
                    .mapToObj(i -> "SELECT n FROM UNNEST([0, " + i + "]) AS n")
                    .collect(Collectors.joining(union));
            assertThat(warehouse
                            .run("SELECT COUNT(*), SUM(n) FROM (" + queries + ")")
                            .rows())
                    .containsExactly(List.of(union.contains("ALL") ? 200L : 100L, 4950L));
        }
    }

    @Test
    void aLongFormulaIsFlat() {
        String sum = String.join(" + ", Collections.nCopies(200, "x * SQRT(x)"));
        assertThat(warehouse.run("SELECT " + sum + " FROM UNNEST([4.0]) AS x").value())
                .isEqualTo(1600.0);
    }

    @Test
    void aLongProductOfDecimalsIsPlannedQuickly() {
        String product = String.join(" * ", Collections.nCopies(400, "x"));
        assertThat(warehouse
                        .run("SELECT CAST(" + product + " AS INT64) FROM UNNEST([NUMERIC '-1']) AS x")
                        .value())
                .isEqualTo(1L);
    }

    @Test
    @Timeout(10)
    void aLongChainOfCheckedStepsIsPlannedQuickly() {
        String quotient = "(SELECT MAX(y) FROM UNNEST(GENERATE_ARRAY(1, 100)) AS y)" + " / x".repeat(451);
        assertThat(warehouse
                        .run("SELECT " + quotient + " FROM UNNEST([-1.0]) AS x")
                        .value())
                .isEqualTo(-100.0);
    }

    @Test
    void aPlanTooDeepToProfileStillRuns() {
        String steps = IntStream.range(0, 100)
                .mapToObj(i -> ", a" + (i + 1) + " AS (SELECT SUM(x) OVER () / 2 AS x FROM a" + i + ")")
                .collect(Collectors.joining());
        assertThat(warehouse
                        .run("WITH a0 AS (SELECT x FROM UNNEST([1, 2]) AS x)" + steps + " SELECT MAX(x) FROM a100")
                        .value())
                .isEqualTo(1.5);
    }
}
