package dev.coppice.format.avro;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.option.AvroTimes;
import dev.coppice.format.read.ColumnNames;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Gives columns the Avro schema that BigQuery would. An INTERVAL, which it has none for, is text. */
public final class AvroSchemas {
    static final String SQL_TYPE = "sqlType";
    static final String DISPLAY_NAME = "displayName";
    static final String DATETIME = "datetime";

    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");

    /** Which fields carry their column's name as an attribute. Only those can have a name that Avro forbids. */
    private enum DisplayNames {
        NONE,
        WHERE_NEEDED,
        ALL
    }

    private final AvroTimes times;
    private final DisplayNames displayNames;
    private int records;

    private AvroSchemas(AvroTimes times, DisplayNames displayNames) {
        this.times = times;
        this.displayNames = displayNames;
    }

    public static Schema forExport(List<Column> columns, AvroTimes times) {
        return new AvroSchemas(times, DisplayNames.WHERE_NEEDED).record("Root", columns);
    }

    /** @param displayNames whether a name that Avro forbids gives way to another, rather than being refused */
    public static Schema forReadSession(List<Column> columns, boolean displayNames) {
        return new AvroSchemas(AvroTimes.LOGICAL, displayNames ? DisplayNames.ALL : DisplayNames.NONE)
                .record("__root__", columns);
    }

    private Schema record(String name, List<Column> columns) {
        ColumnNames names = new ColumnNames();
        // Names that Avro allows are claimed first, so that no stand-in takes one.
        List<String> allowed = columns.stream()
                .map(column -> NAME.matcher(column.name()).matches() ? names.claim(column.name()) : "")
                .toList();
        List<Schema.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            String own = allowed.get(fields.size());
            fields.add(field(own.isEmpty() ? names.claim(standIn(column.name())) : own, column));
        }
        return Schema.createRecord(name, null, null, false, fields);
    }

    private String standIn(String name) {
        if (displayNames == DisplayNames.NONE) {
            throw CoppiceException.invalid("Avro does not allow the field name \"" + name
                    + "\". Set enable_display_name_attribute, or read in Arrow.");
        }
        String plain = name.replaceAll("\\W", "_");
        return NAME.matcher(plain).matches() ? plain : "_" + plain;
    }

    private Schema.Field field(String name, Column column) {
        Schema value = value(column.type(), column);
        String doc = column.description().isEmpty() ? null : column.description();
        Schema.Field field = column.required() || column.type() instanceof ArrayType
                ? new Schema.Field(name, value, doc)
                : new Schema.Field(
                        name,
                        Schema.createUnion(Schema.create(Schema.Type.NULL), value),
                        doc,
                        JsonProperties.NULL_VALUE);
        if (!name.equals(column.name()) || displayNames == DisplayNames.ALL) {
            field.addProp(DISPLAY_NAME, column.name());
        }
        return field;
    }

    private Schema value(Type type, Column column) {
        if (type instanceof ArrayType array) {
            return Schema.createArray(value(array.element(), column));
        }
        return type instanceof ScalarType scalar
                ? scalar(scalar, column.limits())
                : record("__s_" + records++, column.fields());
    }

    private Schema scalar(ScalarType type, @Nullable TypeLimits limits) {
        boolean logical = times == AvroTimes.LOGICAL;
        return switch (type) {
            case BOOL -> Schema.create(Schema.Type.BOOLEAN);
            case INT64 -> Schema.create(Schema.Type.LONG);
            case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
            case STRING -> Schema.create(Schema.Type.STRING);
            case BYTES -> Schema.create(Schema.Type.BYTES);
            case NUMERIC, BIGNUMERIC -> annotated(Schema.Type.BYTES, decimal(type, limits));
            case DATE -> logical ? annotated(Schema.Type.INT, LogicalTypes.date()) : text(type);
            case TIME -> logical ? annotated(Schema.Type.LONG, LogicalTypes.timeMicros()) : text(type);
            case DATETIME -> logical ? annotated(Schema.Type.STRING, new LogicalType(DATETIME)) : text(type);
            case TIMESTAMP ->
                times == AvroTimes.TEXT ? text(type) : annotated(Schema.Type.LONG, LogicalTypes.timestampMicros());
            case JSON, INTERVAL -> text(type);
        };
    }

    private static LogicalType decimal(ScalarType type, @Nullable TypeLimits limits) {
        return limits == null
                ? LogicalTypes.decimal(type == ScalarType.NUMERIC ? 38 : 77, Decimals.scale(type))
                : LogicalTypes.decimal(limits.size(), limits.scale());
    }

    private static Schema annotated(Schema.Type base, LogicalType logical) {
        return logical.addToSchema(Schema.create(base));
    }

    private static Schema text(ScalarType type) {
        Schema text = Schema.create(Schema.Type.STRING);
        text.addProp(SQL_TYPE, type.name());
        return text;
    }
}
