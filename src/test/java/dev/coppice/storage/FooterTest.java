package dev.coppice.storage;

import static dev.coppice.type.ScalarType.BIGNUMERIC;
import static dev.coppice.type.ScalarType.BYTES;
import static dev.coppice.type.ScalarType.FLOAT64;
import static dev.coppice.type.ScalarType.INT64;
import static dev.coppice.type.ScalarType.NUMERIC;
import static dev.coppice.type.ScalarType.STRING;
import static dev.coppice.type.Values.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Statistics;
import dev.coppice.storage.footer.Bounds;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FooterTest extends StorageFixture {
    private ColumnBounds bounds(Type type, Object... values) {
        DataFile file = write(type, values);
        restart();
        return storage.statistics(file).bounds(Column.of(1, "a", type));
    }

    private static ColumnBounds exactly(Object min, Object max) {
        return new ColumnBounds(min, max, true, true, false, false);
    }

    @Test
    void textIsOrderedByUnsignedBytesNotByUtf16() {
        assertThat(bounds(STRING, "z", "é")).isEqualTo(exactly("z", "é"));
        assertThat(bounds(STRING, "😀", "\uFF5E")).isEqualTo(exactly("\uFF5E", "😀"));
    }

    @Test
    void everyOrderedTypeHasBounds() {
        Map<ScalarType, List<String>> pairs = Map.of(
                ScalarType.BOOL,
                List.of("false", "true"),
                INT64,
                List.of("-9223372036854775808", "9223372036854775807"),
                NUMERIC,
                List.of("-10.5", "2"),
                FLOAT64,
                List.of("-inf", "2.5"),
                BYTES,
                List.of("", "é"),
                ScalarType.DATE,
                List.of("0001-01-01", "9999-12-31"),
                ScalarType.TIME,
                List.of("00:00:00", "23:59:59.999999"),
                ScalarType.DATETIME,
                List.of("0001-01-01", "1969-12-31 23:59:59.999999"),
                ScalarType.TIMESTAMP,
                List.of("1969-12-31 23:00:00", "9999-12-31"));
        pairs.forEach((type, pair) -> {
            Object min = type.parse(pair.get(0));
            Object max = type.parse(pair.get(1));
            assertThat(bounds(type, max, min)).isEqualTo(exactly(min, max));
        });
    }

    @Test
    void everyBlocksBoundsAreThoseOfItsRows() {
        Random random = new Random(4);
        Schema schema = schema(INT64, STRING, NUMERIC, FLOAT64, ScalarType.DATE);
        List<List<Object>> rows = rows(
                5000,
                i -> list(
                        (long) i,
                        random.nextInt(9) == 0
                                ? null
                                : Character.toString(random.nextInt(0x20, 0x200))
                                        .repeat(random.nextInt(1, 9)),
                        BigDecimal.valueOf(random.nextLong(), 9),
                        random.nextGaussian(),
                        LocalDate.ofEpochDay(random.nextInt(-700_000, 2_900_000))));

        FileStatistics file =
                storage.statistics(write(schema, clusteredBy(1), rows).get(0));

        for (Column column : schema.columns()) {
            Iterator<List<Object>> rest = rows.iterator();
            for (Statistics block : file.blocks()) {
                List<Object> sorted = Stream.generate(() -> rest.next().get(column.id() - 1))
                        .limit(block.rows())
                        .filter(Objects::nonNull)
                        .sorted((left, right) -> Values.compare((ScalarType) column.type(), left, right))
                        .toList();
                assertThat(block.bounds(column))
                        .isEqualTo(new ColumnBounds(
                                sorted.get(0),
                                sorted.get(sorted.size() - 1),
                                true,
                                true,
                                sorted.size() < block.rows(),
                                false));
            }
        }
    }

    @Test
    void valuesThatStartAlikeHaveExactBounds() {
        checkNeighbours(
                NUMERIC, "-2e20", "-1e20", "-9223372036.854775808", "-1", "9223372036.854775807", "1e10", "1e20");
        checkNeighbours(STRING, "", "\0", "a", "a\0", "abcdefgh", "abcdefgh\0", "abcdefghi", "abcdefghé", "é");
    }

    private void checkNeighbours(ScalarType type, String... ascending) {
        for (int i = 1; i < ascending.length; i++) {
            Object min = type.parse(ascending[i - 1]);
            Object max = type.parse(ascending[i]);
            assertThat(bounds(type, min, max)).isEqualTo(exactly(min, max));
            assertThat(bounds(type, max, min)).isEqualTo(exactly(min, max));
        }
    }

    @Test
    void bigNumericsHaveNoBoundsFromTheirText() {
        ColumnBounds bounds = bounds(BIGNUMERIC, BigDecimal.TEN, BigDecimal.valueOf(9));

        assertThat(bounds).isEqualTo(new ColumnBounds(null, null, false, true, false, false));
    }

    @Test
    void nanIsCountedAndIsNeverABound() {
        assertThat(bounds(FLOAT64, Double.NaN, 4.0)).isEqualTo(new ColumnBounds(4.0, 4.0, true, true, false, true));
        assertThat(bounds(FLOAT64, Double.NaN, null)).isEqualTo(new ColumnBounds(null, null, true, false, true, true));
        assertThat(bounds(FLOAT64, 4.0)).isEqualTo(exactly(4.0, 4.0));
    }

    @Test
    void duckDbDoesNotSkipANaNOrAZero() {
        List<DataFile> files =
                List.of(write(FLOAT64, 4.0, Double.NaN), write(FLOAT64, Double.NaN, null), write(FLOAT64, -0.0));
        String from = "SELECT count(*) FROM '" + directory.tables() + "/*/*.parquet' WHERE ";

        assertThat(files).hasSize(3);
        assertThat(query(from + "a <> 4")).containsExactly("3");
        assertThat(query(from + "isnan(a)")).containsExactly("2");
        assertThat(query(from + "a = 0")).containsExactly("1");
    }

    @Test
    void eitherZeroIsWithinTheBoundsOfTheOther() {
        ColumnBounds bounds = bounds(FLOAT64, -0.0);

        assertThat(Values.compare(FLOAT64, bounds.min(), 0.0)).isZero();
        assertThat(Values.compare(FLOAT64, bounds.max(), 0.0)).isZero();
    }

    @Test
    void boundsThatAreCutStillEncloseTheValueAndAreNotExact() {
        for (String character : List.of("p", "\u007F", "é", "\u07FF", "\uD7FF", "\uFFFF", "😀", "\uDBFF\uDFFF")) {
            for (int lead = 0; lead < 4; lead++) {
                String text = "a".repeat(lead) + character.repeat(70);

                ColumnBounds bounds = bounds(STRING, text);

                assertThat(bounds.exact()).isFalse();
                assertThat(Values.compare(STRING, bounds.min(), text)).isNotPositive();
                assertThat(Values.compare(STRING, bounds.max(), text)).isNotNegative();
            }
        }
    }

    @Test
    void aColumnWithoutAnIndexHasNoBoundsAndNoCount() {
        byte[] highest = new byte[20_000];
        Arrays.fill(highest, (byte) 0xFF);
        Column column = Column.of(1, "a", BYTES);

        FileStatistics statistics = storage.statistics(write(BYTES, new Bytes(highest), null));

        assertThat(statistics.bounds(column)).isEqualTo(ColumnBounds.UNKNOWN);
        assertThat(statistics.nullCount(column)).isEmpty();
    }

    @Test
    void oneBlockWithoutBoundsLeavesItsFileWithout() {
        assertThat(Bounds.merge(STRING, List.of(exactly("a", "a"), ColumnBounds.UNKNOWN)))
                .isEqualTo(ColumnBounds.UNKNOWN);
        assertThat(Bounds.merge(STRING, List.of(ColumnBounds.ALL_NULL, exactly("b", "c"), exactly("a", "b"))))
                .isEqualTo(new ColumnBounds("a", "c", true, true, true, false));
    }

    @Test
    void columnsAreKnownByIdAndNewerOnesAreNull() {
        FileStatistics statistics = storage.statistics(write(INT64, 1L, 2L));
        Column added = Column.of(2, "a", INT64);

        assertThat(statistics.bounds(Column.of(1, "renamed", INT64))).isEqualTo(exactly(1L, 2L));
        assertThat(statistics.bounds(Column.of(1, "widened", NUMERIC)))
                .isEqualTo(exactly(BigDecimal.ONE, BigDecimal.valueOf(2)));
        assertThat(statistics.bounds(added)).isEqualTo(ColumnBounds.ALL_NULL);
        assertThat(statistics.nullCount(added)).hasValue(2);
        assertThat(statistics.logicalBytes(added, List.of())).isZero();
    }

    @Test
    void eachBlockHasItsOwnBoundsCountsAndSizes() {
        StructType item = StructType.of(new StructType.Field("n", INT64), new StructType.Field("s", STRING));
        Schema schema = schema(INT64, new ArrayType(item), new ArrayType(INT64));
        List<List<Object>> rows = rows(
                384,
                i -> i < 130
                        ? list(null, list(), null)
                        : list((long) i, list(list(1L, "é"), list(null, "abc")), list(1L, 2L, 3L)));
        Column key = schema.column(1);
        Column items = schema.column(2);

        FileStatistics file =
                storage.statistics(write(schema, clusteredBy(1), rows).get(0));

        assertThat(file.blocks())
                .map(block -> block.bounds(key))
                .containsExactly(
                        ColumnBounds.ALL_NULL,
                        new ColumnBounds(130L, 255L, true, true, true, false),
                        exactly(256L, 383L));
        assertThat(file.blocks())
                .map(block -> block.nullCount(key).orElseThrow())
                .containsExactly(128L, 2L, 0L);
        assertThat(file.blocks())
                .map(block -> block.logicalBytes(items, List.of()))
                .containsExactly(0L, 126L * 17, 128L * 17);
        assertThat(file.logicalBytes(items, List.of(0))).isEqualTo(254 * 8);
        assertThat(file.logicalBytes(items, List.of(1))).isEqualTo(254 * 9);
        assertThat(file.logicalBytes(items, List.of(2))).isZero();
        assertThat(file.logicalBytes(schema.column(3), List.of())).isEqualTo(254 * 24);
    }
}
