package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.EngineKind;
import dev.coppice.testing.Answer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Spark cannot answer exactly runs embedded, and says why. */
class SparkRefusalsTest extends SparkFixture {
    @BeforeEach
    void createTable() {
        embedded("CREATE TABLE t AS SELECT x, CAST(x AS STRING) AS s FROM UNNEST([0, 1, 1]) AS x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT SUM(IFERROR(DIV(1, x), 5)) FROM t                                     | 7 | function IFERROR
            SELECT COUNTIF(COLLATE(s, 'und:ci') = '1') FROM t                            | 2 | function COLLATE
            SELECT SUM(CAST(x AS BIGNUMERIC)) FROM t                                     | 2 | SUM over BIGNUMERIC
            SELECT COUNT(DISTINCT IF(x = 0, INTERVAL 1 DAY, INTERVAL 24 HOUR)) FROM t    | 1 | INTERVAL values
            SELECT COUNTIF(MAKE_INTERVAL(day => x) = INTERVAL 24 HOUR) FROM t            | 2 | INTERVAL values
            SELECT ARRAY_LENGTH(GENERATE_ARRAY(x, 4499999)) FROM t WHERE s = '0'         | 4500000 | Spark's limit
            SELECT SUM(x) FROM APPENDS(TABLE t)                                          | 2 | column _FILE_NAME
            SELECT x FROM t WHERE s = '0' LIMIT 3000000000                               | 0 | LIMIT that reaches past
            WITH RECURSIVE r AS (SELECT MAX(x) AS n FROM t UNION ALL SELECT n + 1 FROM r WHERE n < 3) \
                SELECT SUM(n) FROM r                                                     | 6 | WITH RECURSIVE
            SELECT COUNT(*) FROM t WHERE EXISTS(SELECT 1 FROM t AS u WHERE u.x = t.x \
                AND EXISTS(SELECT 1 FROM t AS v WHERE v.x > t.x + u.x))                  | 1 | two queries out
            SELECT COUNT(u.x) FROM t LEFT JOIN t AS u \
                ON u.x = (SELECT MAX(v.x) FROM t AS v WHERE v.x < t.x)                   | 2 | subquery of this form
            SELECT COUNT(u.x) FROM t LEFT JOIN t AS u \
                ON t.x = u.x AND t.x NOT IN (SELECT NULLIF(x, 0) FROM t)                 | 0 | outer join's condition
            """)
    void runsEmbedded(String sql, String value, String reason) {
        Answer answer = warehouse.run(EngineKind.SPARK, sql);

        assertThat(answer.lines()).containsExactly(value);
        assertThat(answer.report().placement().engine()).isEqualTo(EngineKind.EMBEDDED);
        assertThat(answer.report().placement().reason()).contains(reason);
    }
}
