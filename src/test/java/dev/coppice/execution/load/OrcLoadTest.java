package dev.coppice.execution.load;

import static com.google.common.primitives.Bytes.concat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.Location;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.SerializationUtils;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrcLoadTest extends TransferFixture {
    private void write(String name, String type, int rows, Consumer<ColumnVector[]> values) throws IOException {
        write(name, type, rows, options -> options, values);
    }

    private void write(
            String name,
            String type,
            int rows,
            UnaryOperator<OrcFile.WriterOptions> options,
            Consumer<ColumnVector[]> values)
            throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<" + type + ">");
        try (Writer writer = writer(name, schema, options)) {
            VectorizedRowBatch batch = schema.createRowBatch(Math.max(rows, 8));
            batch.reset();
            batch.size = rows;
            values.accept(batch.cols);
            writer.addRowBatch(batch);
        }
    }

    private Writer writer(String name, TypeDescription schema, UnaryOperator<OrcFile.WriterOptions> options)
            throws IOException {
        Location file = FileIO.LOCAL.locate(bucket.resolve(name));
        file.parent().mkdirs();
        return OrcFile.createWriter(
                file.path(),
                options.apply(OrcFile.writerOptions(new Configuration(false))
                        .fileSystem(file.io().fileSystem())
                        .overwrite(true)
                        .setSchema(schema)));
    }

    private static void longs(ColumnVector vector, long... values) {
        System.arraycopy(values, 0, ((LongColumnVector) vector).vector, 0, values.length);
    }

    private static void texts(ColumnVector vector, String... values) {
        for (int row = 0; row < values.length; row++) {
            ((BytesColumnVector) vector).setVal(row, values[row].getBytes(StandardCharsets.UTF_8));
        }
    }

    private static void setNull(ColumnVector vector, int row) {
        vector.noNulls = false;
        vector.isNull[row] = true;
    }

    private List<String> json() {
        return warehouse.run("SELECT TO_JSON_STRING(t) FROM t").rows().stream()
                .map(row -> String.valueOf(row.get(0)).replace('"', '\''))
                .toList();
    }

    @Test
    void scalarsMapAsInBigQuery() throws IOException {
        String type =
                "b:boolean,i:tinyint,f:float,c:char(4),x:binary,d:date,n:decimal(5,2),w:decimal(38,9),s:decimal(38,10)";
        write("a.orc", type, 2, columns -> {
            longs(columns[0], 1);
            longs(columns[1], -128);
            ((DoubleColumnVector) columns[2]).vector[0] = 1.5;
            texts(columns[3], "é");
            texts(columns[4], "abc");
            longs(columns[5], -1);
            ((DecimalColumnVector) columns[6]).set(0, HiveDecimal.create("-1.5"));
            ((DecimalColumnVector) columns[7]).set(0, HiveDecimal.create("-12345678901234567890123456789.5"));
            ((DecimalColumnVector) columns[8]).set(0, HiveDecimal.create("0.0000000001"));
            Stream.of(columns).forEach(column -> setNull(column, 1));
        });
        load("a.orc");
        assertThat(columns())
                .isEqualTo("b BOOL, i INT64, f FLOAT64, c STRING, x BYTES, d DATE, n NUMERIC, w NUMERIC, s STRING");
        assertThat(
                        rows(
                                "SELECT b, i, f, c, STRING(d), CAST(x AS STRING), CAST(n AS STRING), CAST(w AS STRING), s FROM t"))
                .containsExactly("""
                        true, -128, 1.5, "é", "1969-12-31", "abc", "-1.5", "-12345678901234567890123456789.5", \
                        "0.0000000001\"""", String.join(", ", Collections.nCopies(9, "NULL")));
        load("a.orc", ANY_DECIMAL);
        assertThat(columns()).endsWith("s BIGNUMERIC");
    }

    @Test
    void nestedTypesMapAsInBigQuery() throws IOException {
        write(
                "a.orc",
                "l:array<int>,m:map<int,string>,u:uniontype<int,string>,o:uniontype<int>,s:struct<x:int>",
                2,
                columns -> {
                    ListColumnVector list = (ListColumnVector) columns[0];
                    list.lengths[0] = 3;
                    list.childCount = 3;
                    longs(list.child, 1, 0, 3);
                    setNull(list.child, 1);
                    setNull(list, 1);
                    MapColumnVector map = (MapColumnVector) columns[1];
                    map.lengths[1] = 1;
                    map.childCount = 1;
                    longs(map.keys, 7);
                    texts(map.values, "v");
                    UnionColumnVector union = (UnionColumnVector) columns[2];
                    union.tags[1] = 1;
                    longs(union.fields[0], 4);
                    texts(union.fields[1], "", "w");
                    longs(((UnionColumnVector) columns[3]).fields[0], 5, 6);
                    longs(((StructColumnVector) columns[4]).fields[0], 0, 9);
                    setNull(columns[4], 0);
                });
        load("a.orc");
        assertThat(json())
                .containsExactly(
                        "{'l':[1,3],'m':[],'u':{'field_0':4,'field_1':null},'o':5,'s':null}",
                        "{'l':[],'m':[{'key':7,'value':'v'}],'u':{'field_0':null,'field_1':'w'},'o':6,'s':{'x':9}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"array<array<int>>", "array<map<int,int>>"})
    void anArrayOfArraysIsRefusedWhereItIsRead(String type) throws IOException {
        write("a.orc", "id:int,c:" + type, 1, columns -> longs(columns[0], 1));
        assertThatThrownBy(() -> load("a.orc")).hasMessageContaining("gs://b/a.orc, column c: Its type, an array of");
        loadInto("OVERWRITE t (id INT64)", "a.orc");
        assertThat(rows()).containsExactly("1");
    }

    /** The writer is given the days and moments of Java's old calendar, in a zone that is not the reader's. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void datesAndTimesAreWhatTheWriterSaw(boolean proleptic) throws IOException {
        TimeZone own = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
            write(
                    "a.orc",
                    "d:date,wall:timestamp,moment:timestamp with local time zone",
                    3,
                    options -> options.setProlepticGregorian(proleptic),
                    columns -> {
                        // The Julian 1 March 1000 was the Gregorian 6 March.
                        longs(columns[0], LocalDate.of(1000, 3, 6).toEpochDay(), 0, 0);
                        List<String> times = List.of(
                                "2020-07-01 12:00:00.123456789", "1960-01-01 00:00:00.5", "1200-06-15 12:00:00");
                        for (int row = 0; row < times.size(); row++) {
                            ((TimestampColumnVector) columns[1]).set(row, Timestamp.valueOf(times.get(row)));
                            ((TimestampColumnVector) columns[2]).set(row, Timestamp.valueOf(times.get(row)));
                        }
                    });
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
            load("a.orc");
        } finally {
            TimeZone.setDefault(own);
        }
        assertThat(json())
                .containsExactly(
                        "{'d':'1000-03-01','wall':'2020-07-01T12:00:00.123456Z','moment':'2020-07-01T19:00:00.123456Z'}",
                        "{'d':'1970-01-01','wall':'1960-01-01T00:00:00.500Z','moment':'1960-01-01T08:00:00.500Z'}",
                        "{'d':'1970-01-01','wall':'1200-06-15T12:00:00Z','moment':'1200-06-15T20:00:00Z'}");
    }

    @Test
    void arrowsNegativeNanosecondsCountBackwards() throws IOException {
        write("a.orc", "c:timestamp", 1, options -> options.useUTCTimestamp(true), columns -> {
            ((TimestampColumnVector) columns[0]).time[0] = -2000;
            ((TimestampColumnVector) columns[0]).nanos[0] = -250_000_001;
        });
        load("a.orc");
        assertThat(rows("SELECT UNIX_MICROS(c) FROM t")).containsExactly("-2250001");
    }

    @Test
    void namesakesKeepTheirOwnValues() throws IOException {
        write("a.orc", "a:int,a:int,s:struct<b:int,b:int>", 1, columns -> {
            longs(columns[0], 1);
            longs(columns[1], 2);
            longs(((StructColumnVector) columns[2]).fields[0], 3);
            longs(((StructColumnVector) columns[2]).fields[1], 4);
        });
        load("a.orc");
        assertThat(json()).containsExactly("{'a':1,'a_2':2,'s':{'b':3,'b_2':4}}");
    }

    @Test
    void anotherWritersCalendarIsGregorian() throws IOException {
        write(
                "a.orc",
                "d:date",
                1,
                OrcLoadTest::plain,
                columns -> longs(columns[0], LocalDate.of(1000, 3, 6).toEpochDay()));
        put("a.orc", withFooter(footer -> footer.clearCalendar().setWriter(1)));
        load("a.orc");
        assertThat(json()).containsExactly("{'d':'1000-03-06'}");
    }

    @ParameterizedTest
    @EnumSource(names = "BROTLI", mode = EnumSource.Mode.EXCLUDE)
    void everyCodecIsReadOverManyBatches(CompressionKind codec) throws IOException {
        write("k=1/a.orc", "id:bigint,word:string,text:string", 10_000, options -> options.compress(codec), columns -> {
            longs(columns[0], LongStream.range(0, 10_000).toArray());
            texts(
                    columns[1],
                    IntStream.range(0, 10_000).mapToObj(i -> "w" + i % 3).toArray(String[]::new));
            texts(columns[2], IntStream.range(0, 10_000).mapToObj(i -> "" + i).toArray(String[]::new));
        });
        write("k=2/a.orc", "ID:double,more:string", 1, columns -> texts(columns[1], ""));
        warehouse.run("CREATE EXTERNAL TABLE t WITH PARTITION COLUMNS"
                + " OPTIONS (format = 'ORC', uris = ['gs://b/*'], hive_partition_uri_prefix = 'gs://b')");
        assertThat(columns()).isEqualTo("ID FLOAT64, more STRING, word STRING, text STRING, k INT64");
        assertThat(rows("SELECT SUM(id), COUNTIF(word = 'w0'), SUM(CAST(text AS INT64)), MAX(more) FROM t"))
                .containsExactly("49995000.0, 3334, 49995000, \"\"");
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("10001");
    }

    private static OrcFile.WriterOptions plain(OrcFile.WriterOptions options) {
        return options.compress(CompressionKind.NONE);
    }

    /** The uncompressed file a.orc, with another footer. */
    private byte[] withFooter(UnaryOperator<OrcProto.Footer.Builder> change) throws IOException {
        byte[] file = Files.readAllBytes(bucket.resolve("a.orc"));
        int end = file.length - 1 - file[file.length - 1];
        var script = OrcProto.PostScript.parseFrom(Arrays.copyOfRange(file, end, file.length - 1));
        int start = end - (int) script.getFooterLength();
        var footer = OrcProto.Footer.parseFrom(Arrays.copyOfRange(file, start, end));
        return ending(
                Arrays.copyOf(file, start),
                change.apply(footer.toBuilder()).build().toByteArray(),
                script.toBuilder());
    }

    private static byte[] ending(byte[] body, byte[] footer, OrcProto.PostScript.Builder script) {
        byte[] last =
                script.setMagic("ORC").setFooterLength(footer.length).build().toByteArray();
        return concat(body, footer, last, new byte[] {(byte) last.length});
    }

    /** One row of one column, whose only stream is a run of three such lengths. */
    private static byte[] declaring(String type, OrcProto.ColumnEncoding.Builder encoding, long length)
            throws IOException {
        ByteArrayOutputStream lengths = new ByteArrayOutputStream();
        lengths.write(new byte[2]);
        new SerializationUtils().writeVulong(lengths, length);
        var direct = OrcProto.ColumnEncoding.newBuilder().setKind(OrcProto.ColumnEncoding.Kind.DIRECT);
        byte[] footer = OrcProto.StripeFooter.newBuilder()
                .addStreams(OrcProto.Stream.newBuilder()
                        .setColumn(1)
                        .setKind(OrcProto.Stream.Kind.LENGTH)
                        .setLength(lengths.size()))
                .addColumns(direct)
                .addColumns(encoding)
                .addColumns(direct)
                .build()
                .toByteArray();
        return ending(
                concat("ORC".getBytes(StandardCharsets.UTF_8), lengths.toByteArray(), footer),
                OrcProto.Footer.newBuilder()
                        .addAllTypes(OrcUtils.getOrcTypes(TypeDescription.fromString("struct<c:" + type + ">")))
                        .setNumberOfRows(1)
                        .addStripes(OrcProto.StripeInformation.newBuilder()
                                .setOffset(3)
                                .setDataLength(lengths.size())
                                .setFooterLength(footer.length)
                                .setNumberOfRows(1))
                        .build()
                        .toByteArray(),
                OrcProto.PostScript.newBuilder());
    }

    private void assertRefused(byte[] file, String cause) {
        warehouse.run("CREATE OR REPLACE TABLE t AS SELECT 7 AS id");
        put("bad.orc", file);
        assertThatThrownBy(() -> load("bad.orc")).hasMessageContainingAll("gs://b/bad.orc", cause);
        assertThat(rows()).containsExactly("7");
    }

    @Test
    void damageIsNamedAndChangesNothing() throws IOException {
        write("a.orc", "id:int", 2, OrcLoadTest::plain, columns -> longs(columns[0], 1, 2));
        byte[] whole = Files.readAllBytes(bucket.resolve("a.orc"));
        long huge = 1L << 50;
        assertRefused("id\n1\n".getBytes(StandardCharsets.UTF_8), "is not an ORC file");
        assertRefused(Arrays.copyOf(whole, whole.length - 1), "may be cut short");
        assertRefused(withFooter(footer -> footer.clearStripes()), "declares 2 rows, and its stripes 0");
        assertRefused(
                withFooter(footer ->
                        footer.setStripes(0, footer.getStripes(0).toBuilder().setFooterLength(2_000_000_000))),
                "lies outside it");
        assertRefused(
                withFooter(footer -> footer.setNumberOfRows(huge)
                        .setStripes(0, footer.getStripes(0).toBuilder().setNumberOfRows(huge))),
                "fewer values than its stripe declares");
        warehouse.run("CREATE EXTERNAL TABLE e (other INT64) OPTIONS (uris = ['gs://b/bad.orc'])");
        assertThatThrownBy(() -> rows("SELECT COUNT(*) FROM e"))
                .hasMessageContaining("fewer values than its stripe declares");
    }

    /** The run's header is changed to ask for 512 values, where there are 8. */
    @Test
    void aRunThatIsCutShortIsNotMadeUp() throws IOException {
        write(
                "a.orc",
                "id:bigint",
                8,
                options -> plain(options).rowIndexStride(0),
                columns -> longs(columns[0], 5, 90, 7, 100, 3, 70, 1, 80));
        byte[] file = Files.readAllBytes(bucket.resolve("a.orc"));
        assertThat(Arrays.copyOfRange(file, 3, 5)).containsExactly(0x4e, 7);
        file[3] = 0x4f;
        file[4] = -1;
        assertRefused(file, "fewer values than its stripe declares");
    }

    @Test
    void eachStripeHasItsOwnDictionary() throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<c:string>");
        try (Writer writer = writer("a.orc", schema, options -> options)) {
            // The dictionaries shrink, and the last is empty.
            for (List<String> words : List.of(List.of("aa", "b", "ccc"), List.of("d"), List.of(""))) {
                VectorizedRowBatch batch = schema.createRowBatch();
                batch.reset();
                batch.size = 30;
                texts(
                        batch.cols[0],
                        IntStream.range(0, 30)
                                .mapToObj(i -> words.get(i % words.size()))
                                .toArray(String[]::new));
                writer.addRowBatch(batch);
                writer.writeIntermediateFooter();
            }
        }
        load("a.orc");
        assertThat(rows("SELECT FORMAT('%s=%d', c, COUNT(*)) FROM t GROUP BY c ORDER BY c"))
                .containsExactly("\"=30\"", "\"aa=10\"", "\"b=10\"", "\"ccc=10\"", "\"d=30\"");
    }

    @Test
    void aFewBytesCannotFillTheMemory() throws IOException {
        var direct = OrcProto.ColumnEncoding.newBuilder().setKind(OrcProto.ColumnEncoding.Kind.DIRECT);
        var dictionary = OrcProto.ColumnEncoding.newBuilder()
                .setKind(OrcProto.ColumnEncoding.Kind.DICTIONARY)
                .setDictionarySize(2_000_000_000);
        assertRefused(declaring("string", direct, 2_000_000_000), "declares texts or lists of more than");
        assertRefused(declaring("array<int>", direct, 200_000_000), "declares texts or lists of more than");
        assertRefused(declaring("string", dictionary, 1), "a stripe needs more than");

        byte[] zeros = Zstd.compress(new byte[5 << 20]);
        byte[] chunk = concat(new byte[] {(byte) (zeros.length << 1), (byte) (zeros.length >> 7), 0}, zeros);
        var zstd = OrcProto.PostScript.newBuilder()
                .setCompression(OrcProto.CompressionKind.ZSTD)
                .setCompressionBlockSize(5 << 20);
        assertRefused(ending("ORC".getBytes(StandardCharsets.UTF_8), chunk, zstd), "has a footer of more than");
    }

    @ParameterizedTest
    @ValueSource(ints = {70, 25_000})
    void aSchemaCannotBeEndless(int depth) {
        var footer = OrcProto.Footer.newBuilder();
        for (int level = 1; level <= depth; level++) {
            footer.addTypesBuilder()
                    .setKind(OrcProto.Type.Kind.STRUCT)
                    .addFieldNames("c")
                    .addSubtypes(level);
        }
        footer.addTypesBuilder().setKind(OrcProto.Type.Kind.INT);
        assertRefused(
                ending(
                        "ORC".getBytes(StandardCharsets.UTF_8),
                        footer.build().toByteArray(),
                        OrcProto.PostScript.newBuilder()),
                "nested more than 64 deep");
    }
}
