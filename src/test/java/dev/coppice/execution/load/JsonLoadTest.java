package dev.coppice.execution.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonLoadTest extends TransferFixture {
    @Test
    void detectsRecordsArraysAndQuotedValues() {
        put("f.jsonl", "\uFEFF" + """
                {"n": "12", "code": "007", "tags": ["a"], "items": [{"x": 1}], "@at": "2024-01-02T03:04:05Z"}\r

                {"items": [{"y": true, "x": NaN}], "N": 3, "tags": null}""");
        load("f.jsonl");
        assertThat(columns())
                .isEqualTo(
                        "n INT64, code STRING, tags ARRAY<STRING>, items ARRAY<STRUCT<x FLOAT64, y BOOL>>, _at TIMESTAMP");
        assertThat(rows())
                .containsExactly(
                        "12, \"007\", [\"a\"], [(1.0, NULL)], TIMESTAMP \"2024-01-02 03:04:05+00\"",
                        "3, NULL, [], [(CAST(\"nan\" AS FLOAT64), true)], NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1        | "x"        | "x"
            "x"      | 1.50       | "1.50"
            0.5      | 12345678901234567.89 | NUMERIC "12345678901234567.89"
            0.5      | 9007199254740993 | NUMERIC "9007199254740993"
            null     | {"a": 1}   | STRUCT(1)
            {"a": 1} | {"b": 2}   | (NULL, 2)
            [1]      | [[1], [2]] | JSON "[[1],[2]]"
            [1]      | [1, null]  | JSON "[1,null]"
            {"a": 1} | "x y"      | JSON '"x y"'
            [1]      | 2          | JSON "2"
            null     | {}         | JSON "{}"
            """)
    void aLateValueIsKeptWhateverItsShape(String usual, String late, String literal) {
        put("f.jsonl", ("{\"v\": " + usual + "}\n").repeat(10_500) + "{\"v\": " + late + ", \"last\": true}");
        load("f.jsonl");
        assertThat(rows("SELECT v FROM t WHERE last")).containsExactly(literal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"n": "x"}             | line 2, column n: Could not parse 'x' as INT64.
            {"n": 1, "n": 2}       | line 2, column n: Multiple definitions of field.
            {"n": 1, "s": {"z": 1}} | line 2, column s.z: No such field
            {"n": 1, "s": {"a": 1}} | line 2, column s.a: Repeated field must be imported as a JSON array.
            {"n": "\\ud800"}       | line 2, column n: The text has half of a surrogate pair
            {}                     | line 2, column n: Missing required field.
            [{"n": 1}]             | line 2: Start of array encountered without start of object.
            {"n": 1}{"n": 2}       | line 2: More follows the object.
            {"n": 1,               | line 2: JSON parsing error near character 9
            """)
    void aBadLineFailsWithItsPlace(String line, String message) {
        warehouse.run("CREATE TABLE t (n INT64 NOT NULL, s STRUCT<a ARRAY<INT64>>)");
        put("f.jsonl", "{\"n\": 1}\n" + line + "\n");
        assertThatThrownBy(() -> loadInto("INTO t", "f.jsonl")).hasMessageContaining(message);
        loadInto("INTO t", "f.jsonl", "max_bad_records = 1");
        assertThat(rows()).containsExactly("1, NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            NaN              | syntax error
            {"a": [NaN]}     | syntax error
            -Infinity        | syntax error
            "\\ud800"        | half of a surrogate pair
            {"a": "\\udc00"} | half of a surrogate pair
            """)
    void aJsonColumnRefusesWhatIsNoJson(String value, String message) {
        warehouse.run("CREATE TABLE t (j JSON)");
        put("f.jsonl", "{\"j\": 1}\n{\"j\": " + value + "}\n{\"j\": 3}\n");
        assertThatThrownBy(() -> loadInto("INTO t", "f.jsonl")).hasMessageContainingAll("line 2, column j", message);
        loadInto("INTO t", "f.jsonl", "max_bad_records = 1");
        assertThat(rows("SELECT INT64(j) FROM t")).containsExactly("1", "3");
    }

    @Test
    void refusesNestingPastTheLimit() {
        put("f.jsonl", "{\"v\": " + "[".repeat(100_000));
        assertThatThrownBy(() -> load("f.jsonl")).hasMessageContaining("nested too deeply");
    }
}
