package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files are written by DuckDB, from its own SQL. */
class ParquetLoadTest extends TransferFixture {
    private void write(String name, String select) throws SQLException {
        try (Connection connection = warehouse.get(DuckDb.class).connect();
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + select + ") TO "
                    + DuckDbText.string(bucket.resolve(name).toString()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200::UTINYINT                 | false | 200
            0.5::FLOAT                    | false | 0.5
            1.25::DECIMAL(4,2)            | false | NUMERIC "1.25"
            0.000000000001::DECIMAL(20,12) | false | BIGNUMERIC "0.000000000001"
            TIMESTAMPTZ '2024-01-02 03:00:00+02' | false | TIMESTAMP "2024-01-02 01:00:00+00"
            TIMESTAMP_NS '2024-01-02 03:00:00.000001' | false | TIMESTAMP "2024-01-02 03:00:00.000001+00"
            TIMESTAMP_MS '1960-01-02 03:00:00.5' | false | TIMESTAMP "1960-01-02 03:00:00.500+00"
            TIME '01:02:03'               | false | TIME "01:02:03"
            '{"b": 1, "a": 2}'::JSON      | false | JSON '{"a":2,"b":1}'
            '61616161-6161-6161-6161-616161616162'::UUID | false | b"aaaaaaaaaaaaaaab"
            [1, 2]                        | false | STRUCT([STRUCT(1), STRUCT(2)])
            [1, 2]                        | true  | [1, 2]
            [1, NULL]                     | true  | STRUCT([STRUCT(1), STRUCT(NULL)])
            [[1], [2, 3]]                 | true  | [STRUCT([1]), STRUCT([2, 3])]
            [{'a': [1]}]                  | true  | [STRUCT([1])]
            MAP {'k': {'a': 1, 'b': 'x'}} | true  | STRUCT([("k", (1, "x"))])
            """)
    void mapsTypesAsBigQueryDoes(String value, boolean infersLists, String literal) throws SQLException {
        write("f.parquet", "SELECT " + value + " AS v");
        load("f.parquet", "enable_list_inference = " + infersLists, ANY_DECIMAL);
        assertThat(rows()).containsExactly(literal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INTERVAL 1 DAY                 | column v: Its Parquet type, INTERVAL, is not supported.
            18446744073709551615::UBIGINT  | column v: A UINT_64 is too large for INT64.
            DATE '10000-01-01'             | row 1, column v: The value is outside the years 1 to 9999
            """)
    void refusesByNameWhatATableCannotHold(String value, String message) throws SQLException {
        write("f.parquet", "SELECT " + value + " AS v");
        assertThatThrownBy(() -> load("f.parquet")).hasMessageContaining(message);
    }

    @Test
    void aGivenSchemaDecidesTypesAndMatchesByName() throws SQLException {
        write("f.parquet", "SELECT [1] AS a, TIMESTAMP '2024-01-02' AS D, {'y': 2, 'x': 1} AS s, 'text' AS n");
        loadInto("INTO t (d DATETIME, a ARRAY<NUMERIC>, s STRUCT<x FLOAT64, z BOOL>, absent DATE)", "f.parquet");
        assertThat(rows()).containsExactly("DATETIME \"2024-01-02 00:00:00\", [NUMERIC \"1\"], (1.0, NULL), NULL");
        assertThatThrownBy(() -> loadInto("INTO u (n INT64)", "f.parquet"))
                .hasMessageContaining("column n: Its Parquet type, STRING, does not match INT64");
    }

    @Test
    void refusesAFileThatIsNotParquet() {
        put("f.parquet", "a,b\n1,2\n3,4\n");
        assertThatThrownBy(() -> load("f.parquet")).hasMessageContaining("gs://b/f.parquet is not a Parquet file");
    }

    @Test
    void anExternalTableReadsOnlyTheFilesThatItsFootersAllow() throws SQLException {
        write("1.parquet", "SELECT range::INT AS n, 'low' AS s FROM range(100)");
        write("2.parquet", "SELECT 'high' AS s, range + 100 AS n FROM range(100)");
        warehouse.run("CREATE EXTERNAL TABLE t OPTIONS (format = 'PARQUET', uris = 'gs://b/*.parquet')");
        assertThat(rows("SELECT s, SUM(n) FROM t GROUP BY s ORDER BY s"))
                .containsExactly("\"high\", 14950", "\"low\", 4950");
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("200");
        assertThat(rows("SELECT _FILE_NAME FROM t WHERE n = 150")).containsExactly("\"gs://b/2.parquet\"");
        assertThat(bytes("SELECT n FROM t WHERE n >= 0")).isEqualTo(1600);
        assertThat(bytes("SELECT n FROM t WHERE n = 5")).isEqualTo(800);
        assertThat(bytes("SELECT n FROM t WHERE n > 500")).isZero();

        write("1.parquet", "SELECT 1000 AS n, 'new' AS s");
        assertThat(rows("SELECT s FROM t WHERE n > 500")).containsExactly("\"new\"");
    }

    @Test
    void aFileThatIsRewrittenAtOnceAtTheSameSizeIsReadAfresh() throws SQLException, IOException {
        warehouse.run("CREATE EXTERNAL TABLE e (n INT64) OPTIONS (uris = 'gs://b/f.parquet')");
        for (int n = 1000; n < 1005; n++) {
            write("next.parquet", "SELECT " + n + "::BIGINT AS n");
            put("f.parquet", Files.readAllBytes(bucket.resolve("next.parquet")));
            load("f.parquet");
            assertThat(rows("SELECT e.n, t.n FROM e, t WHERE e.n = " + n)).containsExactly(n + ", " + n);
        }
    }

    private long bytes(String sql) {
        return warehouse.run(sql).job().report().figures().bytesProcessed();
    }
}
