package dev.coppice.format.proto;

import static dev.coppice.testing.Protos.fields;
import static dev.coppice.testing.Protos.nested;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.BigDecimalByteStringEncoder;
import com.google.cloud.bigquery.storage.v1.CivilTimeEncoder;
import com.google.cloud.bigquery.storage.v1.ProtoRows;
import com.google.cloud.bigquery.storage.v1.ProtoSchemaConverter;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.testing.DecodedLines;
import dev.coppice.testing.Protos;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtoDecoderTest {
    private static final String COLOUR =
            "enum_type { name: 'Colour' value { name: 'RED' number: 0 } value { name: 'BLUE' number: -7 } }";

    private final TestWarehouse warehouse = TestWarehouse.fresh();

    private List<String> decode(String columns, Protos writer, String... rows) {
        return decode(columns, writer.type().toProto(), writer.rows(rows).getSerializedRowsList());
    }

    private List<String> decode(String columns, DescriptorProto writer, List<ByteString> rows) {
        return decode(DecodedLines.schema(warehouse, columns), writer, rows);
    }

    private static List<String> decode(Schema schema, DescriptorProto writer, List<ByteString> rows) {
        ProtoDecoder decoder = new ProtoDecoder(writer.toByteArray(), schema);
        return DecodedLines.of(schema, allowance -> decoder.decode(joined(rows), allowance));
    }

    private static byte[] joined(List<ByteString> rows) {
        return ProtoRows.newBuilder().addAllSerializedRows(rows).build().toByteArray();
    }

    private static Schema oneColumn(ScalarType type) {
        return Schema.of(List.of(Column.of(0, "v", type)));
    }

    private static List<ByteString> hex(String... rows) {
        return Stream.of(rows)
                .map(row -> ByteString.copyFrom(HexFormat.of().parseHex(row)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            BOOL | bool | true | true
            BOOL | int32 | -2 | true
            BOOL | uint64 | 0 | false
            BOOL | google.protobuf.BoolValue | {} | false
            BYTES | bytes | '\\377\\000' | b"\\xff\\x00"
            BYTES | string | 'a' | b"a"
            BYTES | google.protobuf.BytesValue | { value: 'a' } | b"a"
            DATE | int32 | -719162 | 0001-01-01
            DATE | int64 | 2932896 | 9999-12-31
            DATE | string | '2024-2-29' | 2024-02-29
            DATE | int32 | -719163 | #0 v: The value -719163 is out of range for DATE.
            DATE | int64 | 2932897 | #0 v: The value 2932897 is out of range for DATE.
            DATETIME | string | '2024-02-29T01:02:03.5' | 2024-02-29 01:02:03.500
            DATETIME | int64 | 5 | #0 v: The value 5 is not a DATETIME as CivilTimeEncoder packs one.
            TIME | string | '23:59:59.999999' | 23:59:59.999999
            TIME | int64 | 1000000 | #0 v: The value 1000000 is not a TIME as CivilTimeEncoder packs one.
            TIME | int64 | 137438953472 | #0 v: The value 137438953472 is not a TIME as CivilTimeEncoder packs one.
            FLOAT64 | double | -inf | -inf
            FLOAT64 | float | 1.5 | 1.5
            FLOAT64 | google.protobuf.DoubleValue | { value: 2.25 } | 2.25
            FLOAT64 | google.protobuf.FloatValue | { value: 0.5 } | 0.5
            INT64 | int32 | -2147483648 | -2147483648
            INT64 | int64 | -9223372036854775808 | -9223372036854775808
            INT64 | uint32 | 4294967295 | 4294967295
            INT64 | fixed32 | 4294967295 | 4294967295
            INT64 | sint32 | -3 | -3
            INT64 | sint64 | -4 | -4
            INT64 | sfixed32 | -5 | -5
            INT64 | sfixed64 | -6 | -6
            INT64 | Colour | BLUE | -7
            INT64 | google.protobuf.Int32Value | { value: -1 } | -1
            INT64 | google.protobuf.Int64Value | {} | 0
            INT64 | google.protobuf.UInt32Value | { value: 4294967295 } | 4294967295
            JSON | string | '{ "b": 1, "a": [null] }' | {"a":[null],"b":1}
            NUMERIC | int32 | -5 | -5
            NUMERIC | uint64 | 18446744073709551615 | 18446744073709551615
            NUMERIC | double | 0.1 | 0.1
            NUMERIC | float | 2.5 | 2.5
            NUMERIC | string | '1.0000000005' | 1.000000001
            NUMERIC | bytes | '\\377' | -0.000000001
            NUMERIC | google.protobuf.BytesValue | { value: '\\000\\312\\232\\073' } | 1
            NUMERIC | bytes | '' | #0 v: A NUMERIC cannot be encoded in 0 bytes.
            NUMERIC | double | nan | #0 v: The value NaN is out of range for NUMERIC.
            NUMERIC | string | '1e29' | #0 v: Invalid NUMERIC value: 1e29
            BIGNUMERIC | int64 | 7 | 7
            BIGNUMERIC | string | '1e29' | 100000000000000000000000000000
            STRING | string | '\\303\\251' | é
            STRING | Colour | BLUE | BLUE
            STRING | google.protobuf.StringValue | {} | ''
            TIMESTAMP | int64 | -1 | 1969-12-31 23:59:59.999999+00
            TIMESTAMP | uint32 | 4000000000 | 1970-01-01 01:06:40+00
            TIMESTAMP | string | '2024-01-01 00:00:00-01' | 2024-01-01 01:00:00+00
            TIMESTAMP | google.protobuf.Timestamp | { seconds: -1 nanos: 1999 } | 1969-12-31 23:59:59.000001+00
            TIMESTAMP | google.protobuf.Timestamp | { nanos: -1 } | #0 v: The value -1 nanos is out of range for TIMESTAMP.
            TIMESTAMP | int64 | 253402300800000000 | #0 v: The value 253402300800000000 is out of range for TIMESTAMP.
            INTERVAL | string | '1-2 3 4:5:6.7' | 1-2 3 4:5:6.700
            INTERVAL | google.protobuf.Duration | { seconds: -90000 nanos: -1000 } | 0-0 0 -25:0:0.000001
            """)
    void readsEachPairOfTypes(ScalarType column, String field, String value, String expected) {
        Protos writer = Protos.parse(fields(field + " v") + COLOUR);
        List<ByteString> row = List.of(writer.row("v: " + value));
        assertThat(decode(oneColumn(column), writer.type().toProto(), row)).containsExactly(expected);
        // As Google's Java client renames and nests the types that it uses.
        DescriptorProto nested = ProtoSchemaConverter.convert(writer.type()).getProtoDescriptor();
        assertThat(decode(oneColumn(column), nested, row)).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "INT64, uint64",
        "INT64, string",
        "INT64, bool",
        "FLOAT64, int64",
        "STRING, bytes",
        "STRING, int64",
        "TIME, int32",
        "JSON, bytes",
        "TIMESTAMP, google.protobuf.Duration",
        "DATETIME, google.protobuf.Timestamp",
        "STRING, google.protobuf.Int64Value",
        "INT64, repeated int64"
    })
    void refusesOtherPairs(ScalarType column, String field) {
        assertThatThrownBy(() ->
                        decode(oneColumn(column), Protos.of(field + " v").type().toProto(), List.of()))
                .hasMessageStartingWith("The proto field mismatched with BigQuery field at v, the proto field type");
    }

    @Test
    void readsDecimalsAsGoogleEncodesThem() {
        Random random = new Random(1);
        DescriptorProto writer = Protos.of("bytes v").type().toProto();
        for (int bits = 0; bits < 256; bits++) {
            BigInteger digits = new BigInteger(bits, random);
            boolean big = bits > 126 || random.nextInt(4) == 0;
            BigDecimal number = new BigDecimal(random.nextBoolean() ? digits : digits.not(), big ? 38 : 9);
            ByteString bytes = big
                    ? BigDecimalByteStringEncoder.encodeToBigNumericByteString(number)
                    : BigDecimalByteStringEncoder.encodeToNumericByteString(number);
            ByteString row = BytesValue.of(bytes).toByteString();
            assertThat(decode(oneColumn(big ? ScalarType.BIGNUMERIC : ScalarType.NUMERIC), writer, List.of(row)))
                    .containsExactly(number.stripTrailingZeros().toPlainString());
        }
        assertThat(decode(oneColumn(ScalarType.NUMERIC), writer, hex("0a10" + "ff".repeat(15) + "7f")))
                .singleElement()
                .asString()
                .endsWith("is out of range for NUMERIC.");
    }

    @Test
    void readsArraysPackedOrNotAndGroups() {
        Protos writer = Protos.parse(fields(
                        "repeated sint64 a options { packed: true }",
                        "repeated double b",
                        "repeated Item items",
                        "Part part type: TYPE_GROUP",
                        "repeated google.protobuf.Int64Value wrapped")
                + nested("Item", "repeated string tags", "int32 n")
                + nested("Part", "repeated int32 x"));
        String columns = """
                wrapped ARRAY<INT64>, A ARRAY<INT64>, b ARRAY<FLOAT64>, items ARRAY<STRUCT<N INT64, tags ARRAY<STRING>>>,
                part STRUCT<x ARRAY<INT64>, y ARRAY<DATE>>""";
        assertThat(decode(
                        columns,
                        writer,
                        "a: [1, -2] b: [0.5] items { tags: ['x', 'y'] } items { n: 3 } Part { x: [4, 5] } wrapped {}",
                        "",
                        "items {} Part {} wrapped { value: 6 }"))
                .containsExactly(
                        "[0] | [1, -2] | [0.5] | [(NULL, [x, y]), (3, [])] | ([4, 5], [])",
                        "[] | [] | [] | [] | NULL",
                        "[6] | [] | [] | [(NULL, [])] | ([], [])");
    }

    @Test
    void mergesMessagesThatAreJoined() {
        Protos writer = Protos.parse(
                fields("string s", "repeated int64 a", "Part part") + nested("Part", "int64 x", "repeated string y"));
        ByteString joined = writer.row("s: 'first' a: 1 part { x: 1 y: 'p' }")
                .concat(writer.row("s: 'z' a: 2 part { y: 'q' }"))
                .concat(hex("12020304").get(0));
        assertThat(decode(
                        "s STRING, a ARRAY<INT64>, part STRUCT<x INT64 NOT NULL, y ARRAY<STRING>>",
                        writer.type().toProto(),
                        List.of(joined, writer.row("s: 'next'"))))
                .containsExactly("z | [1, 2, 3, 4] | (1, [p, q])", "next | [] | NULL");
    }

    @Test
    void givesAnAbsentFieldTheDefaultThatItsDescriptorStates() {
        Protos writer = Protos.parse(fields(
                        "int64 n default_value: '0'",
                        "Colour c default_value: 'BLUE'",
                        "string day default_value: ''",
                        "Part part",
                        "int64 plain")
                + nested("Part", "string s default_value: 'x'")
                + COLOUR);
        String columns = "n INT64 NOT NULL, c STRING, day DATE, part STRUCT<s STRING>, plain INT64";
        assertThat(decode(columns, writer, "day: '2024-01-02'", "n: 5 c: RED day: '2024-01-03' part {} plain: 0"))
                .containsExactly("0 | BLUE | 2024-01-02 | NULL | NULL", "5 | RED | 2024-01-03 | (x) | 0");
    }

    @Test
    void namesEveryBadRow() {
        Protos writer = Protos.parse(
                fields("int64 id", "string s", "repeated Item items", "string n") + nested("Item", "int64 x"));
        String columns = "id INT64 NOT NULL, s STRING(2), items ARRAY<STRUCT<x INT64 NOT NULL>>, n NUMERIC(3, 1)";
        assertThat(decode(columns, writer, "id: 1 s: 'éé' n: '1.25'")).containsExactly("1 | éé | [] | 1.3");
        assertThat(decode(
                        columns,
                        writer,
                        "id: 0 items { x: 1 }",
                        "",
                        "id: 2 s: 'abc'",
                        "id: 3 items { x: 1 } items {}",
                        "id: 4",
                        "id: 5 n: 'x'",
                        "id: 6 items {}"))
                .containsExactly(
                        "#1 id: Missing required field.",
                        "#2 : Field s: STRING(2) has maximum length 2 but got a value with length 3",
                        "#3 items.x: Missing required field.",
                        "#5 n: Invalid NUMERIC value: x",
                        "#6 items.x: Missing required field.");
    }

    @Test
    void refusesRowsThatAreNotOfTheSchema() {
        DescriptorProto writer =
                Protos.parse(fields("string s", "Colour c") + COLOUR).type().toProto();
        assertThat(decode("s STRING, c STRING", writer, hex("0a01ff", "0a03eda080", "0801", "1801", "1005", "0a0561")))
                .zipSatisfy(
                        List.of(
                                "#0 s: The value is not valid UTF-8.",
                                "#1 s: The value is not valid UTF-8.",
                                "#2 : The field s is not encoded as string.",
                                "#3 : The writer's schema has no field number 3.",
                                "#4 c: The enum Colour has no value 5.",
                                "#5 : The row is not a valid protocol buffer"),
                        (line, start) -> assertThat(line).startsWith(start));
    }

    @Test
    void refusesSchemasThatDoNotFit() {
        assertThatThrownBy(() -> decode("a INT64", Protos.of("int64 a", "int64 b", "int64 c")))
                .hasMessageEndingWith("extra fields: 'b,c'");
        assertThatThrownBy(() -> decode("next STRUCT<next STRUCT<a INT64>>", Protos.of("Row next")))
                .hasMessageEndingWith("extra fields: 'next.next.next'");
        assertThatThrownBy(() -> decode("a INT64", Protos.of("int64 a", "int64 A")))
                .hasMessageContaining("a twice");
        assertThatThrownBy(() -> decode("a INT64, b INT64 NOT NULL", Protos.of("int64 a")))
                .hasMessage("The writer's schema lacks the required field b.");
        assertThatThrownBy(() -> decode("a INT64", Protos.of("int64 a", "string _CHANGE_TYPE")))
                .hasMessageContainingAll("_CHANGE_TYPE", "not supported");
        DescriptorProto.Builder foreign = Protos.of("Row a").type().toProto().toBuilder();
        foreign.getFieldBuilder(0).setTypeName(".shop.Item");
        assertThatThrownBy(() -> decode("a STRUCT<b INT64>", foreign.build(), List.of()))
                .hasMessageContainingAll("Invalid proto schema", "shop.Item");
    }

    @Test
    void refusesFewBytesThatStandForTooManyValues() {
        String wide = IntStream.range(0, 2000).mapToObj(i -> "f" + i + " INT64").collect(Collectors.joining(", "));
        assertThatThrownBy(() -> decode(
                        wide, Protos.of("int64 f0").type().toProto(), Collections.nCopies(100_000, ByteString.EMPTY)))
                .hasMessageContaining("Send fewer");
        DescriptorProto items = Protos.parse(fields("repeated Item a") + nested("Item", "int64 f0"))
                .type()
                .toProto();
        assertThatThrownBy(() -> decode("a ARRAY<STRUCT<" + wide + ">>", items, hex("0a00".repeat(100_000))))
                .hasMessageContaining("Send fewer");
    }

    @Test
    void meetsDamageWithARefusalOrWithRows() {
        Protos writer = Protos.parse(fields(
                        "repeated int64 a options { packed: true }",
                        "repeated Item items",
                        "google.protobuf.Timestamp t",
                        "bytes n",
                        "int64 dt",
                        "Item g type: TYPE_GROUP")
                + nested("Item", "repeated string tags", "string j default_value: '1'"));
        Schema schema = DecodedLines.schema(warehouse, """
                a ARRAY<DATE>, items ARRAY<STRUCT<tags ARRAY<STRING(3)>, j JSON>>, t TIMESTAMP, n NUMERIC, dt DATETIME,
                g STRUCT<tags ARRAY<STRING>, j JSON>""");
        ByteString sound = writer.row(
                """
                a: [1, 300] items { tags: ['x', 'yz'] j: '{"a":1}' } items {} t { seconds: 5 nanos: 6 } n: 'abcdefghij'
                g { tags: 'g' } dt:""" + CivilTimeEncoder.encodePacked64DatetimeMicrosLocalDateTime(LocalDateTime.of(2024, 2, 29, 1, 2)));
        byte[] descriptor = writer.type().toProto().toByteArray();
        ProtoDecoder decoder = new ProtoDecoder(descriptor, schema);
        Random random = new Random(2);
        Set<Boolean> refused = new HashSet<>();
        for (int round = 0; round < 3000; round++) {
            List<ByteString> rows =
                    List.of(sound, ByteString.copyFrom(DecodedLines.damage(sound.toByteArray(), random)), sound);
            List<String> lines = DecodedLines.of(schema, allowance -> decoder.decode(joined(rows), allowance));
            refused.add(lines.size() == 1);
            assertThat(lines.get(0))
                    .satisfiesAnyOf(
                            line -> assertThat(line).startsWith("#1 "),
                            line -> assertThat(line).isEqualTo(lines.get(2)));
            try {
                ProtoDecoder other = new ProtoDecoder(DecodedLines.damage(descriptor, random), schema);
                DecodedLines.of(schema, allowance -> other.decode(joined(rows), allowance));
            } catch (CoppiceException e) {
                assertThat(e.reason()).isEqualTo(Reason.INVALID);
            }
        }
        assertThat(refused).containsOnly(true, false);
    }
}
