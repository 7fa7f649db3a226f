package dev.coppice.rpc;

import static dev.coppice.rpc.SessionReader.assertFails;
import static dev.coppice.rpc.SessionReader.of;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadSession.TableReadOptions.ResponseCompressionCodec;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import io.grpc.Status;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The schemas and values that a read session gives, by BigQuery's tables of conversions. */
class ReadTypesTest {
    private static final TestServer SERVER = TestServer.shared();
    private static final String LEAST_BIG =
            "-578960446186580977117854925043439539266.34992332820282019728792003956564819968";

    private static final List<Case> CASES = List.of(
            new Case("BOOL", "TRUE", "Bool", "true", "true"),
            new Case("INT64", "-9223372036854775808", "Int(64, true)", "-9223372036854775808", "-9223372036854775808"),
            new Case("FLOAT64", "CAST('-inf' AS FLOAT64)", "FloatingPoint(DOUBLE)", "-Infinity", "-Infinity"),
            new Case("STRING", "'é😀'", "Utf8", "é😀", "é😀"),
            new Case("BYTES", "b'\\x00\\xff'", "Binary", "00ff", "00ff"),
            new Case("DATE", "'1969-12-30'", "Date(DAY)", "-2", "-2"),
            new Case("TIME", "'00:00:01.000002'", "Time(MICROSECOND, 64)", "1000002", "1000002"),
            new Case(
                    "DATETIME",
                    "'1960-02-29 01:02:03.000004'",
                    "Timestamp(MICROSECOND, null) datetime",
                    "1960-02-29T01:02:03.000004",
                    "1960-02-29T01:02:03.000004"),
            new Case(
                    "TIMESTAMP",
                    "'0001-01-01'",
                    "Timestamp(MICROSECOND, UTC)",
                    "-62135596800000000",
                    "-62135596800000000"),
            decimal("NUMERIC", "-99999999999999999999999999999.999999999", "38, 9, 128"),
            decimal("NUMERIC(5, 2)", "-123.45", "5, 2, 128"),
            decimal("NUMERIC(29)", "-12345678901234567890123456789", "29, 0, 128"),
            decimal("BIGNUMERIC", LEAST_BIG, "76, 38, 256"),
            decimal("BIGNUMERIC(40, 3)", "1.500", "40, 3, 256"),
            new Case(
                    "INTERVAL",
                    "INTERVAL '1-2 -3 0:0:1.5' YEAR TO SECOND",
                    "Interval(MONTH_DAY_NANO) interval",
                    "P14M-3D PT1.5S",
                    "1-2 -3 0:0:1.500"),
            new Case("JSON", "JSON '{\"a\": [null]}'", "Utf8 json", "{\"a\":[null]}", "{\"a\":[null]}"));

    private static SessionReader reader;

    private record Case(String type, String value, String arrowType, String inArrow, String inAvro) {
        String expected(DataFormat format) {
            return format == DataFormat.ARROW ? inArrow : inAvro;
        }
    }

    private static Case decimal(String type, String digits, String parameters) {
        return new Case(
                type,
                type.replaceAll("\\(.*", "") + " '" + digits + "'",
                "Decimal(" + parameters + ")",
                digits,
                HexFormat.of().formatHex(new BigDecimal(digits).unscaledValue().toByteArray()));
    }

    private static String each(String pattern) {
        return IntStream.range(0, CASES.size())
                .mapToObj(i -> pattern.formatted(i, CASES.get(i).type, CASES.get(i).value))
                .collect(Collectors.joining(", "));
    }

    @BeforeAll
    static void start() {
        reader = new SessionReader(new StorageClients(SERVER));
        SERVER.query("""
                CREATE SCHEMA read_types;
                CREATE TABLE read_types.flat (%s);
                INSERT read_types.flat VALUES (%s), (%s);
                CREATE TABLE read_types.lists (%s);
                INSERT read_types.lists SELECT %s FROM read_types.flat WHERE c0;
                CREATE TABLE read_types.nested (
                  id INT64 NOT NULL, s STRUCT<a INT64 NOT NULL, b STRING, l ARRAY<STRUCT<x INT64, y ARRAY<BOOL>>>>);
                INSERT read_types.nested VALUES (1, NULL), (2, (3, 'b', [(4, [TRUE, FALSE]), (NULL, [])])), (5, (6, NULL, []));
                CREATE TABLE read_types.many AS
                SELECT n, IF(MOD(n, 7) = 0, NULL, MOD(n, 3) = 0) AS b, IF(MOD(n, 5) = 0, NULL, REPEAT('x', MOD(n, 99))) AS s,
                  GENERATE_ARRAY(1, MOD(n, 4)) AS l, FARM_FINGERPRINT(STRING(DATE_FROM_UNIX_DATE(n))) AS noise
                FROM UNNEST(GENERATE_ARRAY(0, 19999)) AS n ORDER BY n""".formatted(
                        each("c%d %s"), each("NULL"), each("%3$s"), each("c%d ARRAY<%s>"), each("[c%1$d, c%1$d]")))
                .ok();
    }

