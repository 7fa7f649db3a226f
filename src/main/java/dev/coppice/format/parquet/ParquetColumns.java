package dev.coppice.format.parquet;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.engine.duckdb.ValueSql;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.typed.Conversion;
import dev.coppice.format.typed.FieldNames;
import dev.coppice.format.typed.FileType;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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

    private final ParquetFile file;
    private final ReadAttempt reading;
    private final boolean infersLists;
    private final boolean addsFields;

    record Named(String name, ParquetValue value) {}

    /** Where a value is, in DuckDB's SQL and for the user. */
    private record Place(String sql, String path, int depth) {
        String column() {
            return path.split("\\.", 2)[0];
        }

        Place inner(String innerSql, String name) {
            return new Place(innerSql, path.isEmpty() || name.isEmpty() ? path + name : path + "." + name, depth + 1);
        }
    }

    private interface Reader {
        ParquetValue read(Place place, @Nullable Type wanted);
    }

    /** @param addsFields whether this is detection, in which fields that are not wanted join those that are */
    ParquetColumns(ParquetFile file, ReadAttempt reading, boolean infersLists, boolean addsFields) {
        this.file = file;
        this.reading = reading;
        this.infersLists = infersLists;
        this.addsFields = addsFields;
    }

    /** The name of a top-level column in DuckDB's SQL. */
    static String alias(int place) {
        return "c" + place;
    }

    /**
     * The wanted columns in order, those that the file lacks as NULL, and then perhaps its others.
     *
     * @param names those of its top-level fields
     */
    List<Named> columns(List<String> names, StructType wanted) {
        return members(file.schema(), names, new Place("", "", 0), ParquetColumns::alias, wanted);
    }

    private List<Named> members(
            GroupType group, List<String> names, Place place, IntFunction<String> sql, StructType wanted) {
        List<Named> members = new ArrayList<>();
        wanted.fields().forEach(field -> members.add(new Named(field.name(), ParquetValue.absent(field.type()))));
        List<String> wantedNames = foldedNames(wanted);
        for (int i = 0; i < group.getFieldCount(); i++) {
            String name = names.get(i);
            Place inner = place.inner(sql.apply(i), name);
            int match = wantedNames.indexOf(Names.fold(name));
            if (match >= 0) {
                members.set(
                        match,
                        new Named(members.get(match).name, field(group.getType(i), inner, wanted.typeAt(match))));
            } else if (addsFields) {
                members.add(new Named(name, field(group.getType(i), inner, null)));
            } else if (place.depth > 0) {
                reading.note(FieldNames.leftOut(file.source(), inner.path));
            }
        }
        return members;
    }

    private static List<String> foldedNames(StructType struct) {
        return struct.fields().stream().map(field -> Names.fold(field.name())).toList();
    }

    private ParquetValue field(org.apache.parquet.schema.Type field, Place place, @Nullable Type wanted) {
        if (place.depth > FileType.MAX_DEPTH) {
            throw file.unsupported(place.path, "nested more than " + FileType.MAX_DEPTH + " deep");
        }
        // A field of nothing but NULLs is detected as INT64, so that gives way to any other file's type.
        Type kept = wanted == ScalarType.INT64 && mayWiden(place) ? null : wanted;
        return field.isRepetition(Repetition.REPEATED)
                ? array(place, kept, (element, type) -> single(field, element, type))
                : single(field, place, kept);
    }

    /** Whether the wanted type was only detected in other files, and is not the table's. */
    private boolean mayWiden(Place place) {
        return addsFields && reading.request().schema().column(place.column()).isEmpty();
    }

    private ParquetValue single(org.apache.parquet.schema.Type field, Place place, @Nullable Type wanted) {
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
                    ? ParquetValue.direct(ScalarType.INTERVAL, ValueSql.convert(place.sql, ScalarType.INTERVAL))
                    : struct(group, place, wanted, fields -> ParquetNames.of(group, fields));
        }
        if (collection && logical.equals(LogicalTypeAnnotation.listType())) {
            return list(group, place, wanted);
        }
        if (collection
                && logical.toString().startsWith("MAP")
                && !group.getType(0).isPrimitive()) {
            return map(group.getType(0).asGroupType(), place, wanted);
        }
        throw file.unsupported(place.path, logical.toString());
    }

    private ParquetValue scalar(PrimitiveType type, Place place, @Nullable Type wanted) {
        String name = ParquetScalars.describe(type);
        ScalarType natural = ParquetScalars.typeOf(type, reading.options().typed())
                .orElseThrow(() -> file.unsupported(place.path, name));
        Type target =
                wanted == null || (mayWiden(place) && ParquetScalars.isWider(type, natural, wanted)) ? natural : wanted;
        // Writers give this type to a column that has nothing but NULLs.
        if (name.equals("UNKNOWN")) {
            return ParquetValue.absent(target);
        }
        if (!(target instanceof ScalarType scalar)) {
            throw mismatch(place, name, target);
        }
        return ParquetScalars.read(place.sql, place.path, type, natural, scalar)
                .orElseThrow(() -> mismatch(place, name, target));
    }

    private ParquetValue struct(
            GroupType group, Place place, @Nullable Type wanted, Function<StructType, List<String>> names) {
        if (wanted != null && !(wanted instanceof StructType)) {
            throw mismatch(place, "group", wanted);
        }
        StructType fields = wanted == null ? StructType.of() : (StructType) wanted;
        return pack(
                place.sql + " IS NOT NULL",
                members(
                        group,
                        names.apply(fields),
                        place,
                        i -> "struct_extract_at(" + place.sql + ", " + (i + 1) + ")",
                        fields));
    }

    private static ParquetValue pack(String condition, List<Named> members) {
        String sql = IntStream.range(0, members.size())
                .mapToObj(i -> "f" + (i + 1) + " := " + members.get(i).value.sql())
                .collect(Collectors.joining(", ", "CASE WHEN " + condition + " THEN struct_pack(", ") END"));
        return new ParquetValue(
                structOf(members, ParquetValue::type),
                sql,
                structOf(members, ParquetValue::held),
                Conversion.ofFields(members.stream()
                        .map(member -> member.value.conversion())
                        .toList()));
    }

    private static StructType structOf(List<Named> members, Function<ParquetValue, Type> type) {
        return new StructType(members.stream()
                .map(member -> new StructType.Field(member.name, type.apply(member.value)))
                .toList());
    }

    /** Parquet's rules for older files say whether the repeated field is the element or holds it. */
    private ParquetValue list(GroupType list, Place place, @Nullable Type wanted) {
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
        Reader wrapped = (element, type) -> holdsElement && (type == null ? !infersLists : wraps(type, item))
                ? wrap(ParquetNames.of(item), "true", element, type, bare)
                : bare.read(element, type);
        return wrap(
                ParquetNames.of(repeated),
                place.sql + " IS NOT NULL",
                place,
                wanted,
                (inner, type) -> array(inner, type, wrapped));
    }

    /** Whether a wanted struct holds a list's element rather than being it. Writers differ on the element's name. */
    private static boolean wraps(Type type, org.apache.parquet.schema.Type item) {
        if (!(type instanceof StructType struct) || struct.fields().size() != 1) {
            return false;
        }
        String name = struct.fields().get(0).name();
        return name.equalsIgnoreCase(ParquetNames.of(item))
                || item.isPrimitive()
                || item.asGroupType().getFields().stream()
                        .noneMatch(field -> name.equalsIgnoreCase(ParquetNames.of(field)));
    }

    /** They differ on the names of a map's key and value too, which are then taken by place. */
    private static List<String> entryNames(GroupType entry, StructType wanted) {
        List<String> own = ParquetNames.of(entry, wanted);
        List<String> asked = foldedNames(wanted);
        return asked.size() == own.size() && own.stream().map(Names::fold).noneMatch(asked::contains) ? asked : own;
    }

    private ParquetValue map(GroupType entry, Place place, @Nullable Type wanted) {
        if (entry.getFieldCount() != 2) {
            throw file.unsupported(place.path, "MAP without values");
        }
        Place entries = new Place("map_entries(" + place.sql + ")", place.path, place.depth);
        Reader array = (inner, type) -> array(
                inner, type, (element, pair) -> struct(entry, element, pair, fields -> entryNames(entry, fields)));
        return (wanted == null ? reading.options().typed().mapsAsArrays() : wanted instanceof ArrayType)
                ? array.read(entries, wanted)
                : wrap(ParquetNames.of(entry), place.sql + " IS NOT NULL", entries, wanted, array);
    }

    /** A struct of one field. */
    private ParquetValue wrap(String name, String condition, Place place, @Nullable Type wanted, Reader content) {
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

    private ParquetValue array(Place place, @Nullable Type wanted, Reader elements) {
        if (wanted != null && !(wanted instanceof ArrayType)) {
            throw mismatch(place, "repeated", wanted);
        }
        String variable = "e" + place.depth;
        ParquetValue element =
                elements.read(place.inner(variable, ""), wanted == null ? null : ((ArrayType) wanted).element());
        if (element.type() instanceof ArrayType) {
            element = pack("true", List.of(new Named("list", element)));
        }
        return new ParquetValue(
                new ArrayType(element.type()),
                "list_transform(" + place.sql + ", lambda " + variable + ": " + element.sql() + ")",
                new ArrayType(element.held()),
                Conversion.ofElements(
                        place.path,
                        element.conversion(),
                        " With enable_list_inference false, each element gets a struct of its own, which can hold one."));
    }

    private CoppiceException mismatch(Place place, String found, Type wanted) {
        return file.failure(place.path, "Its Parquet type, " + found + ", does not match " + wanted.sql() + ".");
    }
}
