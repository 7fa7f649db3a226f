package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each expression that Spark works out in its own way gives the embedded engine's value on awkward pairs of values. */
class SparkEdgesTest extends SparkFixture {
    private static final String COMPARISONS = "a = b; a != b; a < b; a >= b; a IS DISTINCT FROM b; a BETWEEN b AND a; "
            + "a IN (b, NULL); a IN UNNEST([b]); GREATEST(a, b); LEAST(a, b); NULLIF(a, b); SAFE_CAST(a AS STRING); ";
    private static final String ARITHMETIC = COMPARISONS + "SAFE_ADD(a, b); SAFE_SUBTRACT(a, b); SAFE_MULTIPLY(a, b); "
            + "SAFE_DIVIDE(a, b); SAFE_NEGATE(a); SAFE.ABS(a); SIGN(a); SAFE.FLOOR(a); SAFE.CEIL(a); SAFE.ROUND(a); "
            + "SAFE.TRUNC(a); SAFE.ROUND(a, 2); SAFE_CAST(a AS INT64); SAFE_CAST(a AS NUMERIC); CAST(a AS FLOAT64); ";
    private static final String DAYS = "DAY WEEK WEEK(FRIDAY) ISOWEEK MONTH QUARTER YEAR ISOYEAR";
    private static final String CLOCK = "MICROSECOND MILLISECOND SECOND MINUTE HOUR";
    private static final String MOMENTS = "'0001-01-01', '0001-01-08 00:00:00.000001', '1582-10-10 12:00:00', "
            + "'1969-12-31 23:59:59.999999', '2021-01-03 01:02:03.456789', '2024-02-29', '9999-12-31 23:59:59.999999'";

    @Test
    void integers() {
        compare(
                "INT64",
                "0, 1, -1, 7, -64, 2147483648, 9007199254740993, 9223372036854775807, -9223372036854775808",
                ARITHMETIC + "SAFE.DIV(a, b); SAFE.MOD(a, b); a & b; a | b; a ^ b; ~a; BIT_COUNT(a); CAST(a AS BOOL); "
                        + "[1, 2][SAFE_ORDINAL(a)]; SAFE.TIMESTAMP_MILLIS(a); SAFE.DATE_FROM_UNIX_DATE(a); "
                        + "SAFE.DATE_SUB(DATE '2000-01-01', INTERVAL a WEEK); SAFE.GENERATE_ARRAY(a, b, 4611686018427387904); "
                        + "SAFE.GENERATE_ARRAY(MOD(a, 9), 3, b)");
    }

    @Test
    void floats() {
        compare(
                "FLOAT64",
                "0, -0.0, 0.49999999999999994, -0.5, -0.7, 1, 2.5, -1e-320, 4503599627370497, 9.3e18, -1.7e308, "
                        + "CAST('inf' AS FLOAT64), CAST('-inf' AS FLOAT64), CAST('nan' AS FLOAT64)",
                ARITHMETIC
                        + "a > 1; a <= 0; IS_INF(a); IS_NAN(a); IEEE_DIVIDE(a, b); SAFE.POW(a, b); SAFE.LOG(a, b); ATAN2(a, b); "
                        + each(
                                "SAFE.%s(a)",
                                "SQRT EXP LN LOG10 SIN TAN ASIN TANH SINH ASINH ACOSH ATANH COT CSCH SECH"));
    }

    @Test
    void decimals() {
        compare(
                "NUMERIC",
                "0, 0.000000001, -0.5, 2.005, 12345678901.234567891, 9223372036854775807.4, "
                        + "-12345678901234567890123456789.123456789, 99999999999999999999999999999.999999999",
                ARITHMETIC + "SAFE.MOD(a, b)");
    }

    @Test
    void strings() {
        compare(
                "STRING",
                "'', 'a', 'Ab\\n', 'İß😀', '～', '12', '-0', '12\\n', '9223372036854775808', '0.1', '2023-02-29', "
                        + "'1582-10-10', '2020-01-02T03:04:05.678'",
                COMPARISONS + "a || b; LENGTH(a); BYTE_LENGTH(a); SUBSTR(a, 2, 2); SUBSTR(a, 3); STARTS_WITH(a, b); "
                        + "ENDS_WITH(a, b); STRPOS(a, b); LOWER(a); UPPER(a); TRIM(a, b); a LIKE '_%_'; a LIKE '%b_'; "
                        + "a LIKE '1%2'; a LIKE ''; SHA1(a); SHA256(a); UNICODE(a); ARRAY_TO_STRING([a, NULL, b], b); "
                        + "ARRAY_TO_STRING([NULL, a], ',', b); CAST(a AS BYTES) < CAST(b AS BYTES); "
                        + each("SAFE_CAST(a AS %s)", "INT64 FLOAT64 NUMERIC DATE DATETIME TIMESTAMP"));
    }

