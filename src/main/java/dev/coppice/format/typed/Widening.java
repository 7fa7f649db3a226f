package dev.coppice.format.typed;

import dev.coppice.bucket.SourceFile;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes the columns that were detected so far suit one more file. Those of the table keep their types. */
record Widening(SourceFile file, Schema table, boolean isFirst) {
    List<Column> columns(List<Column> found, List<FileField> fields) {
        Map<String, Integer> before = Schema.of(found).placesByName();
        Map<String, Integer> inTable = table.placesByName();
        List<Column> known = new ArrayList<>(found);
        for (String name : FileField.names(
                fields, Stream.concat(found.stream(), table.columns().stream()).toList())) {
            if (!before.containsKey(name) && inTable.containsKey(name)) {
                known.add(table.columns().get(inTable.get(name)));
            }
        }
        return members(known, fields, "", inTable::containsKey);
    }

    /** @param isFixed tells by its name whether a column is the table's */
    private List<Column> members(List<Column> known, List<FileField> fields, String prefix, Predicate<String> isFixed) {
        Map<String, Integer> places = Schema.of(known).placesByName();
        List<Column> members = new ArrayList<>(known);
        // One that this file lacks will be NULL, or have its default.
        members.replaceAll(column -> isFixed.test(column.name()) ? column : column.withRequired(false));
        List<String> names = FileField.names(fields, known);
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            FileField field = fields.get(i);
            Integer place = places.get(name);
            if (place == null) {
                members.add(column(name, field.type(), prefix + name)
                        .withRequired(
                                field.required() && isFirst && table.columns().isEmpty())
                        .withDescription(field.description()));
            } else {
                Column column = known.get(place);
                boolean fixed = isFixed.test(name);
                members.set(
                        place,
                        widen(column, column.type(), field.type(), prefix + name, fixed)
                                .withRequired(column.required() && (fixed || field.required())));
            }
        }
        return Schema.of(members).columns();
    }

    private Column column(String name, FileType type, String path) {
        if (!type.isSupported()) {
            throw Reshaping.unsupported(file, path, type);
        }
        if (type instanceof FileType.Repeated repeated) {
            return column(name, repeated.element(), path).repeated();
        }
        return type instanceof FileType.Struct struct
                ? Column.of(0, name, StructType.of())
                        .withFields(new Widening(file, Schema.EMPTY, true)
                                .members(List.of(), struct.fields(), path + ".", any -> false))
                : Column.of(0, name, ((FileScalar) type).counterpart());
    }

    /** A type that does not match stays, and reading the file then says so. */
    private Column widen(Column column, Type type, FileType other, String path, boolean fixed) {
        if (type instanceof ArrayType array && other instanceof FileType.Repeated repeated) {
            return widen(column, array.element(), repeated.element(), path, fixed);
        }
        if (type instanceof StructType && other instanceof FileType.Struct struct) {
            return column.withFields(members(column.fields(), struct.fields(), path + ".", any -> fixed));
        }
        if (!fixed
                && other instanceof FileScalar scalar
                && ExactNumbers.isWider(scalar.counterpart(), scalar instanceof FileScalar.Decimal, type)) {
            Column wider = Column.of(0, column.name(), scalar.counterpart());
            return column.withTypeOf(column.type() instanceof ArrayType ? wider.repeated() : wider);
        }
        return column;
    }
}
