package dev.coppice.execution.write;

import dev.coppice.execution.query.Build;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import dev.coppice.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arranges rows of one schema as another's, by columns' and fields' names. */
final class ColumnMatcher {

    /** Makes the values of a column that the rows lack. */
    interface Filler {
        Vector fill(Column column, int rows);
    }

    private ColumnMatcher() {}

    static RowStream arrange(RowStream rows, Schema source, List<Column> targets, Filler filler) {
        Map<String, Integer> places = source.placesByName();
        List<Function<Batch, Vector>> makers = targets.stream()
                .map(target -> maker(source, places.get(target.name()), target, filler))
                .toList();
        return rows.map(batch -> new Batch(
                batch.size(), makers.stream().map(maker -> maker.apply(batch)).toList()));
    }

    /** For rows that have the targets' columns in order, but whose structs are still the source's. */
    static Build.Rule ofFields(Schema source, List<Column> targets) {
        Schema ordered = new Schema(
                targets.stream()
                        .map(target -> source.column(target.name()).orElse(target))
                        .toList(),
                0);
        return rows -> arrange(rows, ordered, targets, (column, size) -> {
            throw new IllegalStateException("No column is missing");
        });
    }

    private static Function<Batch, Vector> maker(Schema source, @Nullable Integer place, Column target, Filler filler) {
        if (place == null) {
            return batch -> filler.fill(target, batch.size());
        }
        Column column = source.columns().get(place);
        if (column.type().equals(target.type())) {
            return batch -> batch.columns().get(place);
        }
        return batch -> Vector.of(
                target.type(),
                IntStream.range(0, batch.size())
                        .mapToObj(row -> arrange(batch.columns().get(place).get(row), column.type(), target.type()))
                        .toList());
    }

    private static @Nullable Object arrange(@Nullable Object value, Type from, Type to) {
        if (value != null && from instanceof ArrayType source && to instanceof ArrayType target) {
            return Values.parts(value).stream()
                    .map(element -> arrange(element, source.element(), target.element()))
                    .toList();
        }
        if (value != null && from instanceof StructType source && to instanceof StructType target) {
            return target.fields().stream()
                    .map(field -> fieldOf(Values.parts(value), source, field))
                    .toList();
        }
        return value;
    }

    private static @Nullable Object fieldOf(List<@Nullable Object> values, StructType source, StructType.Field wanted) {
        for (int i = 0; i < values.size(); i++) {
            if (source.fields().get(i).name().equalsIgnoreCase(wanted.name())) {
                return arrange(values.get(i), source.typeAt(i), wanted.type());
            }
        }
        return null;
    }
}
