package dev.coppice.transfer.read;

import dev.coppice.engine.duckdb.DuckDbTypes;
import dev.coppice.model.ArrayType;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Names;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import dev.coppice.transfer.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * Gives the fields of one Parquet file their types, and writes DuckDB's SQL that reshapes their values to match. A type
 * that is wanted decides the shape; otherwise BigQuery's rules do.
 */
final class ParquetColumns {
    private static final int MAX_DEPTH = 64;

    private final SourceFile file;
    private final ReadOptions options;
    private final boolean infersLists;
    private final boolean addsFields;

    record Value(Type type, String sql) {}

    record Named(String name, Value value) {}

    /** Where a value is, in DuckDB's SQL and for the user. */
    private record Place(String sql, String path, int depth) {
        Place inner(String innerSql, String name) {
            return new Place(innerSql, path.isEmpty() || name.isEmpty() ? path + name : path + "." + name, depth + 1);
        }
    }

    private interface Reader {
        Value read(Place place, @Nullable Type wanted);
    }

    /** @param addsFields whether fields that are not wanted join those that are */
    ParquetColumns(SourceFile file, ReadOptions options, boolean infersLists, boolean addsFields) {
        this.file = file;
        this.options = options;
        this.infersLists = infersLists;
        this.addsFields = addsFields;
    }

    /** The name of a top-level column in DuckDB's SQL. */
    static String alias(int place) {
        return "c" + place;
    }

    static String nameOf(org.apache.parquet.schema.Type field) {
        return Names.isColumn(field.getName()) ? field.getName() : ColumnNames.clean(field.getName());
    }

    /** The wanted columns in order, those that the file lacks as NULL, and then perhaps its others. */
    List<Named> columns(GroupType schema, StructType wanted) {
        return members(schema, new Place("", "", 0), ParquetColumns::alias, wanted);
    }

    private List<Named> members(GroupType group, Place place, IntFunction<String> sql, StructType wanted) {
        List<Named> members = new ArrayList<>();
        wanted.fields()
                .forEach(field -> members.add(
                        new Named(field.name(), new Value(field.type(), "NULL::" + DuckDbTypes.name(field.type())))));
        List<String> wantedNames =
                wanted.fields().stream().map(field -> Names.fold(field.name())).toList();
        ColumnNames names = new ColumnNames();
        for (int i = 0; i < group.getFieldCount(); i++) {
            String name = names.claim(nameOf(group.getType(i)));
            Place inner = place.inner(sql.apply(i), name);
            int match = wantedNames.indexOf(Names.fold(name));
            if (match >= 0) {
                members.set(
                        match,
                        new Named(members.get(match).name, field(group.getType(i), inner, wanted.typeAt(match))));
            } else if (addsFields) {
                members.add(new Named(name, field(group.getType(i), inner, null)));
            }
        }
        return members;
    }

    private Value field(org.apache.parquet.schema.Type field, Place place, @Nullable Type wanted) {
        if (place.depth > MAX_DEPTH) {
            throw unsupported(file, place.path, "nested more than " + MAX_DEPTH + " deep");
        }
        return field.isRepetition(Repetition.REPEATED)
                ? array(place, wanted, (element, type) -> single(field, element, type))
                : single(field, place, wanted);
    }

