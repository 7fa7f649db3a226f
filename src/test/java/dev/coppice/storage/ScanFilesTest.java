package dev.coppice.storage;

import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.ScalarType.STRING;
import static dev.coppice.type.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Statistics;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScanFilesTest extends StorageFixture {
    private static final Schema SCHEMA = schema(
            INT64,
            STRING,
            new ArrayType(StructType.of(new StructType.Field("n", INT64), new StructType.Field("s", STRING))),
            ScalarType.BOOL,
            ScalarType.INTERVAL);

    /** The text has few values at first and many later, so a large file's dictionary is given up half way. */
    private DataFile file(int first, int count) {
        Random random = new Random(first);
        List<List<Object>> rows = rows(
                count,
                i -> list(
                        (long) first + i,
                        i % 7 == 0 ? null : "text " + random.nextInt(i < count / 2 ? 5 : 1_000_000),
                        Collections.nCopies(random.nextInt(4), list((long) i % 3, i % 2 == 0 ? null : "x")),
                        random.nextBoolean(),
                        i % 5 == 0 ? null : new Interval(i % 12, 1, i)));
        return write(SCHEMA, clusteredBy(1), rows).get(0);
    }

    @Test
    void filesThatHoldTheSameFewValuesJoinIntoOneRowGroup() {
        Schema schema = schema(ScalarType.INT64, ScalarType.STRING);
        List<List<String>> kinds = List.of(
                List.of("view", "click", "buy"), List.of("buy", "view", "click"), List.of("view", "cart", "buy"));
        List<FileBlocks> firstBlocks = kinds.stream()
                .map(names -> write(schema, clusteredBy(1), rows(6400, i -> list((long) i, names.get(i % 3))))
                        .get(0))
                .map(file -> new FileBlocks(file, BitSet.valueOf(new long[] {1})))
                .toList();

        try (ScanFiles scanFiles = storage.openExactly(firstBlocks, schema.columns())) {
            Path slice = scanFiles.groups().get(0).files().get(0);

            assertThat(query("SELECT row_group_num_rows FROM parquet_metadata('" + slice
                            + "') WHERE dictionary_page_offset > 0"))
                    .containsExactly("400", "200");
            assertThat(query("SELECT b FROM '" + slice + "' WHERE a < 3"))
                    .isEqualTo(kinds.stream().flatMap(List::stream).toList());
        }
    }

    @Test
    void aSliceHoldsExactlyTheChosenBlocksOfTheChosenColumns() {
        List<DataFile> files =
                List.of(file(0, 700), file(1000, 20_000), file(30_000, 1), file(40_000, 2500), file(50_000, 17_000));
        Random random = new Random(2);
        for (int round = 0; round < 12; round++) {
            List<Column> needed = SCHEMA.columns().stream()
                    .filter(column -> column.id() == 1 || random.nextBoolean())
                    .toList();
            String names = needed.stream().map(Column::name).collect(Collectors.joining(", "));
            List<FileBlocks> chosen = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (DataFile file : files) {
                FileBlocks some = blocks(file);
                Iterator<String> rows = select(names, List.of(file)).iterator();
                List<? extends Statistics> blocks = storage.statistics(file).blocks();
                for (int block = 0; block < blocks.size(); block++) {
                    List<String> inBlock = Stream.generate(rows::next)
                            .limit(blocks.get(block).rows())
                            .toList();
                    if (random.nextInt(3) == 0) {
                        some.blocks().set(block);
                        expected.addAll(inBlock);
                    }
                }
                chosen.add(some);
            }

            try (ScanFiles scanFiles = storage.openExactly(chosen, needed)) {
                assertThat(scanFiles.groups().get(0).columns()).isEqualTo(needed);
                assertThat(select("*", scanFiles)).isEqualTo(expected);
            }
        }
    }

    @Test
    void manySmallFilesBecomeOneRowGroupWhichIsDeletedAfterwards() {
        List<DataFile> files =
                IntStream.range(0, 5).mapToObj(i -> file(i * 10, 10)).toList();
        Path slice;

        try (ScanFiles scanFiles = storage.openWhole(files, List.of())) {
            slice = scanFiles.groups().get(0).files().get(0);
            assertThat(query("SELECT num_rows, num_row_groups FROM parquet_file_metadata('" + slice + "')"))
                    .containsExactly("50|1");
        }

        assertThat(slice).doesNotExist();
    }

    @Test
    void aSliceIsCutOnlyWhereItPays() {
        DataFile file = file(0, 60_000);
        List<Column> needed = List.of(SCHEMA.column(1), SCHEMA.column(2));

        try (ScanFiles few = storage.open(List.of(blocks(file, 31)), needed);
                ScanFiles most =
                        storage.open(List.of(blocks(file, IntStream.range(1, 32).toArray())), needed)) {
            assertThat(select("count(*)", few))
                    .containsExactly(Long.toString(
                            storage.statistics(file).blocks().get(31).rows()));
            assertThat(most.groups().get(0).files()).containsExactly(pathOf(file));
            assertThat(few.bytesRead()).isLessThan(most.bytesRead() / 4);
        }
    }

    @Test
    void aRowsPlaceNeedsItsWholeFile() {
        DataFile file = file(0, 2000);

        try (ScanFiles scanFiles = storage.openExactly(List.of(blocks(file, 0)), List.of(Column.FILE_ROW))) {
            assertThat(scanFiles.groups())
                    .containsExactly(new FileGroup(List.of(pathOf(file)), SCHEMA.columns(), directory.tables()));
        }
    }

    @Test
    void filesWithOtherColumnsAreGroupedApart() {
        List<DataFile> files = List.of(write(INT64, 1L), file(0, 1));

        try (ScanFiles scanFiles = storage.openWhole(files, SCHEMA.columns())) {
            assertThat(scanFiles.groups()).map(group -> group.columns().size()).containsExactly(1, 5);
        }
    }
}
