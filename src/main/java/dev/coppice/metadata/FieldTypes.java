package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Spells a column's type and mode in the words of the API, schema files and the console's Schema tab. */
public final class FieldTypes {

    /** The API still uses the names of legacy SQL for the types that had one. */
    private static final Map<Type, String> LEGACY_NAMES =
            Map.of(ScalarType.INT64, "INTEGER", ScalarType.FLOAT64, "FLOAT", ScalarType.BOOL, "BOOLEAN");

    private FieldTypes() {}

    /** INTEGER, FLOAT, BOOLEAN, RECORD and so on. For an array, that of its elements. */
    public static String name(Type type) {
        if (type instanceof ArrayType array) {
            return name(array.element());
        }
        if (type instanceof StructType) {
            return "RECORD";
        }
        return LEGACY_NAMES.getOrDefault(type, type.sql());
    }

    public static String mode(Column column) {
        if (column.type() instanceof ArrayType) {
            return "REPEATED";
        }
        return column.required() ? "REQUIRED" : "NULLABLE";
    }

    /** Words how a stated column differs from one of the same name, in its type or in being repeated. */
    public static Optional<String> difference(Column old, Column stated) {
        if (!name(old.type()).equals(name(stated.type()))) {
            return Optional.of("has changed type from " + name(old.type()) + " to " + name(stated.type()));
        }
        return old.type() instanceof ArrayType == stated.type() instanceof ArrayType
                ? Optional.empty()
                : Optional.of("has changed mode from " + mode(old) + " to " + mode(stated));
    }

    /** A column from those words, in any letter case. Only a RECORD has fields. */
    public static Column column(String name, String typeName, String mode, List<Column> fields) {
        boolean record = typeName.equalsIgnoreCase("RECORD") || typeName.equalsIgnoreCase("STRUCT");
        if (record == fields.isEmpty()) {
            throw CoppiceException.invalid(
                    "Field " + name + " is type " + typeName + " but has " + (record ? "no schema" : "fields"));
        }
        Type element = record
                ? StructType.of()
                : scalar(typeName)
                        .orElseThrow(() -> CoppiceException.invalid(
                                "Field " + name + " has the type " + typeName + ", which is not supported"));
        Column column = switch (mode.toUpperCase(Locale.ROOT)) {
            case "", "NULLABLE" -> Column.of(0, name, element);
            case "REQUIRED" -> Column.of(0, name, element).withRequired(true);
            case "REPEATED" -> Column.of(0, name, new ArrayType(element));
            default -> throw CoppiceException.invalid("Invalid value for mode: " + mode + " is not a valid value");
        };
        return record ? column.withFields(Schema.of(fields).columns()) : column;
    }

    public static Optional<ScalarType> scalar(String typeName) {
        return ScalarType.named(typeName.equalsIgnoreCase("FLOAT") ? "FLOAT64" : typeName);
    }
}
