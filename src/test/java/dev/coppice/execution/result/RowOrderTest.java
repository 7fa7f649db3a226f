package dev.coppice.execution.result;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.coppice.common.id.TableId;
import dev.coppice.testing.TestWarehouse;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which orders last, on a table that is large enough for several threads. */
class RowOrderTest {
    private static final int ROWS = 400_000;
    private static TestWarehouse warehouse;

    @BeforeAll
    static void fill() {
        warehouse = TestWarehouse.fresh();
        warehouse.run("CREATE TABLE t AS SELECT n, FARM_FINGERPRINT(CAST(n AS STRING)) AS noise"
                + " FROM UNNEST(GENERATE_ARRAY(0, " + (ROWS - 1) + ")) AS n ORDER BY n");
    }

    private static List<Object> numbers(String sql) {
        return warehouse.run(sql).rows().stream().map(row -> row.get(0)).toList();
    }

    private static List<Long> multiples(int step, int from, int to) {
        return LongStream.range(from, to).map(i -> i * step).boxed().toList();
    }

    @Test
    void aFilterGivesEachRowOnce() {
        String filtered = "SELECT n FROM t WHERE MOD(n, 10) = 0";

        assertThat(numbers(filtered).stream().sorted().toList()).isEqualTo(multiples(10, 0, ROWS / 10));
    }

    @RepeatedTest(2)
    void orderByOrdersAllTheRows() {
        List<Long> sorted = Lists.transform(numbers("SELECT noise, n FROM t ORDER BY noise"), Long.class::cast);

        assertThat(sorted.size()).isEqualTo(ROWS);
        assertThat(Comparators.isInOrder(sorted, Comparator.naturalOrder())).isTrue();
    }

    @Test
    void aLimitTakesTheFirstRowsAsStored() {
        assertThat(numbers("SELECT n FROM t WHERE MOD(n, 10) = 0 LIMIT 3000 OFFSET 12000"))
                .isEqualTo(multiples(10, 12_000, 15_000));
    }

    @Test
    void aTableThatIsNotClusteredKeepsItsSourcesOrder() {
        warehouse.run("CREATE TABLE tenth AS SELECT * FROM t WHERE MOD(n, 10) = 0");

        assertThat(numbers("SELECT n FROM tenth LIMIT " + ROWS)).isEqualTo(multiples(10, 0, ROWS / 10));
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "2047, 2", "2048, 2048", "100, 5000", "9990, 100", "10000, 5", "5, 9223372036854775807"})
    void aPageOfAResultInMemoryIsThoseRows(long offset, long limit) {
        TableId id = warehouse
                .run("SELECT n FROM t WHERE n < 10000 ORDER BY n")
                .job()
                .result();
        Result result = warehouse.get(Results.class).find(id).orElseThrow();

        assertThat(result.bytesOnDisk()).isZero();
        assertThat(result.read(offset, limit).toList().stream()
                        .map(row -> row.get(0))
                        .toList())
                .isEqualTo(LongStream.range(offset, 10_000).limit(limit).boxed().toList());
    }
}
