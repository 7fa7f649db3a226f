package dev.coppice.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.format.option.AvroTimes;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.TypeLimits;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.VectorBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroEncoderTest {
    private static List<GenericRecord> decoded(List<Column> columns, Schema schema, Batch batch, int from)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new AvroEncoder(columns, schema).write(batch, from, batch.size(), bytes);
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null);
        var reader = new GenericDatumReader<GenericRecord>(new Schema.Parser().parse(schema.toString()));
        List<GenericRecord> records = new ArrayList<>();
        while (!in.isEnd()) {
            records.add(reader.read(null, in));
        }
        return records;
    }

    private static Object written(Column column, AvroTimes times, Object value) throws IOException {
        VectorBuilder builder = new VectorBuilder(column.type(), 1);
        builder.set(0, value);
        List<Column> columns = List.of(column);
        return decoded(columns, AvroSchemas.forExport(columns, times), new Batch(1, List.of(builder.build(1))), 0)
                .get(0)
                .get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BOOL      | LOGICAL            | true                  | "boolean"                                        | true
            INT64     | LOGICAL            | -9223372036854775808  | "long"                                           | -9223372036854775808
            FLOAT64   | LOGICAL            | -1.5                  | "double"                                         | -1.5
            STRING    | LOGICAL            | naïve                 | "string"                                         | naïve
            JSON      | LOGICAL            | [1]                   | {"type":"string","sqlType":"JSON"}               | [1]
            INTERVAL  | LOGICAL            | 1-2 3 4:5:6           | {"type":"string","sqlType":"INTERVAL"}           | 1-2 3 4:5:6
            DATE      | LOGICAL            | 1969-12-30            | {"type":"int","logicalType":"date"}              | -2
            TIME      | LOGICAL            | 00:00:01.5            | {"type":"long","logicalType":"time-micros"}      | 1500000
            DATETIME  | LOGICAL            | 0001-02-03 04:05:00   | {"type":"string","logicalType":"datetime"}       | 0001-02-03T04:05:00
            TIMESTAMP | LOGICAL_TIMESTAMPS | 1970-01-01 00:00:02   | {"type":"long","logicalType":"timestamp-micros"} | 2000000
            DATE      | LOGICAL_TIMESTAMPS | 1969-12-30            | {"type":"string","sqlType":"DATE"}               | 1969-12-30
            TIME      | TEXT               | 00:00:01.5            | {"type":"string","sqlType":"TIME"}               | 00:00:01.500000
            TIMESTAMP | TEXT               | 2020-01-01 01:00:00+1 | {"type":"string","sqlType":"TIMESTAMP"}          | 2020-01-01T00:00:00Z
            """)
    void scalarsHaveBigQuerysTypes(ScalarType type, AvroTimes times, String value, String schema, String expected)
            throws IOException {
        Column column = Column.of(1, "c", type).withRequired(true);
        assertThat(AvroSchemas.forExport(List.of(column), times).getField("c").schema())
                .hasToString(schema);
        assertThat(written(column, times, type.parse(value))).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0.000000128,128", "-0.000000128,-128", "-0.000000129,-129", "1e28,1e37", "-1e28,-1e37"})
    void aDecimalIsItsUnscaledValue(BigDecimal value, BigDecimal billionths) throws IOException {
        assertThat(unscaled(Column.of(1, "c", ScalarType.NUMERIC), value)).isEqualTo(billionths.toBigInteger());
        assertThat(unscaled(Column.of(1, "c", ScalarType.BIGNUMERIC), value))
                .isEqualTo(billionths.movePointRight(29).toBigInteger());
    }

    @Test
    void aParameterizedDecimalHasItsOwnScale() throws IOException {
        Column column = Column.of(1, "c", ScalarType.NUMERIC).withLimits(new TypeLimits(5, 2));
        assertThat(AvroSchemas.forReadSession(List.of(column), false).toString())
                .contains("\"precision\":5,\"scale\":2");
        assertThat(unscaled(column, new BigDecimal("-1.5"))).isEqualTo(-150);
    }

    private static BigInteger unscaled(Column column, BigDecimal value) throws IOException {
        return new BigInteger(((ByteBuffer) written(column, AvroTimes.LOGICAL, value)).array());
    }

    @Test
    void aRangeOfNestedRowsIsWritten() throws IOException {
        StructType point = StructType.of(new StructType.Field("x", ScalarType.INT64));
        List<Column> columns = List.of(Column.of(1, "one", point), Column.of(2, "many", new ArrayType(point)));
        Batch batch = Batch.of(
                List.of(point, new ArrayType(point)),
                List.of(
                        Values.list(List.of(0L), List.of(List.of(0L))),
                        Values.list(List.of(1L), List.of(List.of(2L), Values.list(new Object[1]))),
                        Values.list(null, null)));
        assertThat(decoded(columns, AvroSchemas.forReadSession(columns, false), batch, 1))
                .hasToString("""
                        [{"one": {"x": 1}, "many": [{"x": 2}, {"x": null}]}, {"one": null, "many": []}]""");
    }

    @Test
    void aNameThatAvroForbidsNeedsDisplayNames() {
        List<Column> columns = List.of(Column.of(1, "a b", ScalarType.BOOL), Column.of(2, "a_b", ScalarType.BOOL));
        assertThatThrownBy(() -> AvroSchemas.forReadSession(columns, false)).hasMessageContaining("\"a b\"");
        assertThat(AvroSchemas.forReadSession(columns, true).getFields())
                .map(field -> field.name() + "=" + field.getProp("displayName"))
                .containsExactly("a_b_2=a b", "a_b=a_b");
    }
}
