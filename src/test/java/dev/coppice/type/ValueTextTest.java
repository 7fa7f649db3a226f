package dev.coppice.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BOOL       | TrUe                    | true
            INT64      | ` +12 `                 | 12
            INT64      | -0x1F                   | -31
            INT64      | -9223372036854775808    | -9223372036854775808
            FLOAT64    | 1.0                     | 1
            FLOAT64    | .5e-3                   | 0.0005
            FLOAT64    | 0.00001                 | 1e-05
            FLOAT64    | 1e15                    | 1e+15
            FLOAT64    | 2e23                    | 2e+23
            FLOAT64    | 0.3333333333333333      | 0.33333333333333331
            FLOAT64    | 9007199254740992        | 9007199254740992
            FLOAT64    | 4.9e-324                | 4.94065645841247e-324
            FLOAT64    | -Infinity               | -inf
            FLOAT64    | NaN                     | nan
            NUMERIC    | 1.50                    | 1.5
            NUMERIC    | -0.0000000005           | -0.000000001
            NUMERIC    | 1e-999999999            | 0
            BIGNUMERIC | 5.7e38                  | 570000000000000000000000000000000000000
            DATE       | 2020-2-9                | 2020-02-09
            TIME       | 1:2:3.4                 | 01:02:03.400
            TIME       | 23:59:60.5              | 00:00:00
            DATETIME   | 0001-01-01              | 0001-01-01 00:00:00
            DATETIME   | 2020-01-02T03:04:05.0006 | 2020-01-02 03:04:05.000600
            TIMESTAMP  | 2020-01-02 03:04:05-8   | 2020-01-02 11:04:05+00
            TIMESTAMP  | 2020-01-02t03:04:05z    | 2020-01-02 03:04:05+00
            TIMESTAMP  | 2020-01-02 Asia/Kolkata | 2020-01-01 18:30:00+00
            TIMESTAMP  | 2024-03-10 02:30:00 America/Los_Angeles | 2024-03-10 10:30:00+00
            TIMESTAMP  | 2024-11-03 01:30:00 America/Los_Angeles | 2024-11-03 08:30:00+00
            INTERVAL   | -1-2 3 -4:5:6.7         | -1-2 3 -4:5:6.700
            INTERVAL   | 0-14                    | 1-2 0 0:0:0
            INTERVAL   | 10:20:30                | 0-0 0 10:20:30
            INTERVAL   | 3 10:20                 | 0-0 3 10:20:0
            INTERVAL   | P1Y2M1W3DT-4.5S         | 1-2 10 -0:0:4.500
            JSON       | {"b": 1.50, "a": [1e2, null], "b": 2} | {"a":[100.0,null],"b":1.5}
            JSON       | 18446744073709551615    | 18446744073709551615
            """)
    void readsAndWritesAsCastDoes(ScalarType type, String text, String canonical) {
        assertThat(ValueText.format(type, type.parse(text))).isEqualTo(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BOOL       | yes                     | Bad bool value: yes
            INT64      | 1.5                     | Bad int64 value: 1.5
            INT64      | --1                     | Bad int64 value
            INT64      | ١٢                      | Bad int64 value
            INT64      | 9223372036854775808     | Bad int64 value
            FLOAT64    | 1d                      | Bad double value: 1d
            NUMERIC    | 1e29                    | Invalid NUMERIC value: 1e29
            NUMERIC    | 1e99999999999           | Invalid NUMERIC value
            BIGNUMERIC | 5.8e38                  | Invalid BIGNUMERIC value
            DATE       | 2021-02-29              | Invalid date: '2021-02-29'
            DATE       | 0000-12-31              | Invalid date
            TIME       | 24:00:00                | Invalid time string "24:00:00"
            DATETIME   | 2020-01-02 03:04:05Z    | Invalid datetime string
            TIMESTAMP  | 2020-01-02 03:04:05.1234567 | Invalid timestamp
            TIMESTAMP  | 0001-01-01 00:00:00+01  | Invalid timestamp
            INTERVAL   | 1:2                     | Invalid INTERVAL value '1:2'
            INTERVAL   | 10001-0                 | Interval field months '120012' is out of range
            JSON       | {"a": 1} x              | syntax error while parsing value
            JSON       | 922337203685477580701   | cannot round-trip
            """)
    void refusesWhatCastRefuses(ScalarType type, String text, String message) {
        assertThatThrownBy(() -> type.parse(text)).hasMessageContaining(message);
    }

    @Test
    void everyFloatReadsBack() {
        new Random(1)
                .longs(5000)
                .mapToDouble(Double::longBitsToDouble)
                .forEach(value -> assertThat(List.of(
                                FloatText.parse(FloatText.format(value)), FloatText.parse(FloatText.display(value))))
                        .containsOnly(value));
    }

    @Test
    void writesTimestampsInAZone() {
        assertThat(ScalarType.TIMESTAMP.format(Instant.EPOCH, TimeZones.parse("UTC-3:30")))
                .isEqualTo("1969-12-31 20:30:00-03:30");
        assertThatThrownBy(() -> TimeZones.parse("PST")).hasMessage("Invalid time zone: PST");
    }

    @Test
    void readsIntervalLiterals() {
        Interval interval = IntervalText.parse("-20:30.5", DatePart.MINUTE, DatePart.SECOND);
        assertThat(IntervalText.iso(interval)).isEqualTo("PT-20M-30.5S");
    }

    @Test
    void limitsTheNestingOfJson() {
        String deepest = "[".repeat(JsonText.MAX_DEPTH) + "]".repeat(JsonText.MAX_DEPTH);
        assertThat(JsonText.canonical(deepest)).isEqualTo(deepest);
        assertThatThrownBy(() -> JsonText.parse("[" + deepest + "]")).hasMessageContaining("Max nesting of 500");
    }

    @Test
    void writesNestedValuesAsSqlAndAsJson() {
        StructType type = StructType.of(
                new StructType.Field("n", new ArrayType(ScalarType.INT64)),
                new StructType.Field("s", ScalarType.STRING),
                new StructType.Field("b", ScalarType.BYTES),
                new StructType.Field("f", ScalarType.FLOAT64),
                new StructType.Field("t", ScalarType.TIMESTAMP));
        Object value = Values.list(Values.list(1L, null), "a\"\n", Bytes.utf8("é"), 2.0, Instant.ofEpochMilli(5));
        assertThat(SqlLiterals.of(type, value))
                .isEqualTo("([1, NULL], 'a\"\\n', b\"\\xc3\\xa9\", 2.0, TIMESTAMP \"1970-01-01 00:00:00.005+00\")");
        assertThat(ValueJson.of(type, value)).isEqualTo("""
                {"n":["1",null],"s":"a\\"\\n","b":"w6k=","f":2.0,"t":"1970-01-01 00:00:00.005000 UTC"}""");
    }
}
