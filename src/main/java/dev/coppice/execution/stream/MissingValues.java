package dev.coppice.execution.stream;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Says what an append's missing values mean. A column that the writer's schema lacks always gets its default.
 *
 * @param defaulted whether a value that only a row lacks is its column's default, and not NULL
 * @param byColumn the same for single columns, by their names
 */
public record MissingValues(boolean defaulted, Map<String, Boolean> byColumn) {
    /** A guess at what a default takes as an object, beside its text. */
    private static final int DEFAULT_BYTES = 64;

    /**
     * The rows as the table stores them. Throws {@code BadRows.Found} if any is bad.
     *
     * @param defaults a column's default for each of the rows
     */
    public Batch fill(DecodedRows rows, Schema schema, Function<Column, Vector> defaults, Allowance allowance) {
        Map<Integer, Boolean> byPlace = byPlace(schema);
        int size = rows.batch().size();
        RowRules rules = new RowRules(size, rows.bad());
        List<Vector> vectors = new ArrayList<>();
        for (Column column : schema.columns()) {
            int place = vectors.size();
            Vector vector = rows.batch().columns().get(place);
            String sql = column.defaultValue();
            if (sql != null
                    && (!rows.stated().get(place) || byPlace.getOrDefault(place, defaulted))
                    && !vector.nulls().isEmpty()) {
                allowance.spend((long) size * (DEFAULT_BYTES + sql.length()));
                vector = coalesce(column, vector, defaults.apply(column), size);
            }
            vectors.add(rules.apply(column, vector));
        }
        rows.bad().check();
        return new Batch(size, vectors);
    }

    private Map<Integer, Boolean> byPlace(Schema schema) {
        Map<Integer, Boolean> byPlace = new HashMap<>();
        Map<String, Integer> places = byColumn.isEmpty() ? Map.of() : schema.placesByName();
        byColumn.forEach((name, takesDefault) -> {
            Integer place = places.get(name);
            if (place == null) {
                throw CoppiceException.invalid("missing_value_interpretations names " + name
                        + ", which is not a top-level column of the table.");
            }
            byPlace.put(place, takesDefault);
        });
        return byPlace;
    }

    private static Vector coalesce(Column column, Vector given, Vector defaults, int size) {
        if (given.nulls().cardinality() == size) {
            return defaults;
        }
        return Vector.of(
                column.type(),
                IntStream.range(0, size)
                        .mapToObj(row -> (given.isNull(row) ? defaults : given).get(row))
                        .toList());
    }
}
