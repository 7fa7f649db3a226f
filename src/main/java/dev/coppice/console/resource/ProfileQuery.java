package dev.coppice.console.resource;

import dev.coppice.access.Access;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.console.grid.Cell;
import dev.coppice.infoschema.Ddl;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one query that profiles a table's columns, and the reading of its one row. */
record ProfileQuery(Table table) {
    static final int MAX_COLUMNS = 100;
    private static final int BARS = 16;

    /**
     * @param ofLengths whether the histogram is of the values' lengths
     * @param bars how many values fall in each of some equal spans, from the least to the greatest
     */
    record Profile(
            String name,
            ScalarType type,
            long rows,
            long nulls,
            long distinct,
            Cell least,
            Cell greatest,
            boolean ofLengths,
            List<Long> bars) {

        /** From 0 to 1. A bar that has any value can be seen. */
        public double height(long bar) {
            return bar == 0 ? 0 : Math.max(0.04, (double) bar / Collections.max(bars));
        }
    }

    List<Column> columns(Access access) {
        Set<String> denied = access.deniedColumns(table.id());
        return table.schema().columns().stream()
                .filter(column -> column.type().isOrderable() && column.type() != ScalarType.INTERVAL)
                .filter(column -> !denied.contains(Names.fold(column.name())))
                .limit(MAX_COLUMNS)
                .toList();
    }

    String sql(List<Column> columns) {
        if (columns.isEmpty()) {
            throw CoppiceException.invalid("This table has no column of a plain type to profile.");
        }
        return """
                -- Column profiles
                WITH source AS (
                  SELECT %s
                  FROM %s),
                bounds AS (
                  SELECT %s
                  FROM source)
                SELECT %s
                FROM source CROSS JOIN bounds""".formatted(
                each(columns, (column, number) -> {
                    String name = "t." + Names.quote(column.name());
                    return name + " AS value" + number + ", " + place(name, (ScalarType) column.type()) + " AS place"
                            + number;
                }),
                Ddl.everyRowOf(table),
                each(columns, (column, number) -> "MIN(place#) AS low#, MAX(place#) AS high#".replace("#", number)),
                each(columns, (column, number) -> summary(number) + " AS " + Names.quote(column.name())));
    }

    private static String each(List<Column> columns, BiFunction<Column, String, String> item) {
        return IntStream.range(0, columns.size())
                .mapToObj(index -> item.apply(columns.get(index), Integer.toString(index)))
                .collect(Collectors.joining(",\n    "));
    }

    /** Where a value falls on the histogram's axis. Halving keeps the span of any two FLOAT64 values finite. */
    private static String place(String name, ScalarType type) {
        return switch (type) {
            case BOOL -> "CAST(" + name + " AS INT64)";
            case INT64, NUMERIC, BIGNUMERIC -> "CAST(" + name + " AS FLOAT64)";
            case FLOAT64 -> "IF(IS_NAN(" + name + ") OR IS_INF(" + name + "), NULL, " + name + " / 2)";
            case STRING, BYTES -> "LENGTH(" + name + ")";
            case DATE -> "UNIX_DATE(" + name + ")";
            case TIME -> "TIME_DIFF(" + name + ", TIME '00:00:00', MILLISECOND)";
            case DATETIME, TIMESTAMP -> "UNIX_MILLIS(CAST(" + name + " AS TIMESTAMP))";
            case INTERVAL, JSON -> throw new IllegalArgumentException(type + " has no histogram");
        };
    }

    private static String summary(String number) {
        String bar =
                "LEAST(FLOOR((place# - low#) / IF(high# = low#, 1, high# - low#) * " + BARS + "), " + (BARS - 1) + ")";
        String bars = IntStream.range(0, BARS)
                .mapToObj(index -> "COUNTIF(" + bar + " = " + index + ")")
                .collect(Collectors.joining(", "));
        return ("STRUCT(COUNT(*) AS total, COUNTIF(value# IS NULL) AS missing, COUNT(DISTINCT value#) AS different, "
                        + "MIN(value#) AS least, MAX(value#) AS greatest, [" + bars + "] AS bars)")
                .replace("#", number);
    }

    static List<Profile> read(Schema schema, List<@Nullable Object> row) {
        return IntStream.range(0, row.size())
                .mapToObj(
                        index -> profile(schema.columns().get(index), (List<?>) Objects.requireNonNull(row.get(index))))
                .toList();
    }

    private static Profile profile(Column column, List<?> fields) {
        ScalarType type = (ScalarType) ((StructType) column.type()).typeAt(3);
        return new Profile(
                column.name(),
                type,
                (Long) fields.get(0),
                (Long) fields.get(1),
                (Long) fields.get(2),
                Cell.of(type, fields.get(3)),
                Cell.of(type, fields.get(4)),
                type == ScalarType.STRING || type == ScalarType.BYTES,
                ((List<?>) fields.get(5)).stream().map(Long.class::cast).toList());
    }
}
