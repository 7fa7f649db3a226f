package dev.coppice.format.arrow;

import static dev.coppice.testing.Arrows.field;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.google.common.collect.ImmutableMap;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.Schema;
import dev.coppice.testing.Arrows;
import dev.coppice.testing.DecodedLines;
import dev.coppice.testing.TestWarehouse;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Python client's script has pyarrow's own batches, compressed ones too. */
class ArrowDecoderTest {
    private static final ArrowType INT64 = new ArrowType.Int(64, true);
    private static final String SCALARS = """
            bool BOOL, bytes BYTES, d DATE, dt DATETIME, ts TIMESTAMP, t TIME, f FLOAT64, n NUMERIC, big BIGNUMERIC,
            s STRING, j JSON, i1 INTERVAL, i2 INTERVAL, i3 INTERVAL""";
    private static final String NESTED = "items ARRAY<STRUCT<n INT64 NOT NULL, s STRING, extra ARRAY<INT64>>>";

    private final TestWarehouse warehouse = TestWarehouse.fresh();

    private List<String> decode(String columns, Arrows rows) {
        return decode(DecodedLines.schema(warehouse, columns), rows);
    }

    private static List<String> decode(Schema schema, Arrows rows) {
        ArrowDecoder decoder = new ArrowDecoder(rows.schema(), schema);
        return DecodedLines.of(schema, allowance -> decoder.decode(rows.batch(), allowance));
    }

