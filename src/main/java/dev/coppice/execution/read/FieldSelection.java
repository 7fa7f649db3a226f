package dev.coppice.execution.read;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.vector.Batch;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Holds the part of a column that a read session gives.
 *
 * @param whole the column as the table has it
 * @param place among its struct's fields
 * @param parts of its fields, or none if it is given whole
 */
record FieldSelection(Column whole, int place, List<FieldSelection> parts) {
    /** In the order of the columns. With no names, it is all but the pseudo-columns. */
    static List<FieldSelection> of(List<Column> columns, List<String> names) {
        List<List<String>> paths = names.isEmpty()
                ? columns.stream()
                        .filter(column -> !column.isPseudo())
                        .map(column -> List.of(column.name()))
                        .toList()
                : names.stream().map(Splitter.on('.')::splitToList).toList();
        return select(columns, paths, 0);
    }

    private static List<FieldSelection> select(List<Column> columns, List<List<String>> paths, int depth) {
        ListMultimap<String, List<String>> byName =
                ArrayListMultimap.create(Multimaps.index(paths, path -> Names.fold(path.get(depth))));
        List<FieldSelection> selected = new ArrayList<>();
        for (int place = 0; place < columns.size(); place++) {
            Column column = columns.get(place);
            List<List<String>> own = byName.removeAll(Names.fold(column.name()));
            if (!own.isEmpty()) {
                List<List<String>> deeper =
                        own.stream().filter(path -> path.size() > depth + 1).toList();
                List<FieldSelection> parts = select(column.fields(), deeper, depth + 1);
                selected.add(new FieldSelection(column, place, deeper.size() < own.size() ? List.of() : parts));
            }
        }
        if (!byName.isEmpty()) {
            throw CoppiceException.invalid("The following selected fields do not exist in the table schema: "
                    + byName.values().stream()
                            .map(path -> String.join(".", path))
                            .sorted()
                            .collect(Collectors.joining(", ")));
        }
        return selected;
    }

    /** With only the selected fields. */
    Column column() {
        return parts.isEmpty()
                ? whole
                : whole.withFields(parts.stream().map(FieldSelection::column).toList());
    }

    /** Leaves out the other fields of a batch that has the selected columns whole. */
    static Batch trim(Batch batch, List<FieldSelection> columns) {
        return new Batch(
                batch.size(),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).trim(batch.columns().get(i)))
                        .toList());
    }

    private Vector trim(Vector vector) {
        if (parts.isEmpty()) {
            return vector;
        }
        if (vector instanceof Vector.Lists lists) {
            return new Vector.Lists(lists.offsets(), trim(lists.elements()), lists.nulls());
        }
        List<Vector> fields = ((Vector.Structs) vector).fields();
        return new Vector.Structs(
                parts.stream().map(part -> part.trim(fields.get(part.place))).toList(), vector.nulls());
    }
}