    @AfterAll
    static void stop() {
        reader.close();
    }

    private static String text(Object value) {
        if (value instanceof ByteBuffer bytes) {
            return HexFormat.of().formatHex(bytes.array(), bytes.position(), bytes.limit());
        }
        if (value instanceof List<?> list) {
            return list.stream().map(ReadTypesTest::text).toList().toString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }

    private static String describe(Field field) {
        return (field.getType() + " " + field.getMetadata().getOrDefault("ARROW:extension:name", ""))
                .replace("google:sqlType:", "")
                .strip();
    }

    @ParameterizedTest
    @EnumSource(names = {"ARROW", "AVRO"})
    void everyTypeComesBackAloneAsNullAndInAnArray(DataFormat format) {
        List<List<Object>> flat = reader.rows(of("read_types.flat").setDataFormat(format));
        List<Object> lists =
                reader.rows(of("read_types.lists").setDataFormat(format)).get(0);
        assertThat(flat.get(0)).containsOnlyNulls();
        for (int i = 0; i < CASES.size(); i++) {
            String expected = CASES.get(i).expected(format);
            assertThat(text(flat.get(1).get(i))).as(CASES.get(i).type).isEqualTo(expected);
            assertThat(text(lists.get(i))).isEqualTo(List.of(expected, expected).toString());
        }
    }

    @Test
    void arrowFieldsAreBigQuerys() {
        List<Field> flat =
                SessionReader.arrowSchema(reader.open(of("read_types.flat"))).getFields();
        assertThat(flat)
                .map(ReadTypesTest::describe)
                .isEqualTo(CASES.stream().map(Case::arrowType).toList());
        Field json =
                SessionReader.arrowSchema(reader.open(of("read_types.lists"))).findField("c15");
        assertThat(describe(json)).isEqualTo("List json");
        assertThat(SessionReader.arrowSchema(reader.open(of("read_types.nested"))))
                .hasToString("Schema<id: Int(64, true) not null, s: Struct<a: Int(64, true) not null, b: Utf8, "
                        + "l: List<item: Struct<x: Int(64, true), y: List<item: Bool> not null>> not null>>");
    }

    @ParameterizedTest
    @EnumSource(names = {"ARROW", "AVRO"})
    void selectedFieldsComeInTheTablesOrder(DataFormat format) {
        assertThat(json(of("read_types.nested", "", "S.l.Y", "s.a", "id").setDataFormat(format)))
                .isEqualTo("[[1,null],[2,{a:3,l:[{y:[true,false]},{y:[]}]}],[5,{a:6,l:[]}]]");
        assertThat(json(of("read_types.nested", "s.a = 3", "s.b", "s").setDataFormat(format))
                        .replace("x:null,", ""))
                .isEqualTo("[[{a:3,b:b,l:[{x:4,y:[true,false]},{y:[]}]}]]");
    }

    private static String json(ReadSession.Builder session) {
        return reader.rows(session).toString().replaceAll("[\" ]", "");
    }

    @Test
    void aFieldThatTheTableLacksIsNamed() {
        for (String name : List.of("nope", "s.nope", "id.x", "s.", "", "_PARTITIONTIME", "_FILE_NAME")) {
            assertFails(
                    Status.Code.INVALID_ARGUMENT,
                    "do not exist in the table schema: " + name,
                    () -> reader.open(of("read_types.nested", "", "s", name)));
        }
    }

    @Test
    void compressionChangesNoRow() {
        List<List<Object>> plain = reader.rows(of("read_types.many"));
        assertThat(plain).hasSize(20_000).allSatisfy(row -> {
            long n = (Long) row.get(0);
            assertThat(text(row.subList(1, 4)))
                    .isEqualTo("[%s, %s, %s]"
                            .formatted(
                                    n % 7 == 0 ? null : n % 3 == 0,
                                    n % 5 == 0 ? null : "x".repeat((int) (n % 99)),
                                    List.of(1, 2, 3).subList(0, (int) (n % 4))));
        });
        ReadSession.Builder lz4 = compressed(CompressionCodec.LZ4_FRAME);
        for (ReadSession.Builder packed :
                List.of(lz4, compressed(CompressionCodec.ZSTD), inLz4(of("read_types.many")))) {
            assertThat(reader.rows(packed)).isEqualTo(plain);
            assertThat(bytes(packed)).isLessThan(bytes(of("read_types.many")) / 2);
        }
        assertThat(text(reader.rows(inLz4(of("read_types.many").setDataFormat(DataFormat.AVRO)))))
                .isEqualTo(text(plain));
        assertFails(Status.Code.INVALID_ARGUMENT, "cannot have both", () -> reader.open(inLz4(lz4)));
    }

    @Test
    void rowsThatLz4WouldEnlargeComeAsTheyAre() {
        ReadSession session =
                reader.open(inLz4(of("read_types.nested", "", "id").setDataFormat(DataFormat.AVRO)));
        assertThat(reader.messages(session.getStreams(0), 0).get(0).getUncompressedByteSize())
                .isEqualTo(-1);
        assertThat(SessionReader.ids(reader.rows(session))).containsExactly(1L, 2L, 5L);
    }

    private static ReadSession.Builder compressed(CompressionCodec codec) {
        ReadSession.Builder session = of("read_types.many");
        session.getReadOptionsBuilder().getArrowSerializationOptionsBuilder().setBufferCompression(codec);
        return session;
    }

    private static ReadSession.Builder inLz4(ReadSession.Builder session) {
        session.getReadOptionsBuilder()
                .setResponseCompressionCodec(ResponseCompressionCodec.RESPONSE_COMPRESSION_CODEC_LZ4);
        return session;
    }

    private static int bytes(ReadSession.Builder asked) {
        return reader.messages(reader.open(asked).getStreams(0), 0).stream()
                .mapToInt(ReadRowsResponse::getSerializedSize)
                .sum();
    }

    @ParameterizedTest
    @EnumSource(names = {"ARROW", "AVRO"})
    void aMessageFitsADefaultClientUnlessItIsOneRow(DataFormat format) {
        String wide = IntStream.range(0, 150).mapToObj("t AS c%d"::formatted).collect(Collectors.joining(", "));
        SERVER.query("""
                CREATE TABLE IF NOT EXISTS read_types.wide AS
                SELECT CONCAT(s, s, s, s, s) AS s, %s
                FROM (SELECT REPEAT('a', IF(n = 1000, 1000000, 1)) AS s,
                    DATETIME_ADD(DATETIME '2020-01-01', INTERVAL n MICROSECOND) AS t
                  FROM UNNEST(GENERATE_ARRAY(1, 4000)) AS n)""".formatted(wide)).ok();
        List<ReadRowsResponse> messages = reader.messages(
                reader.open(of("read_types.wide").setDataFormat(format)).getStreams(0), 0);
        assertThat(messages.stream().mapToLong(ReadRowsResponse::getRowCount).sum())
                .isEqualTo(4000);
        assertThat(messages)
                .filteredOn(message -> message.getSerializedSize() >= 4 << 20)
                .map(ReadRowsResponse::getRowCount)
                .containsExactly(1L);
    }

    @Test
    void whatAFormatCannotHoldIsRefused() {
        SERVER.query("CREATE TABLE read_types.odd AS SELECT INTERVAL 3000000 HOUR AS `größe`")
                .ok();
        assertFails(Status.Code.INVALID_ARGUMENT, "more than Arrow can hold", () -> reader.rows(of("read_types.odd")));
        ReadSession.Builder avro = of("read_types.odd").setDataFormat(DataFormat.AVRO);
        assertFails(Status.Code.INVALID_ARGUMENT, "enable_display_name_attribute", () -> reader.open(avro));
        avro.getReadOptionsBuilder().getAvroSerializationOptionsBuilder().setEnableDisplayNameAttribute(true);
        assertThat(text(reader.rows(avro))).isEqualTo("[[0-0 0 3000000:0:0]]");
    }
}
