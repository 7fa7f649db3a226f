package dev.coppice.storage;

import static dev.coppice.type.ScalarType.BIGNUMERIC;
import static dev.coppice.type.ScalarType.BOOL;
import static dev.coppice.type.ScalarType.DATE;
import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.ScalarType.NUMERIC;
import static dev.coppice.type.ScalarType.STRING;
import static dev.coppice.type.Values.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.storage.parquet.RowSorter;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest extends StorageFixture {
    private static final StructType POINT =
            StructType.of(new StructType.Field("x", INT64), new StructType.Field("names", new ArrayType(STRING)));

    @Test
    void anotherReaderSeesEveryScalarType() throws SQLException {
        Schema schema = schema(ScalarType.values());
        List<Object> values = list(
                true,
                Long.MIN_VALUE,
                new BigDecimal("-1.5"),
                new BigDecimal("1e-38"),
                -0.25,
                "é😀",
                Bytes.utf8("ab"),
                LocalDate.of(1, 1, 1),
                LocalTime.parse("23:59:59.999999"),
                LocalDateTime.parse("9999-12-31T01:02:03"),
                Instant.parse("1969-12-31T23:00:00.000001Z"),
                new Interval(1, -2, 3),
                "{\"a\":1}");

        List<DataFile> files = write(schema, Layout.PLAIN, List.of(values, list(new Object[values.size()])));

        assertThat(select("* REPLACE (epoch_us(k) AS k)", files))
                .containsExactly(
                        "true|-9223372036854775808|-1.500000000|0." + "0".repeat(37) + "1|-0.25|é😀|ab|0001-01-01"
                                + "|23:59:59.999999|9999-12-31 01:02:03|-3599999999"
                                + "|{'months': 1, 'days': -2, 'micros': 3}|{\"a\":1}",
                        "null|".repeat(12) + "null");
        assertThat(select("DISTINCT typeof(COLUMNS('[chijkm]'))", files))
                .containsExactly("DECIMAL(38,9)|DATE|TIME|TIMESTAMP|TIMESTAMP WITH TIME ZONE|JSON");
        assertThat(files.get(0).logicalBytes()).isEqualTo(1 + 8 + 16 + 32 + 8 + 8 + 4 + 4 * 8 + 16 + 7);
        restart();
        try (ScanFiles scanFiles = storage.openWhole(files, schema.columns())) {
            assertThat(scanFiles.groups().get(0).columns()).isEqualTo(schema.columns());
        }
    }

    @Test
    void nestedValuesKeepTheirShapeAndANullArrayIsEmpty() {
        Schema schema = schema(new ArrayType(POINT), POINT);

        List<DataFile> files = write(
                schema,
                Layout.PLAIN,
                List.of(
                        list(list(list(1L, list("p", "q")), list(null, null)), list(2L, list("r"))),
                        list(null, null),
                        list(list(), list(null, list()))));

        assertThat(select("*", files))
                .containsExactly(
                        "[{'x': 1, 'names': [p, q]}, {'x': NULL, 'names': []}]|{'x': 2, 'names': [r]}",
                        "[]|null",
                        "[]|{'x': NULL, 'names': []}");
    }

    @Test
    void integersOfEveryWidthAndCountComeBackAsTheyWere() {
        Random random = new Random(3);
        for (int count : new int[] {1, 2, 9, 33, 34, 129, 130, 1000}) {
            Schema schema = schema(Collections.nCopies(Long.SIZE + 1, INT64).toArray(Type[]::new));
            List<List<Object>> rows = rows(
                    count,
                    row -> list(IntStream.rangeClosed(0, Long.SIZE)
                            .mapToObj(shift -> shift == Long.SIZE || shift % 2 == 1 && random.nextBoolean()
                                    ? null
                                    : random.nextLong() >> shift)
                            .toArray()));

            assertThat(select("*", write(schema, Layout.PLAIN, rows))).isEqualTo(lines(rows));
        }
    }

    @Test
    void aDictionaryThatStartsLateOrFillsUpLosesNoValue() {
        Schema schema = schema(INT64, ScalarType.FLOAT64, NUMERIC, STRING, DATE);
        int count = 40_000;
        List<List<Object>> rows = rows(count, i -> {
            int n = i < 30_000 ? i * 7 % 11 : i;
            return i < 9000 || i / 8000 == 2
                    ? list(new Object[5])
                    : list(
                            (long) n << 40,
                            n + 0.5,
                            BigDecimal.valueOf(-n),
                            "v" + n,
                            LocalDate.ofEpochDay(n % 11 * 200_000L + n));
        });

        List<DataFile> files = write(schema, Layout.PLAIN, rows);

        assertThat(select("* REPLACE (c::BIGINT AS c)", files)).isEqualTo(lines(rows));
        assertThat(select("* REPLACE (c::BIGINT AS c)", files, "WHERE d IN ('v3', 'v39999')"))
                .isEqualTo(lines(rows).stream()
                        .filter(line -> line.matches(".*\\|v(3|39999)\\|.*"))
                        .toList());
        assertThat(query("SELECT count(dictionary_page_offset) FROM parquet_metadata('" + pathOf(files.get(0)) + "')"))
                .containsExactly("5");
    }

    @Test
    void missingAndRepeatedNamesAreMadeDistinct() {
        StructType pair = StructType.of(new StructType.Field("", INT64), new StructType.Field("", INT64));
        Schema schema = Schema.of(List.of(Column.of(0, "a", pair), Column.of(0, "A", INT64)));

        List<DataFile> files = write(schema, Layout.PLAIN, List.of(list(list(1L, 2L), 3L)));

        assertThat(select("a._field_2, _field_2", files)).containsExactly("2|3");
    }

    @Test
    void rowsThatATableCannotHoldAreRefusedAndLeaveNothing() throws IOException {
        Schema required = Schema.of(List.of(Column.of(0, "n", INT64).withRequired(true)));
        Layout daily = new Layout(new Partitioning.ByTime(1, Granularity.DAY), List.of());

        assertThatThrownBy(() -> write(required, Layout.PLAIN, List.of(list(1L), list((Object) null))))
                .hasMessage("Required field n cannot be null");
        assertThatThrownBy(() -> write(new ArrayType(INT64), list(1L, null)))
                .hasMessage("Array cannot have a null element; error in writing field a");
        assertThatThrownBy(() -> write(schema(DATE), daily, rows(10_001, day -> list(LocalDate.ofEpochDay(day)))))
                .hasMessage(
                        "Too many partitions produced by query, allowed 10000, query produces at least 10001 partitions");
        assertThat(leftOnDisk()).isEmpty();
    }

    @Test
    void eachFileIsInOnePartition() {
        Partitioning monthly = new Partitioning.ByTime(1, Granularity.MONTH);
        List<List<Object>> rows = Stream.of("2018-02-01", "1969-12-31", null, "1959-12-31", "2018-02-28")
                .map(day -> list(day == null ? null : LocalDate.parse(day)))
                .toList();

        List<DataFile> files = write(schema(DATE), new Layout(monthly, List.of()), rows);

        assertThat(files)
                .map(file -> monthly.label(file.partition()) + " " + file.rows())
                .containsExactly("__NULL__ 1", "__UNPARTITIONED__ 1", "196912 1", "201802 2");
    }

    @ParameterizedTest
    @ValueSource(longs = {1 << 20, 1 << 28})
    void aPlainTableKeepsItsOrderAcrossFiles(long memory) {
        restartWith(FileIO.LOCAL, memory);

        List<DataFile> files =
                write(schema(INT64), Layout.PLAIN, rows(2 * FileShape.MAX_ROWS + 1, i -> list((long) i)));

        assertThat(files).map(DataFile::rows).containsExactly(131_072L, 131_072L, 1L);
        assertThat(select("bool_and(a = place) FROM (SELECT a, row_number() OVER () - 1 AS place", files, ")"))
                .containsExactly("true");
    }

    private static List<String> lines(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("|")))
                .toList();
    }

    private List<String> select(String start, List<DataFile> files, String end) {
        return query("SELECT " + start + " FROM read_parquet("
                + files.stream().map(file -> "'" + pathOf(file) + "'").toList() + ")" + end);
    }

    @ParameterizedTest
    @ValueSource(longs = {1 << 16, 1 << 28})
    void clusteringSortsEachPartitionStablyWhetherOrNotItSpills(long memory) throws IOException {
        restartWith(FileIO.LOCAL, memory);
        Random random = new Random(1);
        String[] texts = {
            null, "", "\0", "a", "a\0", "ab", "z", "é", "\uFF5E", "😀", "a long shared start 1", "a long shared start 2"
        };
        Long[] integers = {null, Long.MIN_VALUE, -1L, 0L, 255L, 256L, Long.MAX_VALUE};
        Schema schema = schema(INT64, BOOL, STRING, INT64, NUMERIC, INT64, STRING);
        Layout layout = new Layout(new Partitioning.ByRange(1, 0, 3, 1), List.of(2, 3, 4, 5));

        List<DataFile> files = write(
                schema,
                layout,
                rows(
                        20_000,
                        i -> list(
                                (long) random.nextInt(3),
                                random.nextBoolean(),
                                texts[random.nextInt(texts.length)],
                                integers[random.nextInt(integers.length)],
                                BigDecimal.valueOf(random.nextInt(5) - 2, random.nextInt(3)),
                                (long) i,
                                i % 5000 == 0 ? "wide".repeat(100_000) : "")));

        assertThat(files).hasSize(3).allMatch(file -> file.sortedBy().equals(layout.clustering()));
        assertThat(select("f", files))
                .hasSize(20_000)
                .isEqualTo(select("f", files, "ORDER BY a, b, c NULLS FIRST, d NULLS FIRST, e, f"));
        assertThat(leftOnDisk()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(longs = {1 << 20, 1 << 24, 1 << 28})
    void aPartitionOfSeveralFilesIsInOrderFromFileToFile(long memory) {
        restartWith(FileIO.LOCAL, memory);
        Random random = new Random(2);
        // Keys that differ only in their low bits beside keys that span all of them, and long runs of ties.
        List<List<Object>> rows = rows(
                FileShape.MAX_ROWS + 9000,
                i -> list(
                        i % 3 == 0 ? 7L : random.nextLong() >> random.nextInt(4) * 20,
                        i % 7 == 0 ? null : Integer.toString(random.nextInt(1 + i % 500), 3),
                        (long) i));

        List<DataFile> files = write(schema(INT64, STRING, INT64), new Layout(null, List.of(1, 2)), rows);

        assertThat(files).map(DataFile::rows).containsExactly(131_072L, 9000L);
        assertThat(select("c", files)).isEqualTo(select("c", files, "ORDER BY a, b NULLS FIRST, c"));
        assertThat(select("count(DISTINCT c)", files)).containsExactly("140072");
    }

    @Test
    void onlyTheStartOfALongStringDecidesItsPlace() {
        String start = "x".repeat(RowSorter.MAX_KEY_BYTES - 1);

        List<DataFile> files = write(
                schema(STRING),
                clusteredBy(1),
                Stream.of("bz", "ba", "a", "").map(end -> list(start + end)).toList());

        assertThat(select("a[" + RowSorter.MAX_KEY_BYTES + ":]", files)).containsExactly("", "a", "bz", "ba");
    }

    @Test
    void bigNumericsSortAsNumbers() {
        List<String> sorted = List.of("-" + "5".repeat(39), "-9", "0.5", "9", "10", "5".repeat(39));

        List<DataFile> files = write(
                schema(BIGNUMERIC), clusteredBy(1), rows(6, i -> list(new BigDecimal(sorted.get((i * 5 + 3) % 6)))));

        assertThat(select("a", files)).isEqualTo(sorted);
    }

    @Test
    void aClusteredFileHasThirtyTwoBlocksOrMoreWhereItsSizeAllows() {
        assertThat(Stream.of(100, 1_040, 5_200, FileShape.MAX_ROWS))
                .map(count -> write(schema(INT64), clusteredBy(1), rows(count, i -> list((long) -i))))
                .map(files -> storage.statistics(files.get(0)).blocks().size())
                .containsExactly(1, 8, 32, 64);
    }

    @Test
    void wideRowsMakeSmallerFilesAndBlocks() {
        String megabyte = "x".repeat(1 << 20);

        List<DataFile> files = write(schema(STRING), Layout.PLAIN, rows(33, i -> list(megabyte)));

        assertThat(files).map(DataFile::rows).containsExactly(32L, 1L);
        assertThat(storage.statistics(files.get(0)).blocks()).hasSize(16);
    }

    @Test
    void longArraysOfTinyValuesMakeSmallerFilesAndBlocks() {
        List<Boolean> flags = Collections.nCopies(1_000_000, false);

        List<DataFile> files = write(schema(new ArrayType(BOOL)), Layout.PLAIN, rows(5, i -> list(flags)));

        assertThat(files).map(DataFile::rows).containsExactly(4L, 1L);
        assertThat(storage.statistics(files.get(0)).blocks()).hasSize(4);
    }

    @Test
    void writesAtOnceShareTheMemory() {
        restartWith(FileIO.LOCAL, 1 << 18);
        List<List<Object>> rows = rows(30_000, i -> list((long) (i * 7919 % 30_000)));

        List<CompletableFuture<List<DataFile>>> writes = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> write(schema(INT64), clusteredBy(1), rows), task -> new Thread(task).start()))
                .toList();

        List<String> sorted =
                IntStream.range(0, 30_000).mapToObj(Integer::toString).toList();
        assertThat(writes)
                .allSatisfy(write -> assertThat(select("a", write.join())).isEqualTo(sorted));
    }

    @Test
    void aStoppedWriteLeavesNothing() throws IOException {
        Progress progress = new Progress();
        Batch batch = Batch.of(List.of(INT64), rows(FileShape.MAX_ROWS, i -> list((long) i)));
        AtomicInteger batches = new AtomicInteger();
        RowStream endless = () -> {
            if (batches.incrementAndGet() == 3) {
                progress.stop(new CoppiceException(Reason.STOPPED, "Cancelled"));
            }
            return batch;
        };

        try (PendingWrite write = storage.begin()) {
            assertThatThrownBy(() -> write.add(schema(INT64), Layout.PLAIN, endless, progress))
                    .hasMessage("Cancelled");
        }

        assertThat(leftOnDisk()).isEmpty();
    }
}
