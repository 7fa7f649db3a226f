package dev.coppice.format.typed;

import com.google.common.base.Suppliers;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.vector.Vector;
import dev.coppice.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives the values of one file the types and the shape of a schema. Fields match by name.
 *
 * @param newest the fields of the reference file, or the last by name, whose defaults stand in for those that this one lacks
 */
record Reshaping(SourceFile file, ReadAttempt reading, Supplier<List<FileField>> newest) {
    /** Makes one column from a struct of the file's fields. */
    private interface Member {
        Vector from(Vector.Structs structs, int size);
    }

    /** From a struct of these fields to one of the columns. */
    Conversion columns(List<FileField> fields, List<String> names, List<Column> columns) {
        return struct(fields, names, columns, "", newest);
    }

    private Conversion struct(
            List<FileField> fields,
            List<String> names,
            List<Column> columns,
            String prefix,
            Supplier<List<FileField>> newer) {
        Map<String, Integer> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        names.forEach(name -> unread.put(name, unread.size()));
        Supplier<Map<String, FileField>> newerByName = Suppliers.memoize(() -> byName(newer.get(), columns));
        List<Member> members = new ArrayList<>();
        for (Column column : columns) {
            String path = prefix + column.name();
            Integer place = unread.remove(column.name());
            if (place == null) {
                members.add(absent(column, newerByName.get().get(column.name()), path));
            } else {
                Supplier<List<FileField>> inner =
                        () -> fieldsIn(newerByName.get().get(column.name()));
                Conversion value = value(fields.get(place).type(), column, column.type(), path, inner);
                members.add((structs, size) -> value.apply(structs.fields().get(place), size));
            }
        }
        unread.keySet().forEach(name -> reading.note(FieldNames.leftOut(file, prefix + name)));
        return (vector, size) -> new Vector.Structs(
                members.stream()
                        .map(member -> member.from((Vector.Structs) vector, size))
                        .toList(),
                vector.nulls());
    }

    private static Map<String, FileField> byName(List<FileField> fields, List<Column> columns) {
        Map<String, FileField> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        FileField.names(fields, columns).forEach(name -> byName.put(name, fields.get(byName.size())));
        return byName;
    }

    private static List<FileField> fieldsIn(@Nullable FileField field) {
        FileType type = field == null ? null : field.type();
        return (type instanceof FileType.Repeated repeated ? repeated.element() : type)
                        instanceof FileType.Struct struct
                ? struct.fields()
                : List.of();
    }

    private Member absent(Column column, @Nullable FileField newer, String path) {
        FileField.Defaults defaults = newer == null ? null : newer.defaults();
        if (newer == null || defaults == null) {
            return (structs, size) -> new VectorBuilder(column.type(), size).build(size);
        }
        Conversion value = value(newer.type(), column, column.type(), path, List::of);
        String cause = "it lacks the column " + path + ", whose default is not valid";
        return (structs, size) ->
                value.apply(BadFile.check(file, cause, () -> defaults.repeat(size, structs.nulls())), size);
    }

    private Conversion value(FileType type, Column column, Type wanted, String path, Supplier<List<FileField>> newer) {
        if (!type.isSupported()) {
            throw unsupported(file, path, type);
        }
        if (type instanceof FileType.Repeated repeated && wanted instanceof ArrayType array) {
            return Conversion.ofElements(path, value(repeated.element(), column, array.element(), path, newer), "");
        }
        if (type instanceof FileType.Struct struct && wanted instanceof StructType) {
            List<String> names = FileField.names(struct.fields(), column.fields());
            return struct(struct.fields(), names, column.fields(), path + ".", newer);
        }
        Optional<Conversion> conversion = type instanceof FileScalar scalar && wanted instanceof ScalarType target
                ? scalar.to(target, path)
                : Optional.empty();
        return conversion.orElseThrow(() ->
                ReadAttempt.failure(file, path, "Its type, " + type.name() + ", does not match " + wanted.sql() + "."));
    }

    static CoppiceException unsupported(SourceFile file, String column, FileType type) {
        FileType named =
                type instanceof FileType.Repeated repeated && repeated.element() instanceof FileType.Unsupported element
                        ? element
                        : type;
        return ReadAttempt.failure(file, column, "Its type, " + named.name() + ", is not supported.");
    }
}
