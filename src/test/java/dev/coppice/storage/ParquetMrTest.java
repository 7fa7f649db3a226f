package dev.coppice.storage;

import static dev.coppice.type.ScalarType.FLOAT64;
import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.ScalarType.NUMERIC;
import static dev.coppice.type.ScalarType.STRING;
import static dev.coppice.type.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.Test;

/** Reads our files with Parquet-MR's own reader, which checks each page's checksum and knows only the standard. */
class ParquetMrTest extends StorageFixture {
    private static final StructType POINT =
            StructType.of(new StructType.Field("x", INT64), new StructType.Field("names", new ArrayType(STRING)));
    private static final Schema WIDE = schema(INT64, STRING, new ArrayType(POINT));

    /** A value as it is written, and as a reader that lacks BigQuery's types should see it. */
    private record Sample(Object written, Object read) {
        Sample(Object value) {
            this(value, value);
        }
    }

    private static Sample sampleOf(ScalarType type) {
        return switch (type) {
            case BOOL -> new Sample(true);
            case INT64 -> new Sample(Long.MIN_VALUE);
            case FLOAT64 -> new Sample(Double.NaN);
            case NUMERIC -> new Sample(new BigDecimal("-99999999999999999999999999999.999999999"));
            case BIGNUMERIC -> new Sample(new BigDecimal("1e-38"), "0." + "0".repeat(37) + "1");
            case STRING -> new Sample("é😀");
            case BYTES -> new Sample(Bytes.utf8("ab"), ByteBuffer.wrap(new byte[] {'a', 'b'}));
            case DATE -> new Sample(LocalDate.of(1, 1, 1));
            case TIME -> new Sample(LocalTime.parse("23:59:59.999999"));
            case DATETIME -> new Sample(LocalDateTime.parse("9999-12-31T01:02:03"));
            case TIMESTAMP -> new Sample(Instant.parse("1969-12-31T23:00:00.000001Z"));
            case INTERVAL -> new Sample(new Interval(1, -2, 3), list(1, -2, 3L));
            case JSON -> new Sample("{\"a\":1}");
        };
    }

    @Test
    void everyScalarType() throws IOException {
        for (ScalarType type : ScalarType.values()) {
            Sample sample = sampleOf(type);

            assertThat(read(pathOf(write(type, sample.written, null, sample.written))))
                    .as(type.name())
                    .containsExactly(list(sample.read), list((Object) null), list(sample.read));
        }
    }

    @Test
    void nestedValues() throws IOException {
        List<List<Object>> rows = List.of(
                list(list(list(1L, list("p", "q")), list(null, list())), list(2L, list("r"))),
                list(list(), null),
                list(list(list(3L, list())), list(null, list())));

        DataFile file =
                write(schema(new ArrayType(POINT), POINT), Layout.PLAIN, rows).get(0);

        assertThat(read(pathOf(file))).isEqualTo(rows);
    }

    @Test
    void integersOfEveryWidth() throws IOException {
        Random random = new Random(5);
        List<List<Object>> rows = rows(65 * 128, i -> list(i % 9 == 0 ? null : random.nextLong() >> (i / 128)));

        assertThat(read(pathOf(write(schema(INT64), Layout.PLAIN, rows).get(0))))
                .isEqualTo(rows);
    }

    @Test
    void dictionariesThatFillUpMidway() throws IOException {
        List<List<Object>> rows = rows(30_000, i -> {
            int n = i < 20_000 ? i * 7 % 11 : i;
            return i % 50 == 0
                    ? list(new Object[4])
                    : list(n * 123_456_789_012L, n / 4.0, BigDecimal.valueOf(n, 9), "word " + n);
        });

        Path file = pathOf(write(schema(INT64, FLOAT64, NUMERIC, STRING), Layout.PLAIN, rows)
                .get(0));

        assertThat(chunksOf(file)).allMatch(ColumnChunkMetaData::hasDictionaryPage);
        assertThat(read(file)).isEqualTo(rows);
    }

    @Test
    void aClusteredFileAndItsPageIndex() throws IOException {
        Path file = pathOf(writeClustered());

        assertThat(read(file)).isEqualTo(wideRows());
        assertThat(read(reader(file)
                        .useRecordFilter(false)
                        .withFilter(FilterCompat.get(FilterApi.eq(FilterApi.longColumn("a"), 4321L)))))
                .contains(wideRows().get(4321))
                .hasSizeLessThan(500);
    }

