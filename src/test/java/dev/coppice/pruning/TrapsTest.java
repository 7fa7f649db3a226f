package dev.coppice.pruning;

import static dev.coppice.pruning.filter.Verdict.ALL;
import static dev.coppice.pruning.filter.Verdict.NONE;
import static dev.coppice.pruning.filter.Verdict.SOME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.pruning.filter.Domain;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Verdict;
import dev.coppice.pruning.filter.Wrapping;
import dev.coppice.testing.Answer;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways in which pruning by bounds is known to lose rows. Each table is one block, and its verdict is checked too. */
class TrapsTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @Test
    void textIsOrderedByCodePoints() {
        given("['z', 'é']").check("x = 'z'", 1, SOME).check("x > 'é'", 0, NONE);
        given("['\\U0001F600']").check("x > '\\uFF5E'", 1, ALL).check("x < '\\uFF5E'", 0, NONE);
        given("[b'\\x01', b'\\xff']").check("x > b'\\x80'", 1, SOME).check("STARTS_WITH(x, b'\\xff')", 1, SOME);
    }

    @Test
    void nanLiesOutsideTheBounds() {
        given("[4.0, CAST('NaN' AS FLOAT64)]")
                .check("x <> 4", 1, SOME)
                .check("NOT x < 9", 1, SOME)
                .check("IS_NAN(x)", 1, SOME)
                .check("x > 9", 0, NONE);
    }

    @Test
    void nanIsNoBound() {
        given("[CAST('NaN' AS FLOAT64), 1.0]").check("x < 2", 1, SOME).check("x = CAST('NaN' AS FLOAT64)", 0, NONE);
    }

    @Test
    void theTwoZerosAreEqual() {
        given("[-0.0]").check("x = 0.0", 1, ALL).check("x < 0.0", 0, NONE);
        given("[0.0]").check("x <= -0.0", 1, ALL);
    }

    @Test
    void aTruncatedBoundIsNoValue() {
        given("[REPEAT('pearl', 500)]").check("x = REPEAT('pearl', 500)", 1, SOME);
        assertThat(warehouse
                        .run("SELECT MIN(x) = MAX(x), LENGTH(MAX(x)) FROM (SELECT x FROM t)")
                        .lines())
                .containsExactly("true | 2500");
    }

    @Test
    void missingBoundsAndCountsProveNothing() {
        Column column = Column.of(1, "x", ScalarType.STRING);
        for (Object value : Values.list("z", null)) {
            RowTest test =
                    new RowTest.OnColumn(column, Domain.ofValues(ScalarType.STRING, Values.list(value)), Wrapping.BARE);
            assertThat(test.verdict(any -> ColumnBounds.UNKNOWN)).isEqualTo(SOME);
        }
    }

    @Test
    void aColumnIsNullInFilesOlderThanItself() {
        given("[1]");
        warehouse.run("ALTER TABLE t ADD COLUMN added INT64");
        check("added IS NULL", 1, ALL).check("added <> 1", 0, NONE);
    }

    @Test
    void notInHeedsNulls() {
        given("[1, NULL]")
                .check("x NOT IN (2)", 1, SOME)
                .check("x NOT IN (2, NULL)", 0, NONE)
                .check("x IS DISTINCT FROM 1", 1, SOME);
        given("[CAST(NULL AS INT64)]").check("x NOT IN UNNEST(ARRAY<INT64>[])", 1, ALL);
    }

    @Test
    void aNullKeepsABlockFromMatchingWholly() {
        given("[5, NULL]").check("x > 0", 1, SOME);
        assertThat(warehouse.run("SELECT COUNT(*) FROM t WHERE x > 0").value()).isEqualTo(1L);
    }

    @Test
    void theNegationOfMaybeIsMaybe() {
        given("[1, 5, 9]").check("NOT (x = 5)", 2, SOME);
        given("[5, 5]").check("x <> 5", 0, NONE);
    }

    @Test
    void anUndecidedBranchOfOrKeepsTheBlock() {
        warehouse.run("CREATE TABLE t AS SELECT 2 AS a, 7 AS b");
        check("a = 1 OR ABS(b) = 7", 1, SOME);
        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT x AS a, x AS b FROM UNNEST([1, 2]) x");
        check("(a = 1 AND b = 2) OR (a = 2 AND b = 1)", 0, SOME);
    }

    @Test
    void aPartitionHoldsMoreThanItsFirstValue() {
        given("[DATE '2024-03-20']", "DATE_TRUNC(x, MONTH)").check("x > '2024-03-15'", 1, ALL);
    }

    @Test
    void daysBefore1970RoundDown() {
        given("[TIMESTAMP '1969-12-31 23:00:00']", "DATE(x)")
                .check("DATE(x) = '1969-12-31'", 1, ALL)
                .check("UNIX_SECONDS(x) >= 0", 0, NONE);
    }

    @Test
    void aZonesDayIsNotUtcs() {
        given("[TIMESTAMP '2024-01-01 23:30:00']", "DATE(x)")
                .check("DATE(x, 'Asia/Tokyo') = '2024-01-02'", 1, ALL)
                .check("DATE(x, 'Asia/Tokyo') = '2024-01-01'", 0, NONE);
    }

    @Test
    void clocksGoBack() {
        given("[TIMESTAMP '2024-10-27 00:10:00', '2024-10-27 00:50:00', '2024-10-27 01:20:00']")
                .check("DATETIME(x, 'Europe/Berlin') > '2024-10-27 02:30:00'", 1, SOME);
    }

    @Test
    void integersMeetFractions() {
        given("[2, 3, NULL]")
                .check("x >= 2.5", 1, SOME)
                .check("NOT (x = 2.5)", 2, SOME)
                .check("x = 2.5", 0, NONE);
    }

    @Test
    void aTruncatedTimeStandsForASpan() {
        given("[TIMESTAMP '2024-05-09 14:00:00']")
                .check("CAST(x AS DATE) = '2024-05-09'", 1, ALL)
                .check("TIMESTAMP_TRUNC(x, MONTH) = '2024-05-09'", 0, NONE);
    }

    @Test
    void addingMonthsDoesNotKeepTheOrderOfTimes() {
        given("[DATETIME '2023-01-30 01:00:00', '2023-01-30 23:00:00', '2023-01-31 02:00:00']")
                .check("DATETIME_ADD(x, INTERVAL 1 MONTH) > '2023-02-28 12:00:00'", 1, SOME);
    }

    @Test
    void theEndsOfARangeDoNotWrap() {
        given("[9223372036854775807, -9223372036854775808]")
                .check("x > 9223372036854775807", 0, NONE)
                .check("x < -9223372036854775808", 0, NONE)
                .check("DIV(x, 1) >= 9223372036854775807", 1, SOME);
    }

    private TrapsTest given(String values) {
        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT x FROM UNNEST(" + values + ") x");
        return this;
    }

    private TrapsTest given(String values, String partitioning) {
        warehouse.run("CREATE TABLE t PARTITION BY " + partitioning + " AS SELECT x FROM UNNEST(" + values + ") x");
        return this;
    }

    private TrapsTest check(String filter, int rows, Verdict verdict) {
        Answer answer = warehouse.run("SELECT * FROM t WHERE " + filter);
        List<KeptFile> kept = answer.outcome().pruning().scans().get(0).matching();
        assertThat(answer.rows()).as(filter).hasSize(rows);
        assertThat(kept.isEmpty() ? NONE : kept.get(0).isWhole() ? ALL : SOME)
                .as(filter)
                .isEqualTo(verdict);
        return this;
    }
}
