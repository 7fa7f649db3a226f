package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.type.SqlLiterals;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is exported loads back, and reads the same as an external table. {@code -Dtrip.tables} asks for more tables. */
class RoundTripTest extends TransferFixture {
    private static final int TABLES = Integer.getInteger("trip.tables", 6);

    /** A type and its awkward values, as SQL. */
    private record Kind(String type, List<String> values) {
        static Kind cast(String type, String... texts) {
            return new Kind(
                    type,
                    Stream.of(texts)
                            .map(text -> "CAST(" + SqlLiterals.string(text) + " AS " + type + ")")
                            .toList());
        }
    }

    private static final Kind TEXT = Kind.cast(
            "STRING",
            "",
            "",
            " ",
            " a",
            "a ",
            "a,b",
            "a;b",
            "a\tb",
            "a|",
            "\"",
            "\"\"",
            "a\nb;c\nd",
            "\r\n",
            "\r",
            "\uFEFFa",
            "\0",
            "NULL",
            "\\N",
            "007",
            "Total",
            "é😀\u2028",
            "#a",
            "'");
    private static final List<Kind> SCALARS = List.of(
            TEXT,
            Kind.cast("BOOL", "true", "false"),
            Kind.cast("INT64", "0", "-9223372036854775808", "9223372036854775807", "9007199254740993"),
            Kind.cast(
                    "FLOAT64",
                    "nan",
                    "inf",
                    "-inf",
                    "-0.0",
                    "1.234",
                    "0.30000000000000004",
                    "5e-324",
                    "1.7976931348623157e308"),
            Kind.cast("NUMERIC", "0", "1.234", "-0.000000001", "99999999999999999999999999999.999999999"),
            Kind.cast(
                    "BIGNUMERIC",
                    "1e-38",
                    "-578960446186580977117854925043439539266.34992332820282019728792003956564819968"),
            new Kind("BYTES", List.of("b''", "b'\\x00'", "b'\\xfb\\xff\\xfe'")),
            Kind.cast("DATE", "0001-01-01", "1582-10-10", "9999-12-31"),
            Kind.cast("TIME", "00:00:00", "23:59:59.999999"),
            Kind.cast("DATETIME", "0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59.999999"),
            Kind.cast("TIMESTAMP", "0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59.999999"),
            Kind.cast("INTERVAL", "0-0 0 0:0:0", "-1-2 3 -4:5:6.000007", "10000-0 3660000 87840000:0:0"),
            new Kind(
                    "JSON",
                    List.of(
                            "JSON '{\"a\":[1,null,\"x,y\"]}'",
                            "JSON '\"\"'",
                            "JSON '18446744073709551615'",
                            "JSON 'null'")));
    private static final List<Kind> NESTED = List.of(
            new Kind("ARRAY<STRING>", List.of("[]", "['', 'a']")),
            new Kind("STRUCT<a JSON, b STRING>", List.of("(NULL, NULL)", "(JSON 'null', '')")),
            new Kind(
                    "ARRAY<STRUCT<a ARRAY<BIGNUMERIC>, b TIMESTAMP>>",
                    List.of("[([], NULL)]", "[([1e-38], '0001-01-01')]")));

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
            CSV     ! NONE   ! header = false                      ! skip_leading_rows = 0
            CSV     ! GZIP   ! header = true                       ! skip_leading_rows = 1
            CSV     ! NONE   ! header = true, field_delimiter = '||' ! source_column_match = 'NAME', field_delimiter = '||'
            JSON    ! NONE   ! overwrite = true                    ! max_bad_records = 0
            JSON    ! GZIP   ! overwrite = true                    ! max_bad_records = 0
            PARQUET ! NONE   ! overwrite = true                    ! enable_list_inference = true
            PARQUET ! GZIP   ! overwrite = true                    ! enable_list_inference = true
            PARQUET ! SNAPPY ! overwrite = true                    ! enable_list_inference = true
            PARQUET ! ZSTD   ! overwrite = true                    ! enable_list_inference = true
            AVRO    ! DEFLATE ! use_avro_logical_types = true      ! enable_logical_types = true
            AVRO    ! SNAPPY ! use_avro_logical_types = false      ! enable_logical_types = false
            """)
    void randomTablesComeBack(String format, String compression, String writing, String reading) {
        List<Kind> all = Stream.concat(SCALARS.stream(), format.equals("CSV") ? Stream.empty() : NESTED.stream())
                .toList();
        Random random = new Random((format + compression + writing).hashCode());
        for (int table = 0; table < TABLES; table++) {
            List<Kind> some = random.ints(1 + random.nextInt(3), 0, all.size())
                    .mapToObj(all::get)
                    .toList();
            switch (table) {
                case 0 -> create(all, 20, 0.2, random);
                case 1 -> create(List.of(TEXT), 30, 0.3, random);
                case 2 -> create(some, 2, 1, random);
                case 3 -> create(some, 0, 0, random);
                default ->
                    create(random.nextBoolean() ? some : List.of(TEXT, TEXT), 1 + random.nextInt(4), 0.3, random);
            }
            String uri = "gs://b/" + table + "/*";
            warehouse.run("EXPORT DATA OPTIONS (uri = '%s', format = '%s', compression = '%s', %s) AS SELECT * FROM t"
                    .formatted(uri, format, compression, writing));
            assertReadsBack("(" + columns() + ")", "uris = ['%s'], format = '%s', %s".formatted(uri, format, reading));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '`', textBlock = """
            true  ! <a INT64>           ! STRUCT(NULL), STRUCT(1), STRUCT(NULL), STRUCT(2), STRUCT(NULL)
            false ! <a INT64>           ! STRUCT(NULL), STRUCT(1), STRUCT(NULL)
            false ! <a STRING>          ! STRUCT(''), STRUCT(NULL), STRUCT('a;b'), STRUCT('')
            false ! <a STRING>          ! STRUCT(NULL), STRUCT(NULL)
            true  ! <a INT64, b STRING> ! (NULL, NULL), (1, ''), (2, NULL), (NULL, ''), (NULL, NULL)
            false ! <a INT64, b STRING> ! (NULL, NULL), (1, ' x'), (NULL, ''), (NULL, NULL)
            false ! <a STRING, b STRING> ! ('', ''), ('a,b', '')
            false ! <a STRING, b STRING> ! (NULL, NULL)
            true  ! <a STRING, b STRING> ! (NULL, NULL)
            false ! <a STRING, b FLOAT64> ! ('x', CAST('nan' AS FLOAT64)), ('y', 1.5), ('z', 2.5)
            false ! <a INT64, b STRING> ! (1, 'a;b\\nc;d\\ne;f')
            """)
    void aCsvExportComesBackWithoutItsSchema(boolean header, String columns, String rows) {
        warehouse.run("CREATE TABLE t AS SELECT * FROM UNNEST(ARRAY<STRUCT" + columns + ">[" + rows + "])");
        warehouse.run(
                "EXPORT DATA OPTIONS (uri = 'gs://b/*', format = 'CSV', header = " + header + ") AS SELECT * FROM t");
        assertReadsBack("", "uris = ['gs://b/*']");
    }

    private void create(List<Kind> kinds, int rows, double nulls, Random random) {
        String columns = IntStream.range(0, kinds.size())
                .mapToObj(i -> "c" + i + " " + kinds.get(i).type)
                .collect(Collectors.joining(", "));
        List<String> values = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            boolean empty = random.nextDouble() < nulls;
            values.add(kinds.stream()
                    .map(kind -> empty || random.nextDouble() < nulls
                            ? "NULL"
                            : kind.values.get(random.nextInt(kind.values.size())))
                    .collect(Collectors.joining(", ", "(", ")")));
        }
        warehouse.run("CREATE OR REPLACE TABLE t (" + columns + ")");
        if (rows > 0) {
            warehouse.run("INSERT t VALUES " + String.join(", ", values));
        }
    }

    private void assertReadsBack(String schema, String options) {
        List<String> expected = rows();
        warehouse.run("LOAD DATA OVERWRITE loaded " + schema + " FROM FILES (" + options + ")");
        assertThat(rows("SELECT * FROM loaded"))
                .as("load of %s", columns())
                .containsExactlyInAnyOrderElementsOf(expected);
        warehouse.run("CREATE OR REPLACE EXTERNAL TABLE outside " + schema + " OPTIONS (" + options + ")");
        assertThat(rows("SELECT * FROM outside"))
                .as("external %s", columns())
                .containsExactlyInAnyOrderElementsOf(expected);
    }
}
