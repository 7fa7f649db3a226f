package dev.coppice.storage.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Vector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * A Parquet schema says how columns lie in Parquet. Every field is optional, so that relaxing a column changes nothing
 * in its files.
 *
 * @param scalarTypes the footer's note of each scalar's type in turn, since Parquet has no BIGNUMERIC or INTERVAL
 */
public record ParquetSchema(List<Column> columns, MessageType message, String scalarTypes) {
    public static final String SCALAR_TYPES = "coppice.types";

    public static ParquetSchema of(List<Column> columns) {
        if (columns.isEmpty()) {
            throw CoppiceException.invalid("A table without columns cannot hold rows");
        }
        List<String> scalars = new ArrayList<>();
        List<Type> fields = fields(columns, scalars);
        for (int i = 0; i < columns.size(); i++) {
            fields.set(i, fields.get(i).withId(columns.get(i).id()));
        }
        return new ParquetSchema(columns, new MessageType("coppice", fields), String.join(",", scalars));
    }

    /** Results may have names that are missing or repeated, which Parquet's readers cannot tell apart. */
    private static List<Type> fields(List<Column> siblings, List<String> scalars) {
        Set<String> taken = new HashSet<>(Set.of(""));
        List<Type> fields = new ArrayList<>();
        for (Column column : siblings) {
            String name = column.name();
            for (int number = fields.size() + 1; !taken.add(Names.fold(name)); number++) {
                name = "_field_" + number;
            }
            fields.add(field(name, column, 0, scalars));
        }
        return fields;
    }

    private static Type field(String name, Column column, int arrayDepth, List<String> scalars) {
        var type = column.type();
        for (int i = 0; i < arrayDepth; i++) {
            type = ((ArrayType) type).element();
        }
        if (type instanceof ScalarType scalar) {
            scalars.add(scalar.name());
            return scalar(scalar).named(name);
        }
        if (type instanceof ArrayType) {
            return Types.optionalList()
                    .element(field("element", column, arrayDepth + 1, scalars))
                    .named(name);
        }
        if (column.fields().isEmpty()) {
            throw CoppiceException.invalid("Unsupported empty struct type for field '" + column.name() + "'");
        }
        return Types.optionalGroup()
                .addFields(fields(column.fields(), scalars).toArray(Type[]::new))
                .named(name);
    }

    private static Types.Builder<?, ? extends Type> scalar(ScalarType type) {
        return switch (type) {
            case BOOL -> Types.optional(BOOLEAN);
            case INT64 -> Types.optional(INT64);
            // Under the older order, one NaN costs the whole column its page index.
            case FLOAT64 -> Types.optional(DOUBLE).columnOrder(ColumnOrder.ieee754TotalOrder());
            case NUMERIC ->
                Types.optional(FIXED_LEN_BYTE_ARRAY)
                        .length(Vector.Numerics.WIDTH)
                        .as(LogicalTypeAnnotation.decimalType(Decimals.scale(type), 38));
            case STRING, BIGNUMERIC -> Types.optional(BINARY).as(LogicalTypeAnnotation.stringType());
            case JSON -> Types.optional(BINARY).as(LogicalTypeAnnotation.jsonType());
            case BYTES -> Types.optional(BINARY);
            case DATE -> Types.optional(INT32).as(LogicalTypeAnnotation.dateType());
            case TIME -> Types.optional(INT64).as(LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS));
            case DATETIME -> Types.optional(INT64).as(LogicalTypeAnnotation.timestampType(false, TimeUnit.MICROS));
            case TIMESTAMP -> Types.optional(INT64).as(LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS));
            case INTERVAL ->
                Types.optionalGroup()
                        .addFields(
                                Types.required(INT32).named("months"),
                                Types.required(INT32).named("days"),
                                Types.required(INT64).named("micros"));
        };
    }
}
