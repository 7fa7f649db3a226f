package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.coppice.testing.Zips;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLoadTest extends TransferFixture {
    private static final String CLEAN = """
            day,unit_price,code,note
            2024-01-02,1234.5,007,"a, ""b\"""
            2024-01-31,-2.25,12,
            """;

    static Stream<Named<String>> savedForms() {
        String semicolons = CLEAN.replaceAll(",(?! )", ";");
        return Stream.of(
                Named.of("clean", CLEAN),
                Named.of("byte order mark and CRLF", "\uFEFF" + CLEAN.replace("\n", "\r\n")),
                Named.of("CR", CLEAN.replace("\n", "\r")),
                Named.of("mixed line ends", CLEAN.replaceFirst("\n", "\r\n").strip()),
                Named.of("tabs", semicolons.replace(';', '\t')),
                Named.of(
                        "decimal commas",
                        semicolons.replace("1234.5", "1.234,5").replace("2.25", "2,25")),
                Named.of("thousands", CLEAN.replace("1234.5", "\"1,234.5\"")),
                Named.of("brackets", CLEAN.replace("-2.25", "(2.25)")),
                Named.of("typographic minus", CLEAN.replace("-2.25", "\u22122.25")),
                Named.of("title", "Sales report,,,\nExported,2024-02-01\n,,,\n" + CLEAN),
                Named.of("separator line", "sep=;\n" + semicolons),
                Named.of("empty lines", CLEAN.replace("\n", "\n  \n\n")),
                Named.of("trailing separator", CLEAN.replace("\n", ",\n")),
                Named.of("spaces after separators", CLEAN.replaceAll(",(?! )", ", ")),
                Named.of("quotes around all", CLEAN.replaceAll("(?m)(?<=^|,)([\\w.-]*)(?=,(?! )|$)(?<!\")", "\"$1\"")),
                Named.of("header with a space", CLEAN.replace("unit_price", " unit price ")),
                Named.of("day first", CLEAN.replaceAll("2024-01-(\\d\\d)", "$1.01.2024")),
                Named.of("month first", CLEAN.replaceAll("2024-01-0?(\\d+)", "1/$1/24")),
                Named.of("month names", CLEAN.replaceAll("2024-01-(\\d\\d)", "$1-Jan-2024")));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void loadsAsTheCleanFileDoes(String text) {
        put("f.csv", text);
        load("f.csv");
        assertThat(columns()).isEqualTo("day DATE, unit_price FLOAT64, code STRING, note STRING");
        assertThat(rows())
                .containsExactly(
                        "DATE \"2024-01-02\", 1234.5, \"007\", 'a, \"b\"'", "DATE \"2024-01-31\", -2.25, \"12\", NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0                        | 1                    | 0
            1700000000               | 1700000001           | 1700000000
            True                     | FALSE                | true
            no                       | no                   | "no"
            +4915112345              | +331234567           | "+4915112345"
            9007199254740993         | 0.5                  | NUMERIC "9007199254740993"
            12345678901234567.89     | 1.5                  | NUMERIC "12345678901234567.89"
            "1,000,000,000,000,000.25" | 1.5                | NUMERIC "1000000000000000.25"
            0.1234567890123456789012 | 1.5                  | BIGNUMERIC "0.1234567890123456789012"
            12345678901234567.89     | 1e300                | "12345678901234567.89"
            12345678901234567.89     | NaN                  | "12345678901234567.89"
            1e-999                   | 1.5                  | "1e-999"
            0.30000000000000004      | 0.10000000000000001  | 0.30000000000000004
            2.500000000000000000e+00 | 1.000000000000000056e-01 | 2.5
            2016-12-31 23:59:60      | 2024-02-01           | "2016-12-31 23:59:60"
            12345678901234567890     | 1                    | NUMERIC "12345678901234567890"
            1e999                    | 1                    | "1e999"
            1.2.10                   | 1.2.11               | "1.2.10"
            3:10                     | 2:15                 | "3:10"
            1:05 PM                  | 12:00:01 am          | TIME "13:05:00"
            2024/01/31 10:00         | 2024-02-01           | TIMESTAMP "2024-01-31 10:00:00+00"
            2024-01-31T10:00:00.1200000+02:00 | 2024-02-01  | TIMESTAMP "2024-01-31 08:00:00.120+00"
            2024-01-31 10:00:00.1234567 | 2024-02-01        | "2024-01-31 10:00:00.1234567"
            2024-01-02-03            | 2024-01-02-04        | "2024-01-02-03"
            """)
    void detectsATypeOnlyWhereNothingIsLost(String first, String second, String literal) {
        put("f.csv", "id,v\n1," + first + "\n2," + second + "\n");
        load("f.csv");
        assertThat(rows("SELECT v FROM t WHERE id = 1")).containsExactly(literal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1.5        | 1.5
            007        | "007"
            12345678901234567.89 | NUMERIC "12345678901234567.89"
            NA         | "NA"
            "1,234,567" | 1234567
            """)
    void aLateValueWidensItsColumn(String late, String literal) {
        put("f.csv", "id,v,empty\n" + "1,2,\n".repeat(12_000) + "2," + late + ",3\n");
        load("f.csv");
        assertThat(rows("SELECT v, empty, (SELECT COUNT(*) FROM t) FROM t WHERE id = 2"))
                .containsExactly(literal + ", 3, 12001");
    }

    @Test
    void aLateDateSettlesTheOrder() {
        put("f.csv", "day\n" + "01/02/2018\n".repeat(12_000) + "13/02/2018\n");
        load("f.csv");
        assertThat(rows("SELECT MIN(day) FROM t")).containsExactly("DATE \"2018-02-01\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ,  | 01/02/2018 | date_format = 'DD/MM/YYYY' | DATE "2018-02-01"
            ,  | 01/02/2018 3:04 | date_format = 'MM/DD/YYYY' | TIMESTAMP "2018-01-02 03:04:00+00"
            ,  | "1,234"    | decimal_separator = '.'    | 1234
            ;  | 1,234      | decimal_separator = ','    | 1.234
            ;  | 1.234      | decimal_separator = ','    | 1234
            """)
    void ambiguityNamesTheOptionThatSettlesIt(String delimiter, String text, String option, String literal) {
        put("f.csv", "id" + delimiter + "v\n1" + delimiter + text + "\n");
        assertThatThrownBy(() -> load("f.csv"))
                .hasMessageContainingAll("Column v is ambiguous", "line 2", option.split(" ")[0]);
        load("f.csv", option);
        assertThat(rows("SELECT v FROM t")).containsExactly(literal);
    }

    @Test
    void explainsWhyAColumnIsText() {
        put("f.csv", "id,price,weight\n1,2.5,3 kg\n2,NA,4 kg\n3,1,\n");
        assertThat(load("f.csv"))
                .containsExactly(
                        "Column price is STRING, not FLOAT64, because line 3 has 'NA'. If that means NULL, set null_marker to 'NA'.",
                        "Column weight is STRING because '3 kg' has a unit beside its number.");
        load("f.csv", "null_marker = 'NA'");
        assertThat(rows("SELECT price FROM t")).containsExactly("2.5", "NULL", "1.0");
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, line 3", "UTF-16, line 1", "UTF-16LE, line 3"})
    void anotherEncodingMustBeStated(String encoding, String line) {
        put("f.csv", "id,v\n1,a\n2,é €\n".getBytes(Charset.forName(encoding)));
        assertThatThrownBy(() -> load("f.csv")).hasMessageContainingAll(line, "not UTF-8", "Set encoding");
        load("f.csv", "encoding = '" + encoding + "'");
        assertThat(rows()).containsExactly("1, \"a\"", "2, \"é €\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            x,b      | line 4, column 1 (id): Could not parse 'x' as INT64.
            1e-50,b  | line 4, column 1 (id): Could not parse '1e-50' as INT64.
            1.5,b    | line 4, column 1 (id): Could not parse '1.5' as INT64.
            ,b       | line 4, column 1 (id): Required column value is missing.
            2        | line 4: CSV table references column position 1, but line contains only 1 columns
            2,b,c    | line 4: Too many values in line. Found 3 column(s) when expected 2.
            2,"b"c   | line 4, column 2: A closing quote is missing
            2,"b     | line 4, column 2: A closing quote is missing
            """)
    void aBadRowFailsWithItsPlaceAndChangesNothing(String row, String message) {
        warehouse.run("CREATE TABLE t (id INT64 NOT NULL, v STRING); INSERT t VALUES (0, 'old')");
        put("f.csv", "id,v\n1,\"two\nlines\"\n" + row + "\n3,d\n");
        assertThatThrownBy(() -> loadInto("INTO t", "f.csv")).hasMessageContaining("gs://b/f.csv, " + message);
        assertThat(rows()).containsExactly("0, \"old\"");
    }

    @Test
    void rowsOfUnitsAndTotalsAreBadRows() {
        put("f.csv", "day,a,b\n,kg,m\n2024-01-01,1,2\n2024-01-02,3,4\n2024-01-03,5,6\nTotal,9,12\n");
        assertThatThrownBy(() -> load("f.csv")).hasMessageContainingAll("line 2", "units");
        assertThatThrownBy(() -> load("f.csv", "max_bad_records = 1")).hasMessageContainingAll("line 6", "totals");
        load("f.csv", "max_bad_records = 2");
        assertThat(rows("SELECT SUM(a), COUNT(day) FROM t")).containsExactly("9, 3");
    }

    @Test
    void honoursEachOption() {
        put("f.csv", "junk\n1;'a;b';y;20240131\n007;null;N;-\n-;;1\n");
        loadInto(
                "INTO t (n INT64, s STRING, b BOOL, d DATE)",
                "f.csv",
                "field_delimiter = ';'",
                "quote = \"'\"",
                "null_marker = '-'",
                "skip_leading_rows = 1",
                "allow_jagged_rows = true",
                "date_format = 'YYYYMMDD'");
        assertThat(rows())
                .containsExactly(
                        "1, \"a;b\", true, DATE \"2024-01-31\"", "7, \"null\", false, NULL", "NULL, \"\", true, NULL");
        assertThatThrownBy(() -> load("f.csv", "delimiter = ';'")).hasMessageContaining("Unknown option: delimiter");
    }

    @Test
    void aStatedFormatComesBeforeOtherSpellings() {
        put("f.csv", "d,t\n01/02/03,01/02/03 4:05\n31/12/99,\n");
        load("f.csv", "date_format = 'DD/MM/YY'", "timestamp_format = 'YY/MM/DD HH24:MI'", "time_zone = 'Asia/Tokyo'");
        assertThat(rows())
                .containsExactly(
                        "DATE \"2003-02-01\", TIMESTAMP \"2001-02-02 19:05:00+00\"", "DATE \"2099-12-31\", NULL");
        assertThatThrownBy(() -> load("f.csv", "date_format = 'DD/MM'"))
                .hasMessageContaining("failed to set 'date_format'");
    }

    @Test
    void namesColumnsAsBigQueryDoes() {
        put("f.csv", "Price ($),2nd,id,ID,,_FILE_NAME\n1,x,2,3,4.5,y\n");
        load("f.csv");
        assertThat(columns())
                .isEqualTo(
                        "Price____ INT64, _2nd STRING, id INT64, ID_2 INT64, double_field_4 FLOAT64, __FILE_NAME STRING");

        put("f.csv", "name,city\nAda,Paris\n");
        assertThat(load("f.csv")).singleElement().asString().contains("skip_leading_rows");
        assertThat(columns()).isEqualTo("string_field_0 STRING, string_field_1 STRING");

        put("f.csv", "name,city\n");
        load("f.csv");
        assertThat(columns()).isEqualTo("name STRING, city STRING");
        assertThat(rows()).isEmpty();
    }

    @Test
    void anAppendMatchesTheHeaderToTheTable() {
        warehouse.run("CREATE TABLE t (code STRING, n FLOAT64, more INT64 DEFAULT 5)");
        put("f.csv", "N,code\n1,2\n");
        loadInto("INTO t", "f.csv");
        assertThat(rows()).containsExactly("\"2\", 1.0, 5");
    }

    @Test
    void filesWithDifferentHeadersAreRefused() {
        put("1.csv", "a,b\n1,2\n");
        put("2.csv", "b,a\n1,2\n");
        assertThatThrownBy(() -> load("*.csv")).hasMessageContaining("gs://b/2.csv, line 1: The header 'b,a' differs");
    }

    @Test
    void readsGzipOnlyIfItIsWhole() {
        byte[] first = Zips.gzip("n\n1\n");
        byte[] both = Bytes.concat(first, Zips.gzip("2\n"));
        put("f.gz", both);
        load("f.gz");
        warehouse.run("CREATE EXTERNAL TABLE e OPTIONS (uris = 'gs://b/f.gz')");
        assertThat(rows()).containsExactly("1", "2");

        byte[] badChecksum = both.clone();
        badChecksum[both.length - 5] ^= 1;
        Stream<byte[]> cut = IntStream.range(2, both.length)
                .filter(length -> length != first.length)
                .mapToObj(length -> Arrays.copyOf(both, length));
        Stream.concat(cut, Stream.of(badChecksum, Bytes.concat(both, new byte[] {'3'})))
                .forEach(damaged -> {
                    put("f.gz", damaged);
                    assertThatThrownBy(() -> load("f.gz"))
                            .hasMessageContaining("gs://b/f.gz is a damaged or unfinished gzip");
                    assertThatThrownBy(() -> rows("SELECT * FROM e"))
                            .hasMessageContaining("damaged or unfinished gzip");
                });
    }

    @Test
    void aRowThatMayBeATotalIsLoadedAndNamed() {
        put("f.csv", "metric,value\ncount,1\nmax,2\nsum,2.5\n");
        assertThat(load("f.csv")).singleElement().asString().contains("line 4", "totals", "skip_trailing_rows");
        assertThat(rows("SELECT value FROM t")).containsExactly("1.0", "2.0", "2.5");
        assertThat(load("f.csv", "skip_trailing_rows = 1")).isEmpty();
        assertThat(rows("SELECT value FROM t")).containsExactly("1", "2");
        assertThat(warehouse
                        .run("CREATE EXTERNAL TABLE e OPTIONS (uris = 'gs://b/f.csv')")
                        .job()
                        .report()
                        .notes())
                .singleElement()
                .asString()
                .contains("line 4", "totals");
    }

    @Test
    void eachFileLosesItsOwnUnitsAndFooter() {
        put("1.csv", "n,v\n,kg\n" + "1,2\n".repeat(4095) + "Summe,8190\nPrinted on Monday\n,\n\n");
        put("2.csv", "n,v\n\n,kg\n1,2\nSumme,2\nPrinted on Tuesday");
        String options = "skip_rows_after_header = 1, skip_trailing_rows = 2";
        load("*.csv", options);
        warehouse.run("CREATE EXTERNAL TABLE e OPTIONS (uris = 'gs://b/*.csv', " + options + ")");
        assertThat(rows("SELECT COUNT(*), SUM(n), SUM(v) FROM t UNION ALL SELECT COUNT(*), SUM(n), SUM(v) FROM e"))
                .containsExactly("4096, 4096, 8192", "4096, 4096, 8192");
    }

    @ParameterizedTest
    @ValueSource(strings = {",furlongs", "name,kg", "text,[mol]", "-,\u00b0C"})
    void unitsDoNotTurnNumbersIntoText(String units) {
        put("f.csv", "item,weight\n" + units + "\na,1.5\nb,2\n");
        assertThatThrownBy(() -> load("f.csv")).hasMessageContainingAll("line 2", "units", "skip_rows_after_header");
        load("f.csv", "skip_rows_after_header = 1");
        assertThat(rows("SELECT weight FROM t")).containsExactly("1.5", "2.0");
        load("f.csv", "skip_rows_after_header = 0");
        assertThat(rows("SELECT weight FROM t")).hasSize(3).endsWith("\"1.5\"", "\"2\"");
    }

    @Test
    void anyOtherWordAboveNumbersIsLoadedAndNamed() {
        put("f.csv", "item,size\nshirt,XL\nshoe,42\nboot,43\n");
        assertThat(load("f.csv")).anySatisfy(note -> assertThat(note).contains("line 2", "skip_rows_after_header"));
        assertThat(rows("SELECT size FROM t")).containsExactly("\"XL\"", "\"42\"", "\"43\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,b\n1,2\n,\n3,4\n", "a\n1\n\n3\n"})
    void anEmptyRowIsLeftOutOnlyByTheOption(String text) {
        put("f.csv", text);
        assertThat(load("f.csv")).singleElement().asString().contains("line 3", "skip_empty_rows");
        assertThat(rows("SELECT a FROM t")).containsExactly("1", "NULL", "3");
        load("f.csv", "skip_empty_rows = true");
        assertThat(rows("SELECT a FROM t")).containsExactly("1", "3");
    }

    @Test
    void rowsOfValuesAreNoTitle() {
        put("f.csv", "1,,\n2,x,y\n3,4,5\n4,6,7\n");
        load("f.csv");
        assertThat(rows()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a;b,c   | "a;b", "c"
            a;b;c,d | "a;b;c", "d"
            a;1,5   | "a", "1,5"
            """)
    void aSchemaHelpsToFindTheDelimiter(String line, String row) {
        put("f.csv", line + "\n");
        loadInto("INTO t (a STRING, b STRING)", "f.csv");
        assertThat(rows()).containsExactly(row);
    }

    @Test
    void aNullMarkerMayHoldAComma() {
        put("f.csv", "n,s\n1,\"N,A\"\n2,N\n3,A\n");
        load("f.csv", "null_markers = ['N,A']");
        assertThat(rows("SELECT s FROM t")).containsExactly("NULL", "\"N\"", "\"A\"");
        assertThatThrownBy(() -> load("f.csv", "null_marker = ['N', 'A']")).hasMessageContaining("cannot be an array");
    }

    @Test
    void secondsSinceTheEpochAreCutToMicroseconds() {
        put("f.csv", "1704067199.999999999\n");
        loadInto("INTO t (ts TIMESTAMP)", "f.csv");
        assertThat(rows()).containsExactly("TIMESTAMP \"2023-12-31 23:59:59.999999+00\"");
    }

    @Test
    void aFileOfManyBlocksKeepsItsOrderAndItsLineNumbers() {
        String longText = "é\r\n".repeat(400_000);
        String rows = IntStream.range(0, 9000)
                .mapToObj(i -> (i == 7000 ? "seven" : i) + ",\"" + (i == 5000 ? longText : "a\r\nb") + "\"\r\n")
                .collect(Collectors.joining());
        put("f.csv", "junk\r\n".repeat(3000) + rows);

        List<String> notes =
                loadInto("OVERWRITE t (n INT64, s STRING)", "f.csv", "skip_leading_rows = 3000", "max_bad_records = 1");

        assertThat(notes).singleElement().asString().contains("line " + (3000 + 2 * 7000 + 400_000) + ", column 1 (n)");
        assertThat(rows("SELECT n FROM t"))
                .isEqualTo(IntStream.range(0, 9000)
                        .filter(i -> i != 7000)
                        .mapToObj(Integer::toString)
                        .toList());
        assertThat(rows("SELECT LENGTH(s), COUNT(*) FROM t GROUP BY 1 ORDER BY 1"))
                .containsExactly("4, 8998", "1200000, 1");
    }

    @Test
    void refusesARowPastTheLimits() {
        put("f.csv", "a,b\n1,\"" + "x".repeat(17 << 20));
        assertThatThrownBy(() -> load("f.csv", "field_delimiter = ','"))
                .hasMessageContaining("a row of more than 16777216 characters");
        put("f.csv", "a;b\n1;2\n3;\"" + "x\n".repeat(9 << 20));
        assertThatThrownBy(() -> load("f.csv")).hasMessageContaining("a row of more than 16777216 characters");
        put("f.csv", "1,".repeat(20_000));
        assertThatThrownBy(() -> load("f.csv")).hasMessageContaining("at most 10000 fields");
    }
}