    private Value single(org.apache.parquet.schema.Type field, Place place, @Nullable Type wanted) {
        if (field.isPrimitive()) {
            return scalar(field.asPrimitiveType(), place, wanted);
        }
        GroupType group = field.asGroupType();
        LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
        boolean collection = group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED);
        if (logical == null) {
            boolean interval =
                    wanted == ScalarType.INTERVAL && group.containsField("months") && group.containsField("micros");
            return interval
                    ? new Value(ScalarType.INTERVAL, DuckDbTypes.convert(place.sql, ScalarType.INTERVAL))
                    : struct(group, place, wanted);
        }
        if (collection && logical.equals(LogicalTypeAnnotation.listType())) {
            return list(group, place, wanted);
        }
        if (collection
                && logical.toString().startsWith("MAP")
                && !group.getType(0).isPrimitive()) {
            return map(group.getType(0).asGroupType(), place, wanted);
        }
        throw unsupported(file, place.path, logical.toString());
    }

    private Value scalar(PrimitiveType type, Place place, @Nullable Type wanted) {
        String name = ParquetScalars.describe(type);
        ScalarType natural =
                ParquetScalars.typeOf(type, options.parquet()).orElseThrow(() -> unsupported(file, place.path, name));
        Type target = wanted == null ? natural : wanted;
        Optional<String> sql = target instanceof ScalarType scalar
                ? ParquetScalars.convert(place.sql, type, natural, scalar)
                : Optional.empty();
        return new Value(target, sql.orElseThrow(() -> mismatch(place, name, target)));
    }

    private Value struct(GroupType group, Place place, @Nullable Type wanted) {
        if (wanted != null && !(wanted instanceof StructType)) {
            throw mismatch(place, "group", wanted);
        }
        StructType fields = wanted == null ? StructType.of() : (StructType) wanted;
        return pack(
                place.sql + " IS NOT NULL",
                members(group, place, i -> "struct_extract_at(" + place.sql + ", " + (i + 1) + ")", fields));
    }

    private static Value pack(String condition, List<Named> members) {
        String sql = IntStream.range(0, members.size())
                .mapToObj(i -> "f" + (i + 1) + " := " + members.get(i).value.sql)
                .collect(Collectors.joining(", ", "CASE WHEN " + condition + " THEN struct_pack(", ") END"));
        return new Value(
                new StructType(members.stream()
                        .map(member -> new StructType.Field(member.name, member.value.type))
                        .toList()),
                sql);
    }

    /** Parquet's rules for older files say whether the repeated field is the element or holds it. */
    private Value list(GroupType list, Place place, @Nullable Type wanted) {
        var repeated = list.getType(0);
        boolean holdsElement = !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
        var item = holdsElement ? repeated.asGroupType().getType(0) : repeated;
        Reader bare = (element, type) -> holdsElement ? field(item, element, type) : single(item, element, type);
        if (wanted == null ? infersLists : wanted instanceof ArrayType) {
            return array(place, wanted, bare);
        }
        Reader wrapped = (element, type) -> holdsElement && (type == null ? !infersLists : wraps(type, nameOf(item)))
                ? wrap(nameOf(item), "true", element, type, bare)
                : bare.read(element, type);
        return wrap(
                nameOf(repeated),
                place.sql + " IS NOT NULL",
                place,
                wanted,
                (inner, type) -> array(inner, type, wrapped));
    }

    private static boolean wraps(Type type, String name) {
        return type instanceof StructType struct
                && struct.fields().size() == 1
                && struct.fields().get(0).name().equalsIgnoreCase(name);
    }

    private Value map(GroupType entry, Place place, @Nullable Type wanted) {
        if (entry.getFieldCount() != 2) {
            throw unsupported(file, place.path, "MAP without values");
        }
        Place entries = new Place("map_entries(" + place.sql + ")", place.path, place.depth);
        Reader array = (inner, type) -> array(inner, type, (element, pair) -> struct(entry, element, pair));
        return (wanted == null ? options.parquet().mapsAsArrays() : wanted instanceof ArrayType)
                ? array.read(entries, wanted)
                : wrap(nameOf(entry), place.sql + " IS NOT NULL", entries, wanted, array);
    }

    /** A struct of one field. */
    private Value wrap(String name, String condition, Place place, @Nullable Type wanted, Reader content) {
        if (wanted == null) {
            return pack(condition, List.of(new Named(name, content.read(place, null))));
        }
        if (wanted instanceof StructType struct && struct.fields().size() == 1) {
            return pack(
                    condition,
                    List.of(new Named(struct.fields().get(0).name(), content.read(place, struct.typeAt(0)))));
        }
        throw mismatch(place, "LIST or MAP", wanted);
    }

    private Value array(Place place, @Nullable Type wanted, Reader elements) {
        if (wanted != null && !(wanted instanceof ArrayType)) {
            throw mismatch(place, "repeated", wanted);
        }
        String variable = "e" + place.depth;
        Value element =
                elements.read(place.inner(variable, ""), wanted == null ? null : ((ArrayType) wanted).element());
        if (element.type instanceof ArrayType) {
            element = pack("true", List.of(new Named("list", element)));
        }
        return new Value(
                new ArrayType(element.type),
                "list_transform(" + place.sql + ", lambda " + variable + ": " + element.sql + ")");
    }

    private CoppiceException mismatch(Place place, String found, Type wanted) {
        return Reading.failure(file.name() + ", column " + place.path + ": Its Parquet type, " + found
                + ", does not match " + wanted.sql() + ".");
    }

    static CoppiceException unsupported(SourceFile file, String column, String type) {
        return Reading.failure(
                file.name() + ", column " + column + ": Its Parquet type, " + type + ", is not supported.");
    }
}
