package dev.coppice.job.result;

import dev.coppice.model.ArrayType;
import dev.coppice.model.Batch;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Schema;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.model.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** In a result, as in a table, a NULL array is an empty one, and an array cannot hold NULL. */
final class OutputArrays {

    private OutputArrays() {}

    static Batch settle(Batch batch, Schema schema) {
        List<Vector> vectors = new ArrayList<>(batch.columns());
        for (int i = 0; i < vectors.size(); i++) {
            Column column = schema.columns().get(i);
            if (!(column.type() instanceof ScalarType)) {
                Vector vector = vectors.get(i);
                vectors.set(
                        i,
                        new Vector.Objects(IntStream.range(0, batch.size())
                                .mapToObj(row -> settle(vector.get(row), column.type(), column.name()))
                                .toArray()));
            }
        }
        return new Batch(batch.size(), vectors);
    }

    private static @Nullable Object settle(@Nullable Object value, Type type, String field) {
        if (type instanceof ArrayType array) {
            List<@Nullable Object> elements = value == null ? List.of() : Values.parts(value);
            if (elements.stream().anyMatch(Objects::isNull)) {
                throw CoppiceException.invalidQuery(
                        "Array cannot have a null element; error in writing field " + field);
            }
            return elements.stream()
                    .map(element -> settle(element, array.element(), field))
                    .toList();
        }
        if (type instanceof StructType struct && value != null) {
            List<@Nullable Object> fields = Values.parts(value);
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> settle(
                            fields.get(i),
                            struct.typeAt(i),
                            field + "." + struct.fields().get(i).name()))
                    .toList();
        }
        return value;
    }
}
