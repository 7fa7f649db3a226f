package dev.coppice.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.LongMath;
import dev.coppice.testing.TestWarehouse;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded formulas over NUMERICs must give what BigDecimal does, whether they fit in 64 bits or not. */
class NarrowDecimalsTest {
    private static final int ROWS = 200;
    private static final int COLUMNS = 3;
    private static final List<String> CONSTANTS = List.of("1", "100", "0.5", "-1.19", "3", "0.000000001", "0");

    private final Random random = new Random(1);

    private record Formula(String sql, Function<List<BigDecimal>, BigDecimal> value) {}

    @ParameterizedTest
    @CsvSource({"2, 0", "5, 2", "7, 4", "9, 9", "14, 2", "18, 9"})
    void givesExactResults(int digits, int places) {
        List<List<BigDecimal>> rows = Stream.generate(() -> Stream.generate(() -> number(digits, places))
                        .limit(COLUMNS)
                        .toList())
                .limit(ROWS)
                .toList();
        TestWarehouse warehouse = TestWarehouse.fresh();
        warehouse.run("CREATE TABLE t (id INT64, c0 NUMERIC, c1 NUMERIC, c2 NUMERIC)");
        warehouse.run(IntStream.range(0, ROWS)
                .mapToObj(id -> rows.get(id).stream()
                        .map(NarrowDecimalsTest::literal)
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", ", "INSERT t VALUES ", "")));
        for (int round = 0; round < 25; round++) {
            Formula formula = formula(3);
            List<BigDecimal> values = rows.stream().map(formula.value).toList();
            if (values.stream().anyMatch(value -> value != null && value.precision() > 34)) {
                continue;
            }
            assertThat(warehouse.run("SELECT " + formula.sql + " FROM t ORDER BY id").rows().stream()
                            .map(row -> row.get(0))
                            .toList())
                    .as(formula.sql)
                    .isEqualTo(values);
            List<BigDecimal> positive = values.stream()
                    .filter(value -> value != null && value.signum() > 0)
                    .toList();
            BigDecimal sum = positive.stream().reduce(BigDecimal::add).orElse(null);
            BigDecimal average =
                    sum == null ? null : sum.divide(BigDecimal.valueOf(positive.size()), RoundingMode.HALF_UP);
            String totals = "SELECT SUM(v), AVG(v) FROM (SELECT " + formula.sql + " v FROM t) WHERE v > 0";
            assertThat(warehouse.run(totals).rows()).as(totals).containsExactly(Arrays.asList(sum, average));
        }
    }

    private BigDecimal number(int digits, int places) {
        long limit = LongMath.pow(10, 1 + random.nextInt(digits));
        return random.nextInt(20) == 0
                ? null
                : BigDecimal.valueOf(random.nextLong(-limit, limit), places).setScale(9);
    }

    private static String literal(BigDecimal value) {
        return value == null ? "NULL" : "NUMERIC '" + value.toPlainString() + "'";
    }

    private Formula formula(int depth) {
        if (depth == 0) {
            int column = random.nextInt(COLUMNS + 1);
            BigDecimal constant = new BigDecimal(CONSTANTS.get(random.nextInt(CONSTANTS.size()))).setScale(9);
            return column < COLUMNS
                    ? new Formula("c" + column, row -> row.get(column))
                    : new Formula(literal(constant), row -> constant);
        }
        Formula left = formula(depth - 1);
        Formula right = formula(random.nextInt(depth));
        int kept = random.nextInt(4);
        return switch (random.nextInt(12)) {
            case 0 -> binary("(%s + %s)", left, right, BigDecimal::add);
            case 1 -> binary("(%s - %s)", left, right, BigDecimal::subtract);
            case 2, 3, 4 -> binary("(%s * %s)", left, right, BigDecimal::multiply);
            case 5, 6 ->
                binary(
                        "SAFE_DIVIDE(%s, %s)",
                        left, right, (a, b) -> b.signum() == 0 ? null : a.divide(b, 9, RoundingMode.HALF_UP));
            case 7 -> binary("GREATEST(%s, - %s)", left, right, (a, b) -> a.max(b.negate()));
            case 8 -> rounding("ROUND(%s, " + kept + ")", left, kept, RoundingMode.HALF_UP);
            case 9 -> rounding("TRUNC(%s, " + kept + ")", left, kept, RoundingMode.DOWN);
            case 10 -> rounding("FLOOR(%s)", left, 0, RoundingMode.FLOOR);
            default -> rounding("CEIL(%s)", left, 0, RoundingMode.CEILING);
        };
    }

    private static Formula rounding(String sql, Formula operand, int places, RoundingMode mode) {
        return binary(sql, operand, operand, (value, same) -> value.setScale(places, mode));
    }

    private static Formula binary(String sql, Formula left, Formula right, BinaryOperator<BigDecimal> operation) {
        return new Formula(sql.formatted(left.sql, right.sql), row -> {
            BigDecimal first = left.value.apply(row);
            BigDecimal second = right.value.apply(row);
            BigDecimal exact = first == null || second == null ? null : operation.apply(first, second);
            return exact == null ? null : exact.setScale(9, RoundingMode.HALF_UP);
        });
    }
}
