package dev.coppice.execution.dml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.history.RowCounts;
import dev.coppice.testing.TestWarehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random DML does the same to a table with a layout, where it is pruned, as to a plain one. */
class RandomChangesTest {
    private static final int ROUNDS = Integer.getInteger("coppice.changes.rounds", 25);
    private static final String COLUMNS = "(id INT64, day DATE, n INT64)";

    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private Random random;
    private int nextId;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PARTITION BY day CLUSTER BY n",
                "PARTITION BY DATE_TRUNC(day, MONTH)",
                "PARTITION BY RANGE_BUCKET(n, GENERATE_ARRAY(2, 8, 2)) CLUSTER BY day, id"
            })
    void aLayoutChangesNeitherRowsNorCounts(String layout) {
        random = new Random(Long.getLong("coppice.changes.seed", 1) + layout.length());
        warehouse.run("CREATE TABLE plain " + COLUMNS + "; CREATE TABLE arranged " + COLUMNS + layout);
        for (int round = 0; round < ROUNDS; round++) {
            String sql = round % 5 == 0 ? "INSERT $table " + rows(nextId, 20) : change();
            RowCounts expected =
                    warehouse.run(sql.replace("$table", "plain")).report().rowCounts();

            assertThat(warehouse.run(sql.replace("$table", "arranged")).report().rowCounts())
                    .as(sql)
                    .isEqualTo(expected);
            assertThat(warehouse.run("FROM arranged").lines())
                    .as(sql)
                    .containsExactlyInAnyOrderElementsOf(
                            warehouse.run("FROM plain").lines());
        }
    }

    private String change() {
        return switch (random.nextInt(4)) {
            case 0 -> "DELETE $table AS t WHERE " + condition();
            case 1 -> "UPDATE $table AS t SET " + assignment() + " WHERE " + condition();
            default -> merge();
        };
    }

    private String merge() {
        List<String> clauses = new ArrayList<>(List.of(
                "WHEN MATCHED" + maybeAnd() + " THEN UPDATE SET " + assignment(),
                "WHEN MATCHED" + maybeAnd() + " THEN DELETE",
                "WHEN NOT MATCHED THEN INSERT ROW",
                "WHEN NOT MATCHED BY SOURCE AND " + condition() + " THEN DELETE",
                "WHEN NOT MATCHED BY SOURCE" + maybeAnd() + " THEN UPDATE SET " + assignment()));
        Collections.shuffle(clauses, random);
        return "MERGE $table AS t USING (" + rows(random.nextInt(nextId), 10) + ") AS s ON "
                + pick("t.id = s.id", "t.id = s.id", "t.id = s.id AND t.day = s.day", "FALSE") + maybeAnd() + " "
                + String.join(" ", clauses.subList(0, 1 + random.nextInt(3)));
    }

    private String rows(int firstId, int count) {
        nextId = Math.max(nextId, firstId + count);
        return IntStream.range(firstId, firstId + count)
                .mapToObj(id -> "(" + id + ", " + day() + ", " + number() + ")")
                .collect(Collectors.joining(
                        ", ", "SELECT * FROM UNNEST(ARRAY<STRUCT<id INT64, day DATE, n INT64>>[", "])"));
    }

    private String assignment() {
        return pick("n = t.n + 1", "day = " + day(), "n = " + number() + ", day = t.day - 1");
    }

    private String maybeAnd() {
        return random.nextBoolean() ? " AND " + condition() : "";
    }

    private String condition() {
        return pick(
                comparison(), "NOT " + comparison(), "(" + comparison() + pick(" AND ", " OR ") + comparison() + ")");
    }

    private String comparison() {
        String operator = pick(" = ", " < ", " >= ", " != ");
        return pick("t.day" + operator + day(), "t.n" + operator + number(), pick("t.day", "t.n") + " IS NULL");
    }

    private String day() {
        return pick(
                "CAST(NULL AS DATE)",
                "DATE '1950-01-01'",
                "DATE '2024-01-30'",
                "DATE '2024-01-31'",
                "DATE '2024-02-01'",
                "DATE '2024-02-02'");
    }

    private String number() {
        return random.nextInt(10) == 0 ? "CAST(NULL AS INT64)" : Integer.toString(random.nextInt(10));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
