package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.Progress;
import dev.coppice.engine.duckdb.DuckDb;
import dev.coppice.engine.duckdb.DuckDbText;
import dev.coppice.format.FileReaders;
import dev.coppice.format.read.FileRequest;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.footer.ForeignFooter;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each value of a user's Parquet files is read as it is, or refused by file and column, in loads and external tables alike. */
class ParquetValuesTest extends TransferFixture {
    private static final String WIDE = "12345678901234567890123456789012345678.00000000000000000000000000000000000001";

    private void write(String name, String select) throws SQLException {
        try (Connection connection = warehouse.get(DuckDb.class).connect();
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (" + select + ") TO "
                    + DuckDbText.string(bucket.resolve(name).toString()));
        }
    }

    /** One row, by Parquet-MR, which gives each page a checksum. */
    private void write(String name, String fields, Consumer<Group> values) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(bucket.resolve(name)))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .build()) {
            Group row = new SimpleGroup(schema);
            values.accept(row);
            writer.write(row);
        }
    }

    private static Binary unscaled(String number) {
        return Binary.fromConstantByteArray(
                new BigDecimal(number).unscaledValue().toByteArray());
    }

    private void external(String columns) {
        warehouse.run("CREATE OR REPLACE EXTERNAL TABLE e " + columns + " OPTIONS (uris = ['gs://b/*.parquet'], "
                + ANY_DECIMAL + ")");
    }

    /** An external table is read in place, or through a copy if the file's name is asked for. */
    private void assertReads(String columns, String... expected) {
        loadInto("OVERWRITE t " + columns, "*.parquet", ANY_DECIMAL);
        external(columns);
        assertThat(rows()).containsExactlyInAnyOrder(expected);
        assertThat(rows("SELECT * FROM e")).containsExactlyInAnyOrder(expected);
        assertThat(rows("SELECT * FROM e WHERE _FILE_NAME != ''")).containsExactlyInAnyOrder(expected);
    }

    private void assertRefused(String columns, String... parts) {
        assertThatThrownBy(() -> loadInto("OVERWRITE t " + columns, "*.parquet"))
                .hasMessageContainingAll(parts);
        external(columns);
        assertThatThrownBy(() -> rows("SELECT * FROM e")).hasMessageContainingAll(parts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.5::DECIMAL(5,1) | 1.2345::DECIMAL(9,4)  | NUMERIC | NUMERIC "1.5" | NUMERIC "1.2345"
            1.5::DECIMAL(5,1) | 1.25::DECIMAL(30,20)  | NUMERIC | NUMERIC "1.5" | NUMERIC "1.25"
            0.5::FLOAT        | 0.123456789012::DOUBLE | FLOAT64 | 0.5 | 0.123456789012
            0.5::DOUBLE       | 7::BIGINT             | FLOAT64 | 0.5 | 7.0
            0.5::DOUBLE       | 0.1::DECIMAL(38,30)   | FLOAT64 | 0.5 | 0.1
            -1::TINYINT       | 4294967295::UINTEGER  | INT64   | -1  | 4294967295
            1::UTINYINT       | -5000000000::BIGINT   | INT64   | 1   | -5000000000
            -1::INT           | 9223372036854775807::UBIGINT | INT64 | -1 | 9223372036854775807
            TIMESTAMP_MS '2024-01-01' | TIMESTAMP '2024-01-01 00:00:00.000001' | TIMESTAMP | TIMESTAMP "2024-01-01 00:00:00+00" | TIMESTAMP "2024-01-01 00:00:00.000001+00"
            TIMESTAMP_NS '2024-01-01' | TIMESTAMPTZ '9999-01-01 00:00:00+00' | TIMESTAMP | TIMESTAMP "2024-01-01 00:00:00+00" | TIMESTAMP "9999-01-01 00:00:00+00"
            {'a': 1.5::DECIMAL(5,1), 'b': 1} | {'B': 2, 'A': 1.2345::DECIMAL(9,4)} | STRUCT<a NUMERIC, b INT64> | (NUMERIC "1.5", 1) | (NUMERIC "1.2345", 2)
            [1]               | NULL::"NULL"          | ARRAY<INT64> | [1] | []
            """)
    void eachFileIsReadByItsOwnTypes(String first, String second, String type, String one, String other)
            throws IOException, SQLException {
        write("1.parquet", "SELECT " + first + " AS v");
        if (second.startsWith("NULL")) {
            write("2.parquet", "optional int32 V (UNKNOWN);", row -> {});
        } else {
            write("2.parquet", "SELECT " + second + " AS V");
        }
        assertReads("(v " + type + ")", one, other);
        if (!type.contains("<")) {
            assertThat(rows("SELECT v FROM e WHERE v = " + other)).containsExactly(other);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DATE '10000-01-01'            | DATE      | v: The value is outside the years 1 to 9999
            DATE '0001-12-31 (BC)'        | DATE      | v: The value is outside the years 1 to 9999
            DATE 'infinity'               | DATE      | v: The value is outside the years 1 to 9999
            TIMESTAMP '10000-01-01'       | TIMESTAMP | v: The value is outside the years 1 to 9999
            TIMESTAMP 'infinity'          | TIMESTAMP | v: The value is outside the years 1 to 9999
            TIMESTAMPTZ '-infinity'       | DATETIME  | v: The value is outside the years 1 to 9999
            TIME '24:00:00'               | TIME      | v: The value is outside the day
            9223372036854775808::UBIGINT  | INT64     | v: A UINT_64 is too large for INT64
            9007199254740993              | FLOAT64   | v: FLOAT64 cannot hold '9007199254740993' exactly
            12345678901234567.89          | FLOAT64   | v: FLOAT64 cannot hold '12345678901234567.89' exactly
            0.0000000001                  | NUMERIC   | v: NUMERIC cannot hold '0.0000000001' exactly
            1e30::DECIMAL(38,0)           | NUMERIC   | v: NUMERIC cannot hold
            '1e-39'                       | BIGNUMERIC | v: BIGNUMERIC cannot hold '1e-39' exactly
            1.5::DOUBLE                   | INT64     | v: Its Parquet type, DOUBLE, does not match INT64
            '\\xFF'::BLOB                 | STRING    | v: The value is not valid UTF-8
            NULL::INT                     | INT64 NOT NULL | v: Required field v cannot be null
            [{'a': NULL::INT}]            | ARRAY<STRUCT<a INT64 NOT NULL>> | v.a: Required field a cannot be null
            [{'a': [0.5, 0.0000000001]}]  | ARRAY<STRUCT<a ARRAY<NUMERIC>>> | v.a: NUMERIC cannot hold
            """)
    void aValueThatDoesNotFitIsRefused(String value, String type, String message) throws SQLException {
        write("2.parquet", "SELECT " + value + " AS v");
        assertRefused("(v " + type + ")", "gs://b/2.parquet, ", "column " + message);
    }

    @Test
    void typeParametersHold() throws SQLException {
        write("f.parquet", "SELECT 1.235 AS n, 'abcd' AS s");
        assertReads("(n NUMERIC(5, 2), s STRING(4))", "NUMERIC \"1.24\", \"abcd\"");
        assertThat(rows("SELECT s FROM e WHERE n = 1.24")).containsExactly("\"abcd\"");
        assertRefused("(s STRING(3))", "Field s: STRING(3) has maximum length 3");
    }

    @Test
    void aFileThatIsAddedLaterIsChecked() throws SQLException {
        write("1.parquet", "SELECT DATE '2024-01-01' AS d, 1 AS n");
        external("");
        write("2.parquet", "SELECT 2 AS n, DATE '9999-12-30' + range::INT AS d FROM range(3)");
        assertThatThrownBy(() -> rows("SELECT EXTRACT(YEAR FROM MAX(d)) FROM e"))
                .hasMessageContaining("gs://b/2.parquet, row 3, column d");
        assertThat(rows("SELECT SUM(n) FROM e")).containsExactly("7");
    }

    @ParameterizedTest
    @CsvSource({
        "1704067199999999999, 2023-12-31 23:59:59.999999",
        "-1, 1969-12-31 23:59:59.999999",
        "-1001, 1969-12-31 23:59:59.999998",
        "-1000, 1969-12-31 23:59:59.999999",
        "9223372036854775807, 2262-04-11 23:47:16.854775",
        "-9223372036854775807, 1677-09-21 00:12:43.145224"
    })
    void nanosecondsAreCut(long nanos, String time) throws IOException {
        String literal = "TIMESTAMP \"" + time + "+00\"";
        for (boolean utc : List.of(true, false)) {
            String field = "int64 v (TIMESTAMP(NANOS," + utc + "));";
            write("f.parquet", "optional " + field, row -> row.add("v", nanos));
            assertReads("", literal);
            assertThat(rows("SELECT COUNT(*) FROM e WHERE v = " + literal)).containsExactly("1");
            assertThat(rows("SELECT COUNT(*) FROM e WHERE v > " + literal)).containsExactly("0");
            write(
                    "f.parquet",
                    "optional group s { repeated " + field + " }",
                    row -> row.addGroup("s").add("v", nanos));
            assertReads("", "STRUCT([" + literal + "])");
        }
    }

    @Test
    void soAreThoseOfTimesAndOfInt96() throws IOException {
        long last = 86_399_999_999_999L;
        String fields = "optional int64 a (TIME(NANOS,true)); optional int64 b (TIME(NANOS,false)); optional int96 c;";
        write(
                "f.parquet",
                fields,
                row -> row.append("a", last).append("b", last).append("c", new NanoTime(2_440_587, last)));
        assertReads(
                "", "TIME \"23:59:59.999999\", TIME \"23:59:59.999999\", TIMESTAMP \"1969-12-31 23:59:59.999999+00\"");
        write("f.parquet", "optional int96 c;", row -> row.add("c", new NanoTime(6_000_000, 0)));
        assertRefused("(c TIMESTAMP)", "gs://b/f.parquet, row 1, column c: The value is outside the years");
    }

    @Test
    void wideDecimalsAreExact() throws IOException {
        String fields = "optional fixed_len_byte_array(32) a (DECIMAL(76,38));"
                + " optional group s { repeated binary b (DECIMAL(40,2)); }";
        write(
                "f.parquet",
                fields,
                row -> row.append("a", unscaled(WIDE)).addGroup("s").add("b", unscaled("-1.50")));
        assertReads("", "BIGNUMERIC \"" + WIDE + "\", STRUCT([BIGNUMERIC \"-1.5\"])");
        assertReads("(a STRING, s STRUCT<b ARRAY<NUMERIC>>)", "\"" + WIDE + "\", STRUCT([NUMERIC \"-1.5\"])");
        assertThat(rows("SELECT COUNT(*) FROM e WHERE a = '" + WIDE + "'")).containsExactly("1");
        assertThatThrownBy(() -> load("f.parquet"))
                .hasMessageContainingAll("NUMERIC cannot hold", "decimal_target_types");
        assertRefused("(a NUMERIC)", "gs://b/f.parquet, row 1, column a: NUMERIC cannot hold");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            38,9  | 'NUMERIC', 'BIGNUMERIC' | NUMERIC
            39,9  | 'BIGNUMERIC', 'NUMERIC' | BIGNUMERIC
            38,10 | 'NUMERIC', 'BIGNUMERIC' | BIGNUMERIC
            30,0  | 'STRING', 'NUMERIC'     | STRING
            5,2   | 'STRING', 'BIGNUMERIC'  | BIGNUMERIC
            76,38 |                         | NUMERIC
            """)
    void aDecimalGetsTheFirstTargetTypeThatHoldsIt(String size, String targets, String type) throws IOException {
        write("f.parquet", "optional binary v (DECIMAL(" + size + "));", row -> row.add("v", unscaled("0")));
        String option = targets == null ? "format = 'PARQUET'" : "decimal_target_types = [" + targets + "]";
        load("f.parquet", option);
        assertThat(columns()).isEqualTo("v " + type);
        warehouse.run("CREATE EXTERNAL TABLE e OPTIONS (uris = ['gs://b/f.parquet'], " + option + ")");
        assertThat(describe(warehouse.table("e").schema())).isEqualTo("v " + type);
    }

    @Test
    void theWidestTargetTypeOfAnyFileWins() throws SQLException {
        write("a.parquet", "SELECT 1.5::DECIMAL(38,12) AS v");
        write("b.parquet", "SELECT 2.5::DECIMAL(5,1) AS v");
        load("*.parquet", "decimal_target_types = ['NUMERIC', 'STRING']");
        assertThat(rows()).containsExactlyInAnyOrder("\"1.500000000000\"", "\"2.5\"");
        assertThatThrownBy(() -> load("*.parquet", "decimal_target_types = ['NUMERIC', 'numeric']"))
                .hasMessageContaining("cannot name a type twice");
    }

    @Test
    void aDecimalThatNoTargetTypeHoldsGetsTheWidest() throws IOException {
        write("f.parquet", "optional binary v (DECIMAL(77,38));", row -> row.add("v", unscaled("5" + WIDE)));
        load("f.parquet", "decimal_target_types = ['STRING', 'BIGNUMERIC']");
        assertThat(columns()).isEqualTo("v STRING");
        write("f.parquet", "optional binary v (DECIMAL(77,38));", row -> row.add("v", unscaled("4" + WIDE)));
        assertReads("", "BIGNUMERIC \"4" + WIDE + "\"");
        write("f.parquet", "optional binary v (DECIMAL(77,38));", row -> row.add("v", unscaled("6" + WIDE)));
        assertRefused("(v BIGNUMERIC)", "row 1, column v: BIGNUMERIC cannot hold", "Read it as STRING");
    }

    @Test
    void aBigNumericIsExportedAsADecimal() throws IOException {
        warehouse.run("EXPORT DATA OPTIONS (uri = 'gs://b/*.parquet', format = 'PARQUET') AS SELECT BIGNUMERIC '-"
                + WIDE + "' AS a, INTERVAL 1 DAY AS i, b'x' AS b, [STRUCT(BIGNUMERIC '0.5' AS c), STRUCT(NULL)] AS s");
        assertThat(ForeignFooter.readMetadata(FileIO.LOCAL.locate(bucket.resolve("000000000000.parquet"))).schema)
                .filteredOn(field -> field.precision == 76 && field.scale == 38)
                .extracting(field -> field.name)
                .containsExactly("a", "c");
        assertReads(
                "(a BIGNUMERIC, b BYTES, s ARRAY<STRUCT<c BIGNUMERIC>>)",
                "BIGNUMERIC \"-" + WIDE + "\", b\"x\", [STRUCT(BIGNUMERIC \"0.5\"), STRUCT(NULL)]");
    }

    @Test
    void aBigNumericThatWasExportedAsTextStillLoads() throws SQLException {
        write("f.parquet", "SELECT '" + WIDE + "' AS v");
        assertReads("(v BIGNUMERIC)", "BIGNUMERIC \"" + WIDE + "\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"optional", "repeated"})
    void aPageThatDoesNotMatchItsChecksumIsRefused(String repetition) throws IOException {
        write(
                "f.parquet",
                "optional int64 n; " + repetition + " binary v (STRING);",
                row -> row.append("n", 1L).append("v", "intact"));
        String content = Files.readString(bucket.resolve("f.parquet"), StandardCharsets.ISO_8859_1);
        put("f.parquet", content.replaceFirst("intact", "intacu").getBytes(StandardCharsets.ISO_8859_1));
        assertRefused(
                repetition.equals("optional") ? "(v STRING)" : "(v ARRAY<STRING>)",
                "gs://b/f.parquet, column v: The file is damaged: a page does not match its checksum");
        assertReads("(n INT64)", "1");
    }

    @Test
    void listsAndMapsMatchWhateverTheirWritersCallTheirParts() throws IOException, SQLException {
        String fields = "optional group l (LIST) { repeated group bag { optional group item { optional int32 a; } } }"
                + " optional group m (MAP) { repeated group entries { required int32 keys; optional int32 values; } }";
        write("1.parquet", fields, row -> {
            row.addGroup("l").addGroup("bag").addGroup("item").add("a", 1);
            row.addGroup("m").addGroup("entries").append("keys", 2).append("values", 3);
        });
        write("2.parquet", "SELECT [{'a': 4}] AS l, MAP {5: 6} AS m");
        assertReads(
                "", "STRUCT([STRUCT(STRUCT(1))]), STRUCT([(2, 3)])", "STRUCT([STRUCT(STRUCT(4))]), STRUCT([(5, 6)])");
    }

    @Test
    void namesThatDifferOnlyInCaseKeepTheirValues() throws IOException {
        write(
                "1.parquet",
                "optional int32 A; optional int32 a;",
                row -> row.append("a", 1).append("A", 2));
        write(
                "2.parquet",
                "optional int32 a; optional int32 A;",
                row -> row.append("a", 1).append("A", 2));
        assertReads("", "1, 2", "1, 2");
    }

    @Test
    void aFieldThatIsLeftOutIsNoted() throws SQLException {
        write("1.parquet", "SELECT {'a': 1, 'b': 2} AS s");
        write("2.parquet", "SELECT {'a': 3} AS s");
        assertThat(loadInto("INTO t (s STRUCT<a INT64>)", "*.parquet"))
                .contains("The column s.b of gs://b/1.parquet is not in the schema, and is left out.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 AS a, 'x' AS b        | 2 AS A          | 1, "x" | 2, NULL
            {'a': 1, 'b': 2} AS s   | {'a': 3} AS s   | (1, 2) | (3, NULL)
            1.5::DOUBLE AS a        | 2 AS a          | 1.5    | 2.0
            2 AS a                  | 1.5::DOUBLE AS a | 2.0   | 1.5
            0.0000000001 AS a       | 1.5 AS a        | BIGNUMERIC "0.0000000001" | BIGNUMERIC "1.5"
            [0.5::DOUBLE] AS a      | [1] AS a        | STRUCT([STRUCT(0.5)]) | STRUCT([STRUCT(1.0)])
            'x' AS a                | NULL AS a       | "x"    | NULL
            {'a': 1, 'b': 2} AS s   | NULL AS s       | (1, 2) | NULL
            """)
    void aDetectedSchemaSuitsEveryFile(String first, String last, String one, String other)
            throws IOException, SQLException {
        write("1.parquet", "SELECT " + first);
        if (last.startsWith("NULL AS")) {
            write("2.parquet", "optional int32 " + last.substring(8) + " (UNKNOWN);", row -> {});
        } else {
            write("2.parquet", "SELECT " + last);
        }
        assertReads("", one, other);
    }

    @Test
    void anAppendLosesNoColumnOfAnEarlierFile() throws SQLException {
        write("1.parquet", "SELECT 1 AS a, 2 AS b");
        write("2.parquet", "SELECT 3 AS a");
        warehouse.run("CREATE TABLE t (a INT64, b NUMERIC)");
        loadInto("INTO t", "*.parquet");
        assertThat(rows()).containsExactlyInAnyOrder("1, NUMERIC \"2\"", "3, NULL");
    }

    @Test
    void aFolderThatIsAddedLaterMustSuitTheTable() throws IOException, SQLException {
        Files.createDirectories(bucket.resolve("n=1/s=50%FF"));
        write("n=1/s=50%FF/f.parquet", "SELECT 2 AS v");
        warehouse.run("CREATE EXTERNAL TABLE t WITH PARTITION COLUMNS"
                + " OPTIONS (uris = ['gs://b/*.parquet'], hive_partition_uri_prefix = 'gs://b')");
        assertThat(rows()).containsExactly("2, 1, \"50%FF\"");
        Files.move(bucket.resolve("n=1"), bucket.resolve("n=1.5"));
        assertThatThrownBy(this::rows).hasMessageContaining("column n: Could not parse '1.5' as INT64");
        Files.move(bucket.resolve("n=1.5"), bucket.resolve("m=1"));
        assertThatThrownBy(this::rows).hasMessageContaining("has the partition key m, which is not in the table's");
    }

    @Test
    void aStringThatIsNotUtf8IsRefusedByName() throws IOException, SQLException {
        write("1.parquet", "SELECT 1 AS n, 'a' AS v");
        Binary latin = Binary.fromConstantByteArray("café".getBytes(StandardCharsets.ISO_8859_1));
        write(
                "2.parquet",
                "optional int32 n; optional binary v (STRING);",
                row -> row.append("n", 2).add("v", latin));
        assertRefused("(n INT64, v STRING)", "gs://b/2.parquet, column v: A value is not valid UTF-8");
    }

    @Test
    void aFileThatIsReplacedWhileItIsReadIsRefused() throws IOException, SQLException {
        write("f.parquet", "SELECT 1 AS n");
        write("next.parquet", "SELECT 2 AS n");
        SourceFile file =
                new SourceFile("f.parquet", bucket.resolve("f.parquet"), Files.size(bucket.resolve("f.parquet")));
        FileRequest request = new FileRequest(List.of(file), ReadOptions.parse(Map.of()), Schema.EMPTY, true);
        FileReaders readers = new FileReaders(() -> warehouse.get(DuckDb.class));
        try (RowStream rows = readers.guess(request, new Progress()).rows()) {
            assertThat(rows.next()).isNotNull();
            Files.move(bucket.resolve("next.parquet"), file.path(), StandardCopyOption.ATOMIC_MOVE);
            assertThatThrownBy(rows::next).hasMessageContaining("f.parquet was changed or removed while it was");
        }
    }

    @Test
    void textThatIsNotJsonIsNotCalledDamage() throws IOException {
        write("f.parquet", "optional binary v (JSON);", row -> row.add("v", "x"));
        assertRefused("(v JSON)", "gs://b/f.parquet, column v: A value is not valid JSON");
    }
}
