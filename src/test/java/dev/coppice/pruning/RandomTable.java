package dev.coppice.pruning;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.filter.CivilTime;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table of awkward values in a random layout. Each write draws from a narrow stretch of each column's values, so that
 * bounds have something to say.
 */
public final class RandomTable {
    static final Schema SCHEMA = Schema.of(List.of(
            Column.of(0, "id", ScalarType.INT64),
            Column.of(0, "i", ScalarType.INT64),
            Column.of(0, "n", ScalarType.INT64),
            Column.of(0, "f", ScalarType.FLOAT64),
            Column.of(0, "s", ScalarType.STRING),
            Column.of(0, "y", ScalarType.BYTES),
            Column.of(0, "b", ScalarType.BOOL),
            Column.of(0, "m", ScalarType.NUMERIC),
            Column.of(0, "d", ScalarType.DATE),
            Column.of(0, "dt", ScalarType.DATETIME),
            Column.of(0, "ts", ScalarType.TIMESTAMP)));

    /** The epoch, the ends of the partitioned range, months' ends, and moments at which clocks went back. */
    private static final List<String> ANCHORS = List.of(
            "1970-01-01T00:00",
            "1960-01-01T00:00",
            "2160-01-01T00:00",
            "2018-01-31T00:00",
            "2020-02-29T00:00",
            "2021-01-01T00:00",
            "2024-10-27T01:00",
            "2006-10-29T02:30",
            "2018-11-04T03:00");

    private static final List<String> SYMBOLS = List.of(
            "a",
            "b",
            "z",
            "%",
            "_",
            "\\",
            "\u00e9",
            "\uff5e",
            "\ud7ff",
            "\ud83d\ude00",
            "\udbff\udfff",
            "p".repeat(70));

    private static final int POOL = 120;

    private final Random random;
    private final boolean hasCalendarEnds;
    private final Map<String, List<Object>> pools = new HashMap<>();
    private long nextId;

    public RandomTable(Random random) {
        this.random = random;
        this.hasCalendarEnds = random.nextInt(4) == 0;
        List<LocalDateTime> anchors = Stream.generate(() -> LocalDateTime.parse(pick(ANCHORS)))
                .limit(3)
                .toList();
        for (Column column : SCHEMA.columns()) {
            ScalarType type = (ScalarType) column.type();
            pools.put(
                    column.name(),
                    Stream.generate(() -> draw(column, anchors))
                            .limit(POOL)
                            .sorted((left, right) -> Values.compare(type, left, right))
                            .toList());
        }
    }

    /** Whether adding to its times may fail. */
    boolean hasCalendarEnds() {
        return hasCalendarEnds;
    }

    Object value(String column) {
        return pick(pools.get(column));
    }

    private Object draw(Column column, List<LocalDateTime> anchors) {
        return switch (column.name()) {
            case "id" -> (long) random.nextInt(1500);
            case "i" -> pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE - 2, 1L << 53, -1L, 40L)) + random.nextInt(3);
            case "n" -> random.nextInt(100) - 20L;
            case "f" ->
                pick(List.of(
                        Double.NaN,
                        0.0,
                        -0.0,
                        Double.NEGATIVE_INFINITY,
                        Double.POSITIVE_INFINITY,
                        Double.MIN_VALUE,
                        random.nextInt(20) / 2.0,
                        -random.nextDouble()));
            case "s" ->
                Stream.generate(() -> pick(SYMBOLS)).limit(random.nextInt(4)).collect(Collectors.joining());
            case "y" ->
                new Bytes(Arrays.copyOf(
                        new byte[] {(byte) (random.nextInt(3) * 127 + 1), (byte) -random.nextInt(2), 7},
                        random.nextInt(4)));
            case "b" -> random.nextBoolean();
            case "m" -> BigDecimal.valueOf(random.nextInt(200) - 100, random.nextInt(3));
            default -> CivilTime.as(column.type(), time(pick(anchors), column.type() == ScalarType.DATE));
        };
    }

    private LocalDateTime time(LocalDateTime anchor, boolean inDays) {
        if (hasCalendarEnds && random.nextInt(8) == 0) {
            return LocalDateTime.parse(pick(
                    List.of("0001-01-02T00:00", "0099-12-31T12:00", "0999-06-01T00:00", "9999-12-30T23:59:59.999999")));
        }
        long minutes = inDays || random.nextBoolean() ? (random.nextInt(60) - 30) * 1440L : 0;
        return anchor.plusMinutes(minutes + (random.nextInt(24) - 12) * 20L).plusNanos((random.nextInt(3) - 1) * 1000L);
    }

    /** Creates it in the test dataset. */
    public Table create(Workbench warehouse, String name) {
        List<List<List<Object>>> writes = Stream.generate(
                        () -> write(() -> pick(List.of(1, 4, 25, POOL)), pick(List.of(1, 3, 30, 300, 700))))
                .limit(2 + random.nextInt(5))
                .toList();
        return warehouse.create(name, SCHEMA, layout(), writes);
    }

    /** With so many files, a query is worth probing first. */
    Table createInManyFiles(Workbench bench, String name) {
        Partitioning partitioning = random.nextBoolean()
                ? new Partitioning.ByRange(id("n"), -7, 70, 1)
                : new Partitioning.ByTime(id("ts"), Granularity.HOUR);
        List<List<List<Object>>> writes =
                Stream.generate(() -> write(() -> POOL, 200)).limit(2).toList();
        return bench.create(name, SCHEMA, new Layout(partitioning, List.of()), writes);
    }

    private Layout layout() {
        Granularity granularity = pick(List.of(Granularity.values()));
        Partitioning partitioning = switch (random.nextInt(7)) {
            case 0 -> new Partitioning.ByRange(id("n"), -7, 61, 1 + random.nextInt(9));
            case 1 -> new Partitioning.ByRange(id("i"), Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 3);
            case 2 -> new Partitioning.ByTime(id("d"), granularity == Granularity.HOUR ? Granularity.DAY : granularity);
            case 3, 4 -> new Partitioning.ByTime(id(pick(List.of("ts", "dt"))), granularity);
            default -> null;
        };
        List<Integer> clustering = Stream.generate(
                        () -> id(pick(List.of("i", "n", "s", "s", "b", "m", "d", "dt", "ts"))))
                .limit(random.nextInt(3))
                .distinct()
                .toList();
        return new Layout(partitioning, clustering);
    }

    private List<List<Object>> write(Supplier<Integer> width, int rows) {
        List<Supplier<Object>> columns = SCHEMA.columns().stream()
                .map(column -> stretch(column, width.get()))
                .toList();
        return Stream.generate(() -> columns.stream().map(Supplier::get).toList())
                .limit(rows)
                .toList();
    }

    private Supplier<Object> stretch(Column column, int width) {
        if (column.name().equals("id")) {
            return () -> nextId++;
        }
        List<Object> pool = pools.get(column.name());

        int start = random.nextInt(pool.size() - width + 1);
        double nulls = pick(List.of(0.0, 0.0, 0.0, 0.0, 0.1, 0.1, 1.0));
        return () -> random.nextDouble() < nulls ? null : pool.get(start + random.nextInt(width));
    }

    private static int id(String column) {
        return SCHEMA.column(column).orElseThrow().id();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
