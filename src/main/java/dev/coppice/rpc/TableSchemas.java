package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.TableFieldSchema;
import com.google.cloud.bigquery.storage.v1.TableSchema;
import com.google.common.base.Strings;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FieldTypes;
import dev.coppice.metadata.Schema;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import java.util.List;

/** Spells a table's schema as the Write API does. */
final class TableSchemas {
    private TableSchemas() {}

    static TableSchema of(Schema schema) {
        return TableSchema.newBuilder().addAllFields(fields(schema.columns())).build();
    }

    private static List<TableFieldSchema> fields(List<Column> columns) {
        return columns.stream().map(TableSchemas::field).toList();
    }

    private static TableFieldSchema field(Column column) {
        TableFieldSchema.Builder field = TableFieldSchema.newBuilder()
                .setName(column.name())
                .setType(typeOf(column.type()))
                .setMode(TableFieldSchema.Mode.valueOf(FieldTypes.mode(column)))
                .addAllFields(fields(column.fields()))
                .setDescription(column.description())
                .setDefaultValueExpression(Strings.nullToEmpty(column.defaultValue()));
        TypeLimits limits = column.limits();
        if (limits != null && column.isDecimal()) {
            field.setPrecision(limits.size()).setScale(limits.scale());
        } else if (limits != null) {
            field.setMaxLength(limits.size());
        }
        return field.build();
    }

    private static TableFieldSchema.Type typeOf(Type type) {
        if (type instanceof ArrayType array) {
            return typeOf(array.element());
        }
        if (type instanceof StructType) {
            return TableFieldSchema.Type.STRUCT;
        }
        return type == ScalarType.FLOAT64 ? TableFieldSchema.Type.DOUBLE : TableFieldSchema.Type.valueOf(type.sql());
    }
}