    @Test
    void dates() {
        compare(
                "DATE",
                "'0001-01-01', '0001-01-08', '1582-10-10', '1969-12-31', '2021-01-03', '2024-12-30', '9999-12-31'",
                COMPARISONS + parts("DATE", DAYS) + each("DATE_DIFF(a, b, %s)", DAYS)
                        + "SAFE.DATE_ADD(a, INTERVAL 1 DAY); UNIX_DATE(a); TIMESTAMP(a); DATETIME(a); a - b");
    }

    @Test
    void datetimes() {
        compare(
                "DATETIME",
                MOMENTS,
                COMPARISONS + parts("DATETIME", CLOCK + " " + DAYS)
                        + each("DATETIME_DIFF(a, b, %s)", CLOCK + " " + DAYS)
                        + "SAFE.DATETIME_SUB(a, INTERVAL 1 MICROSECOND); DATE(a); TIME(a); EXTRACT(TIME FROM a); TIMESTAMP(a); a - b; "
                        + each("TIME_DIFF(TIME(a), TIME(b), %s)", CLOCK) + each("EXTRACT(%s FROM a - b)", CLOCK)
                        + "TIME_TRUNC(TIME(a), MINUTE)");
    }

    @Test
    void timestamps() {
        compare(
                "TIMESTAMP",
                MOMENTS,
                COMPARISONS + parts("TIMESTAMP", CLOCK + " " + DAYS) + each("TIMESTAMP_DIFF(a, b, %s)", CLOCK + " DAY")
                        + each("UNIX_%s(a)", "SECONDS MILLIS MICROS")
                        + "SAFE.TIMESTAMP_ADD(a, INTERVAL 1 HOUR); DATETIME(a); TIME(a); a - b");
    }

    private static String parts(String type, String parts) {
        return each("EXTRACT(%s FROM a)", parts) + each("SAFE." + type + "_TRUNC(a, %s)", parts);
    }

    private static String each(String form, String words) {
        return Stream.of(words.split(" "))
                .map(word -> form.formatted(word) + "; ")
                .collect(Collectors.joining());
    }

    private void compare(String type, String values, String expressions) {
        String array = "UNNEST(ARRAY<" + type + ">[NULL, " + values + "])";
        embedded("CREATE TABLE pairs AS SELECT i, j, a, b FROM " + array + " AS a WITH OFFSET i, " + array
                + " AS b WITH OFFSET j");
        List<String> columns = List.of(("a; b; " + expressions).split("; "));
        String sql = "SELECT " + String.join(", ", columns) + " FROM pairs ORDER BY i, j";
        List<List<Object>> expected = embedded(sql).rows();
        List<List<Object>> actual = onSpark(sql).rows();

        assertThat(actual).hasSameSizeAs(expected);
        Map<String, String> differences = new TreeMap<>();
        for (int row = 0; row < actual.size(); row++) {
            for (int i = 0; i < columns.size(); i++) {
                Object got = actual.get(row).get(i);
                Object wanted = expected.get(row).get(i);
                if (!Objects.equals(got, wanted) && !isNear(columns.get(i), got, wanted)) {
                    differences.put(
                            columns.get(i), actual.get(row).subList(0, 2) + " gives " + got + ", not " + wanted);
                }
            }
        }
        assertThat(differences).isEmpty();
    }

    /** Java's logarithms, powers and angles may differ from the C library's in their last bits. */
    private static boolean isNear(String expression, Object got, Object wanted) {
        return expression.matches(".*(POW|EXP|LN|LOG|SIN|COS|TAN|COT|CSC|SEC).*")
                && got instanceof Double left
                && wanted instanceof Double right
                && Math.abs(left - right) <= 2 * Math.ulp(right);
    }
}
