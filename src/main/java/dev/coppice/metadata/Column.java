package dev.coppice.metadata;

import dev.coppice.common.CoppiceException;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Describes a table's column, or a field inside one, under an id that outlasts a change of name.
 *
 * @param id never reused within a table, and the Parquet field id, so that a rename or a drop rewrites no file; in a
 *     field, its place from 1
 * @param limits the parameters of its type, or of its elements' type
 * @param defaultValue the SQL text of its default
 * @param fields the fields of a struct, or of an array's structs
 * @param rounding how a decimal is cut to the scale of its limits, if that has been set
 * @param policyTag restricts the column that it is on, or in. In a schema that a request states, empty text asks for none.
 */
public record Column(
        int id,
        String name,
        Type type,
        boolean required,
        String description,
        @Nullable TypeLimits limits,
        @Nullable String defaultValue,
        List<Column> fields,
        @Nullable Rounding rounding,
        @Nullable String policyTag)
        implements Serializable {

    /** The hidden, stored column of a table that is partitioned by ingestion time. */
    public static final Column PARTITION_TIME = of(1_000_000, "_PARTITIONTIME", ScalarType.TIMESTAMP);

    /** Not stored: the file that a row is in. For a stored table it is the {@link DataFile#path()}. */
    public static final Column FILE_NAME = of(-1, "_FILE_NAME", ScalarType.STRING);

    /** Not stored: a row's place in its file, from 0. */
    public static final Column FILE_ROW = of(-2, "_FILE_ROW", ScalarType.INT64);

    public Column {
        fields = List.copyOf(fields);
    }

    public static Column of(int id, String name, Type type) {
        return new Column(id, name, type, false, "", null, null, fieldsOf(type), null, null);
    }

    private static List<Column> fieldsOf(Type type) {
        if (type instanceof ArrayType array) {
            return fieldsOf(array.element());
        }
        if (!(type instanceof StructType struct)) {
            return List.of();
        }
        return IntStream.range(0, struct.fields().size())
                .mapToObj(i -> of(i + 1, struct.fields().get(i).name(), struct.typeAt(i)))
                .toList();
    }

    /** Whether {@code *} leaves it out and reading it is free. */
    public boolean isPseudo() {
        return id < 0 || id >= PARTITION_TIME.id;
    }

    public Column withId(int newId) {
        return new Column(newId, name, type, required, description, limits, defaultValue, fields, rounding, policyTag);
    }

    public Column withName(String newName) {
        return new Column(id, newName, type, required, description, limits, defaultValue, fields, rounding, policyTag);
    }

    public Column withRequired(boolean nowRequired) {
        return new Column(id, name, type, nowRequired, description, limits, defaultValue, fields, rounding, policyTag);
    }

    public Column withDescription(String newDescription) {
        return new Column(id, name, type, required, newDescription, limits, defaultValue, fields, rounding, policyTag);
    }

    public Column withLimits(@Nullable TypeLimits newLimits) {
        return new Column(id, name, type, required, description, newLimits, defaultValue, fields, rounding, policyTag);
    }

    public Column withDefaultValue(@Nullable String sql) {
        return new Column(id, name, type, required, description, limits, sql, fields, rounding, policyTag);
    }

    public Column withRounding(@Nullable Rounding newRounding) {
        if (newRounding != null && !isDecimal()) {
            throw CoppiceException.invalid(
                    "Field " + name + " cannot have a rounding mode, because it is not NUMERIC or BIGNUMERIC");
        }
        return new Column(id, name, type, required, description, limits, defaultValue, fields, newRounding, policyTag);
    }

    public Column withPolicyTag(@Nullable String tag) {
        return new Column(id, name, type, required, description, limits, defaultValue, fields, rounding, tag);
    }

    /** An array of what this describes. */
    public Column repeated() {
        return new Column(id, name, new ArrayType(type), false, description, limits, null, fields, rounding, policyTag);
    }

    /** With the other's type and limits, and its rounding mode if it has one. Its fields follow by {@link #withFields}. */
    public Column withTypeOf(Column other) {
        Rounding kept = other.rounding == null && other.isDecimal() ? rounding : other.rounding;
        return new Column(
                id, name, other.type, required, description, other.limits, defaultValue, fields, kept, policyTag);
    }

    /** Whether it, or its elements, are NUMERIC or BIGNUMERIC. */
    public boolean isDecimal() {
        Type element = type instanceof ArrayType array ? array.element() : type;
        return element == ScalarType.NUMERIC || element == ScalarType.BIGNUMERIC;
    }

    /** Its own, or none. */
    public List<String> policyTags() {
        return policyTag == null || policyTag.isEmpty() ? List.of() : List.of(policyTag);
    }

    /** Whether it, or a field inside it, has a policy tag. */
    public boolean isTagged() {
        return !policyTags().isEmpty() || (!fields.isEmpty() && fields.stream().anyMatch(Column::isTagged));
    }

    /** This struct, or array of structs, with other fields. Its type follows them. */
    public Column withFields(List<Column> newFields) {
        Type struct = new StructType(newFields.stream()
                .map(field -> new StructType.Field(field.name, field.type))
                .toList());
        Type newType = type instanceof ArrayType ? new ArrayType(struct) : struct;
        return new Column(
                id, name, newType, required, description, limits, defaultValue, newFields, rounding, policyTag);
    }

    /** The type that makes a row an object. */
    public static StructType rowType(List<Column> columns) {
        return new StructType(columns.stream()
                .map(column -> new StructType.Field(column.name(), column.type()))
                .toList());
    }
}
