package dev.coppice.vector;

import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch holds some rows, by column. */
public record Batch(int size, List<Vector> columns) {

    public static Batch of(List<Type> types, List<List<@Nullable Object>> rows) {
        return new Batch(
                rows.size(),
                IntStream.range(0, types.size())
                        .mapToObj(i -> Vector.of(
                                types.get(i),
                                rows.stream().map(row -> row.get(i)).toList()))
                        .toList());
    }

    public List<@Nullable Object> row(int index) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int column = 0; column < values.length; column++) {
            values[column] = columns.get(column).get(index);
        }
        return Values.list(values);
    }

    public List<List<@Nullable Object>> rows() {
        return IntStream.range(0, size).mapToObj(this::row).toList();
    }
}
