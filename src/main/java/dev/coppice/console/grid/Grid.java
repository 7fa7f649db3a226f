package dev.coppice.console.grid;

import dev.coppice.console.Formats;
import dev.coppice.execution.result.RowOrder;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lays rows flat for display: a struct's fields become dotted columns, and an array's elements further lines of their
 * row.
 */
public record Grid(List<Header> headers, List<Row> rows) {
    /** An array shows this many elements, and says how many more it has. */
    static final int MAX_ELEMENTS = 50;

    /** @param path as a {@link RowOrder} has it; empty within an array, where a row has no one value */
    public record Header(String name, ScalarType type, List<Integer> path) {

        public boolean sortable() {
            return !path.isEmpty() && type.isOrderable();
        }
    }

    public record Row(long number, List<List<Cell>> lines) {}

    /** @param offset how many rows come before these */
    public static Grid of(List<Column> columns, List<List<@Nullable Object>> values, long offset) {
        StructType rowType = Column.rowType(columns);
        List<Row> rows = IntStream.range(0, values.size())
                .mapToObj(index -> new Row(offset + index + 1, lines(rowType, values.get(index))))
                .toList();
        return new Grid(headers(columns), rows);
    }

    static List<Header> headers(List<Column> columns) {
        Set<String> names = new HashSet<>();
        // An order goes by the name, and a struct may have two fields of one.
        return IntStream.range(0, columns.size())
                .boxed()
                .flatMap(place ->
                        headers(columns.get(place).name(), columns.get(place).type(), List.of(place)))
                .map(header -> names.add(header.name) ? header : new Header(header.name, header.type, List.of()))
                .toList();
    }

    private static Stream<Header> headers(String name, Type type, List<Integer> path) {
        if (type instanceof ArrayType array) {
            return headers(name, array.element(), List.of());
        }
        if (type instanceof StructType struct) {
            return IntStream.range(0, struct.fields().size()).boxed().flatMap(index -> {
                String field = struct.fields().get(index).name();
                return headers(
                        name + "." + (field.isEmpty() ? "_field_" + (index + 1) : field),
                        struct.typeAt(index),
                        path.isEmpty()
                                ? path
                                : Stream.concat(path.stream(), Stream.of(index)).toList());
            });
        }
        return Stream.of(new Header(name, (ScalarType) type, path));
    }

    /** At least one line, each with a cell for every one of the type's headers. */
    private static List<List<Cell>> lines(Type type, @Nullable Object value) {
        if (type instanceof ScalarType scalar) {
            return List.of(List.of(Cell.of(scalar, value)));
        }
        if (!(value instanceof List<?> parts)) {
            return List.of(filled(type, Cell.standIn("null")));
        }
        return type instanceof ArrayType array ? stacked(array, parts) : sideBySide((StructType) type, parts);
    }

    private static List<List<Cell>> stacked(ArrayType type, List<?> elements) {
        List<List<Cell>> lines = new ArrayList<>();
        elements.stream().limit(MAX_ELEMENTS).forEach(element -> lines.addAll(lines(type.element(), element)));
        if (elements.isEmpty()) {
            lines.add(filled(type, Cell.standIn("no elements")));
        } else if (elements.size() > MAX_ELEMENTS) {
            lines.add(filled(type, Cell.standIn(Formats.number(elements.size() - MAX_ELEMENTS) + " more")));
        }
        return lines;
    }

    private static List<List<Cell>> sideBySide(StructType type, List<?> fields) {
        List<List<List<Cell>>> blocks = IntStream.range(0, fields.size())
                .mapToObj(index -> lines(type.typeAt(index), fields.get(index)))
                .toList();
        int height = blocks.stream().mapToInt(List::size).max().orElse(1);
        return IntStream.range(0, height)
                .mapToObj(line -> blocks.stream()
                        .flatMap(block -> line < block.size()
                                ? block.get(line).stream()
                                : block.get(0).stream().map(cell -> Cell.BLANK))
                        .toList())
                .toList();
    }

    private static List<Cell> filled(Type type, Cell cell) {
        return headers("", type, List.of()).map(header -> cell).toList();
    }
}
