package dev.coppice.execution.result;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** In a result, as in a table, a NULL array is an empty one, and an array cannot hold NULL. */
final class OutputArrays {

    private OutputArrays() {}

    static Batch settle(Batch batch, Schema schema) {
        return new Batch(batch.size(), settle(batch.columns(), schema.columns(), ""));
    }

    private static List<Vector> settle(List<Vector> vectors, List<Column> columns, String prefix) {
        return IntStream.range(0, vectors.size())
                .mapToObj(i -> settle(
                        vectors.get(i), columns.get(i), prefix + columns.get(i).name()))
                .toList();
    }

    private static Vector settle(Vector vector, Column column, String field) {
        if (vector instanceof Vector.Lists lists) {
            if (IntStream.range(0, lists.elementCount()).anyMatch(lists.elements()::isNull)) {
                throw ArrayType.nullElement(field);
            }
            return new Vector.Lists(lists.offsets(), settle(lists.elements(), column, field), new BitSet());
        }
        return vector instanceof Vector.Structs structs
                ? new Vector.Structs(settle(structs.fields(), column.fields(), field + "."), structs.nulls())
                : vector;
    }
}