    @Test
    void aSlice() throws IOException {
        DataFile file = writeClustered();
        int blockRows = (int) storage.statistics(file).blocks().get(0).rows();
        List<List<Object>> expected = new ArrayList<>(wideRows().subList(blockRows, 3 * blockRows));
        expected.addAll(wideRows().subList(7 * blockRows, 8 * blockRows));

        try (ScanFiles scan = storage.openExactly(List.of(blocks(file, 1, 2, 7)), WIDE.columns())) {
            assertThat(scan.isSliced()).isTrue();
            assertThat(read(scan.groups().get(0).files().get(0))).isEqualTo(expected);
        }
    }

    @Test
    void theReaderNoticesAnAlteredPage() throws IOException {
        Path file = pathOf(write(STRING, "some text"));
        ColumnChunkMetaData chunk = chunksOf(file).get(0);
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) (chunk.getStartingPos() + chunk.getTotalSize() - 1)] ^= 1;
        Files.write(file, bytes);

        assertThatThrownBy(() -> read(file)).hasStackTraceContaining("CRC checksum verification failed");
    }

    private static List<List<Object>> wideRows() {
        return rows(
                8192,
                i -> list((long) i, "kind " + i * 7 % 5, Collections.nCopies(i % 3, list((long) -i, list("n" + i)))));
    }

    private DataFile writeClustered() {
        List<List<Object>> shuffled = new ArrayList<>(wideRows());
        Collections.shuffle(shuffled, new Random(1));
        return write(WIDE, clusteredBy(1), shuffled).get(0);
    }

    private static List<ColumnChunkMetaData> chunksOf(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(new PlainParquetConfiguration()).build())) {
            return reader.getRowGroups().get(0).getColumns();
        }
    }

    private static ParquetReader.Builder<Group> reader(Path file) {
        return new ParquetReader.Builder<Group>(new LocalInputFile(file), new PlainParquetConfiguration()) {
            @Override
            protected ReadSupport<Group> getReadSupport() {
                return new GroupReadSupport();
            }
        }.usePageChecksumVerification(true);
    }

    private static List<List<Object>> read(Path file) throws IOException {
        return read(reader(file));
    }

    private static List<List<Object>> read(ParquetReader.Builder<Group> builder) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        try (ParquetReader<Group> reader = builder.build()) {
            for (Group row = reader.read(); row != null; row = reader.read()) {
                rows.add(fieldsOf(row));
            }
        }
        return rows;
    }

    private static List<Object> fieldsOf(Group group) {
        return IntStream.range(0, group.getType().getFieldCount())
                .mapToObj(field -> valueOf(group, field))
                .toList();
    }

    private static Object valueOf(Group parent, int field) {
        if (parent.getFieldRepetitionCount(field) == 0) {
            return null;
        }
        Type type = parent.getType().getType(field);
        if (type.isPrimitive()) {
            return scalarOf(parent, field, type);
        }
        Group group = parent.getGroup(field, 0);
        return LogicalTypeAnnotation.listType().equals(type.getLogicalTypeAnnotation())
                ? IntStream.range(0, group.getFieldRepetitionCount(0))
                        .mapToObj(i -> valueOf(group.getGroup(0, i), 0))
                        .toList()
                : fieldsOf(group);
    }

    /** By the file's own schema alone. */
    private static Object scalarOf(Group parent, int field, Type type) {
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> parent.getBoolean(field, 0);
            case DOUBLE -> parent.getDouble(field, 0);
            case INT32 ->
                LogicalTypeAnnotation.dateType().equals(meaning)
                        ? LocalDate.ofEpochDay(parent.getInteger(field, 0))
                        : parent.getInteger(field, 0);
            case INT64 -> meaning == null ? parent.getLong(field, 0) : timeOf(parent.getLong(field, 0), meaning);
            case BINARY -> meaning == null ? parent.getBinary(field, 0).toByteBuffer() : parent.getString(field, 0);
            case FIXED_LEN_BYTE_ARRAY ->
                new BigDecimal(
                        new BigInteger(parent.getBinary(field, 0).getBytes()),
                        ((DecimalLogicalTypeAnnotation) meaning).getScale());
            case FLOAT, INT96 -> throw new AssertionError("Unexpected " + type);
        };
    }

    private static Object timeOf(long micros, LogicalTypeAnnotation meaning) {
        Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        if (meaning.equals(LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS))) {
            return LocalTime.ofInstant(instant, ZoneOffset.UTC);
        }
        if (meaning.equals(LogicalTypeAnnotation.timestampType(false, TimeUnit.MICROS))) {
            return LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        }
        assertThat(meaning).isEqualTo(LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS));
        return instant;
    }
}