    private static Arrows scalars() {
        return Arrows.of(
                2,
                root -> {
                    ((BitVector) root.getVector(0)).set(1, 1);
                    ((VarBinaryVector) root.getVector(1)).setSafe(1, new byte[] {-1});
                    ((DateDayVector) root.getVector(2)).set(1, -1);
                    ((TimeStampVector) root.getVector(3)).set(1, 1);
                    ((TimeStampVector) root.getVector(4)).set(1, -1);
                    ((TimeMicroVector) root.getVector(5)).set(1, 61_000_000);
                    ((Float4Vector) root.getVector(6)).set(1, 0.25f);
                    ((DecimalVector) root.getVector(7)).set(1, new BigDecimal("-92233720368547758.08"));
                    ((Decimal256Vector) root.getVector(8)).set(1, new BigDecimal("1e30").setScale(38));
                    ((LargeVarCharVector) root.getVector(9)).setSafe(1, "é".getBytes(UTF_8));
                    ((VarCharVector) root.getVector(10)).setSafe(1, "{ \"b\": 1, \"a\": 2 }".getBytes(UTF_8));
                    ((IntervalYearVector) root.getVector(11)).set(1, -14);
                    ((IntervalDayVector) root.getVector(12)).set(1, 2, 1500);
                    ((IntervalMonthDayNanoVector) root.getVector(13)).set(1, 1, 2, 3000);
                },
                field("bool", ArrowType.Bool.INSTANCE),
                field("bytes", ArrowType.Binary.INSTANCE),
                field("d", new ArrowType.Date(DateUnit.DAY)),
                field("dt", new ArrowType.Timestamp(TimeUnit.MICROSECOND, null)),
                field("ts", new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC")),
                field("t", new ArrowType.Time(TimeUnit.MICROSECOND, 64)),
                field("f", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
                field("n", new ArrowType.Decimal(20, 2, 128)),
                field("big", new ArrowType.Decimal(76, 38, 256)),
                field("S", ArrowType.LargeUtf8.INSTANCE),
                field("j", ArrowType.Utf8.INSTANCE),
                field("i1", new ArrowType.Interval(IntervalUnit.YEAR_MONTH)),
                field("i2", new ArrowType.Interval(IntervalUnit.DAY_TIME)),
                field("i3", new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO)));
    }

    @Test
    void readsEveryScalar() {
        assertThat(decode(SCALARS, scalars()))
                .containsExactly(
                        "NULL" + " | NULL".repeat(13),
                        "true | b\"\\xff\" | 1969-12-31 | 1970-01-01 00:00:00.000001 | 1969-12-31 23:59:59.999999+00"
                                + " | 00:01:01 | 0.25 | -92233720368547758.08 | 1" + "0".repeat(30)
                                + " | é | {\"a\":2,\"b\":1} | -1-2 0 0:0:0 | 0-0 2 0:0:1.500 | 0-1 2 0:0:0.000003");
    }

    @ParameterizedTest
    @CsvSource({
        "8, true, -1",
        "16, true, -1",
        "32, true, -1",
        "64, true, -1",
        "8, false, 255",
        "16, false, 65535",
        "32, false, 4294967295",
        "64, false, #0 v: The value 18446744073709551615 is out of range for INT64."
    })
    void readsIntegersOfEachWidth(int bits, boolean signed, String expected) {
        Arrows allOnes = Arrows.of(
                1,
                root -> ((BaseIntVector) root.getVector(0)).setWithPossibleTruncate(0, -1),
                field("v", new ArrowType.Int(bits, signed)));
        assertThat(decode("v INT64", allOnes)).containsExactly(expected);
    }

    /** Rows of two items, of NULL, and of one item. */
    private static Arrows items(Consumer<StructVector> last) {
        return Arrows.of(
                3,
                root -> {
                    ListVector lists = (ListVector) root.getVector(0);
                    StructVector items = (StructVector) lists.getDataVector();
                    for (int item = 0; item < 3; item++) {
                        items.setIndexDefined(item);
                        ((BigIntVector) items.getChild("n")).setSafe(item, item);
                    }
                    ((VarCharVector) items.getChild("s")).setSafe(1, "one".getBytes(UTF_8));
                    last.accept(items);
                    lists.startNewValue(0);
                    lists.endValue(0, 2);
                    lists.startNewValue(2);
                    lists.endValue(2, 1);
                },
                field(
                        "items",
                        ArrowType.List.INSTANCE,
                        field(
                                "item",
                                ArrowType.Struct.INSTANCE,
                                field("s", ArrowType.Utf8.INSTANCE),
                                field("n", INT64))));
    }

    @Test
    void readsListsOfStructs() {
        assertThat(decode(NESTED, items(items -> {})))
                .containsExactly("[(0, NULL, []), (1, one, [])]", "[]", "[(2, NULL, [])]");
        assertThat(decode(NESTED, items(items -> items.setNull(2))))
                .containsExactly("#2 items: An array cannot have a null element.");
        assertThat(decode(NESTED, items(items -> items.getChild("n").setNull(2))))
                .containsExactly("#2 items.n: Missing required field.");
        assertThat(decode(NESTED, items(items -> ((VarCharVector) items.getChild("s")).setSafe(2, new byte[] {-1}))))
                .containsExactly("#2 items.s: The value is not valid UTF-8.");
    }

    @Test
    void refusesTypesThatWouldChangeValues() {
        Map<String, Field> pairs = Map.of(
                "TIMESTAMP", field("v", new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC")),
                "DATETIME", field("v", new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC")),
                "DATE", field("v", new ArrowType.Date(DateUnit.MILLISECOND)),
                "NUMERIC", field("v", new ArrowType.Decimal(20, 10, 128)),
                "ARRAY<INT64>", field("v", INT64),
                "INT64", field("v", ArrowType.List.INSTANCE, field("item", INT64)),
                "STRUCT<a INT64>", field("v", INT64),
                "STRING",
                        new Field(
                                "v",
                                new FieldType(true, ArrowType.Utf8.INSTANCE, new DictionaryEncoding(0, false, null)),
                                null));
        pairs.forEach((type, field) -> assertThatThrownBy(() -> decode("v " + type, Arrows.of(0, root -> {}, field)))
                .hasMessageStartingWith("The Arrow field mismatched with BigQuery field at v, the Arrow field type"));
    }

    /** One column of INT64, whose buffer states the length that it has when it is expanded. */
    private static Arrows compressed(int rows, long statedLength, byte[] values) {
        byte[] packed = Zstd.compress(values);
        try (RootAllocator allocator = new RootAllocator();
                ArrowBuf buffer = allocator.buffer(Long.BYTES + packed.length)) {
            buffer.writeLong(statedLength);
            buffer.writeBytes(packed);
            try (ArrowRecordBatch batch = new ArrowRecordBatch(
                    rows,
                    List.of(new ArrowFieldNode(rows, 0)),
                    List.of(allocator.getEmpty(), buffer),
                    new ArrowBodyCompression(CompressionType.ZSTD, BodyCompressionMethod.BUFFER))) {
                return new Arrows(Arrows.of(0, root -> {}, field("v", INT64)).schema(), Arrows.serialize(batch));
            }
        }
    }

    @Test
    void believesNoStatedLength() {
        assertThat(decode("v INT64", compressed(2, 16, new byte[16]))).containsExactly("0", "0");
        for (Arrows huge :
                List.of(compressed(2, 2_000_000_000, new byte[16]), compressed(2_000_000_000, 16, new byte[16]))) {
            assertThatThrownBy(() -> decode("v INT64", huge)).hasMessageContaining("Send fewer");
        }
        Arrows sound = compressed(2, 16, new byte[16]);
        for (Arrows wrong : List.of(
                compressed(2, 16, new byte[1 << 20]),
                compressed(2, 16, new byte[8]),
                compressed(3, 16, new byte[16]),
                new Arrows(sound.schema(), scalars().batch()),
                new Arrows(sound.schema(), ArrayUtils.addAll(sound.batch(), sound.batch())))) {
            assertThatThrownBy(() -> decode("v INT64", wrong)).hasMessageContaining("not one Arrow record batch");
        }
    }

    @Test
    void meetsDamageWithARefusalOrWithRows() {
        Random random = new Random(3);
        Map<String, Arrows> samples = ImmutableMap.of(
                SCALARS, scalars(), NESTED, items(items -> {}), "v INT64", compressed(9, 72, new byte[72]));
        samples.forEach((columns, sound) -> {
            Schema schema = DecodedLines.schema(warehouse, columns);
            int refused = 0;
            for (int round = 0; round < 2000; round++) {
                try {
                    decode(
                            schema,
                            random.nextBoolean()
                                    ? new Arrows(DecodedLines.damage(sound.schema(), random), sound.batch())
                                    : new Arrows(sound.schema(), DecodedLines.damage(sound.batch(), random)));
                } catch (CoppiceException e) {
                    assertThat(e.reason()).isIn(Reason.INVALID, Reason.INVALID_QUERY);
                    refused++;
                }
            }
            assertThat(refused).isBetween(200, 1900);
        });
    }
}
