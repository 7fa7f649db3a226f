package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Money, headers above text, and workbooks that were not saved as CSV. */
class SpreadsheetHabitsTest extends TransferFixture {

    private void putColumn(String values) {
        put("f.csv", "id\tv\n1\t" + values.replace(" & ", "\n1\t") + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $1,234.50 & $0.10 & 7         | 1234.5 0.1 7
            -$5 & $-6 & ($7) & $ (8.50)   | -5 -6 -7 -8.5
            1.234,50 € & -5 € & (2,50 €)  | 1234.5 -5 -2.5
            0 & £1,234 & £1,000,000       | 0 1234 1000000
            $ -   & $ 5.00 & -   $        | 0 5 0
            $85,000 & ($1,200) & $900     | 85000 -1200 900
            $12,345,678,901,234,567.89    | 12345678901234567.89
            """)
    void moneyIsExact(String values, String numbers) {
        putColumn(values);
        load("f.csv");
        assertThat(columns()).isEqualTo("id INT64, v NUMERIC");
        assertThat(String.join(" ", rows("SELECT v FROM t")).replaceAll("NUMERIC |\"", ""))
                .isEqualTo(numbers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $5 & €5    | mixes currencies: line 3 has '€5'
            $5 & $6 & NA | line 4 has 'NA'
            $5 & $6 & 1$2 | line 4 has '1$2'
            $5 & $6 & --$5 | line 4 has '--$5'
            """)
    void whatIsNotOneCurrencyStaysText(String values, String note) {
        putColumn(values);
        assertThat(load("f.csv")).singleElement().asString().contains(note);
        assertThat(columns()).isEqualTo("id INT64, v STRING");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            €1,234 | .
            €1.234 | ,
            """)
    void anAmbiguousAmountIsTextWithoutItsSeparator(String value, String separator) {
        putColumn(value);
        assertThat(load("f.csv")).singleElement().asString().contains("ambiguous", "decimal_separator");
        assertThat(rows("SELECT v FROM t")).containsExactly('"' + value + '"');
        assertThatThrownBy(() -> loadInto("OVERWRITE t (id INT64, v NUMERIC)", "f.csv", "skip_leading_rows = 1"))
                .hasMessageContainingAll("ambiguous", "decimal_separator");
        load("f.csv", "decimal_separator = '" + separator + "'");
        assertThat(rows("SELECT v FROM t")).containsExactly("NUMERIC \"1234\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a;b;c | 1.200;2,5;$1,234.50       | 1200 2.5 $1,234.50
            a;b;c | 1.200;1,50 €;1.234 €      | 1200 1.5 1234
            a;b;c | 7;2,5;$1,234              | 7 2.5 $1,234
            a,b,c | 7,"2,5",$1.50             | 7 2.5 $1.50
            a,b,c | 7,"2,5","$85,000"         | 7 2.5 $85,000
            a,b,c | 7,1.234,"€1,50"           | 7 1.234 1.5
            a,b,c | 2.5,$1.50,€1.234          | 2.5 1.5 €1.234
            a,b,c | "1,200",€1.50,"€1,234"    | 1200 1.5 1234
            """)
    void amountsAndOtherNumbersDoNotMisleadEachOther(String header, String row, String values) {
        put("f.csv", header + "\n" + row + "\n");
        load("f.csv");
        warehouse.run("CREATE EXTERNAL TABLE e OPTIONS (uris = ['gs://b/f.csv'])");
        for (String table : List.of("t", "e")) {
            assertThat(rows("SELECT CONCAT(a, ' ', b, ' ', c) FROM " + table)).containsExactly('"' + values + '"');
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"name,city|Ada,London", "name,age|Ada,36", "''|Ada,36"})
    void anAssumedHeaderIsNoRowOfAGivenSchema(String header, String row) {
        put("f.csv", (header + "\n" + row).strip());
        loadInto("INTO t (a STRING, b STRING)", "f.csv", "assume_header = true");
        assertThat(rows("SELECT a FROM t")).containsExactly("\"Ada\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.000 €          | STRING  | "999 €"
            1.000 € & 0,50 € | NUMERIC | NUMERIC "1000"
            1'000 €          | NUMERIC | NUMERIC "1000"
            """, quoteCharacter = '`')
    void aLateMarkInAnAmountIsNotGuessed(String late, String type, String most) {
        putColumn("999 € & ".repeat(12_000) + late);
        load("f.csv");
        assertThat(columns()).isEqualTo("id INT64, v " + type);
        assertThat(rows("SELECT MAX(v) FROM t")).containsExactly(most);
    }

    @ParameterizedTest
    @CsvSource({"$5;a|$6;b|$7;c|$8;d|Total;e, skip_trailing_rows", "USD;|$5;a|$6;b|$7;c, skip_rows_after_header"})
    void aCaptionAmongAmountsLeavesThemTextUntilItIsSkipped(String rows, String option) {
        put("f.csv", "v;note\n" + rows.replace('|', '\n'));
        assertThat(load("f.csv")).anyMatch(note -> note.contains(option));
        assertThat(columns()).isEqualTo("v STRING, note STRING");
        load("f.csv", option + " = 1");
        assertThat(columns()).isEqualTo("v NUMERIC, note STRING");
    }

    @Test
    void aGivenNumberTypeTakesOneCurrency() {
        putColumn("1 & ".repeat(12_000) + "$2.50");
        loadInto("OVERWRITE t (id INT64, v FLOAT64)", "f.csv", "skip_leading_rows = 1");
        assertThat(rows("SELECT MAX(v) FROM t")).containsExactly("2.5");
        putColumn("$2.50 & €3");
        assertThatThrownBy(() -> loadInto("INTO t", "f.csv")).hasMessageContainingAll("line 3", "another currency");
    }

    @Test
    void aHeaderAboveTextIsAssumedOnlyOnRequest() {
        put("f.csv", "name,city\nAda,London\n");
        load("f.csv");
        assertThat(rows()).hasSize(2);
        put("f.csv", "Our people,\nname,city\nAda,London\n");
        load("f.csv", "assume_header = true");
        assertThat(columns()).isEqualTo("name STRING, city STRING");
        put("f.csv", "Ada,36\nAlan,41\n");
        load("f.csv", "assume_header = true");
        assertThat(rows()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "book.xlsx, 504b030414000600",
        "book.json, 504b030414000600",
        "book.parquet, 504b030414000600",
        "book.csv, d0cf11e0a1b11ae1"
    })
    void aWorkbookIsToBeSavedAsCsv(String name, String start) {
        put(name, HexFormat.of().parseHex(start + "00ff".repeat(20)));
        assertThatThrownBy(() -> load(name)).hasMessageContainingAll(name, "spreadsheet", "as CSV");
        assertThatThrownBy(() -> warehouse.run("CREATE EXTERNAL TABLE e OPTIONS (uris = ['gs://b/" + name + "'])"))
                .hasMessageContaining("as CSV");
    }
}
