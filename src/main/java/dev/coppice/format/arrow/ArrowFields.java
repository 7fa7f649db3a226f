package dev.coppice.format.arrow;

import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.TypeLimits;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Gives columns the Arrow fields that BigQuery would. */
public final class ArrowFields {
    private static final Map<Type, String> EXTENSIONS = Map.of(
            ScalarType.DATETIME, "google:sqlType:datetime",
            ScalarType.INTERVAL, "google:sqlType:interval",
            ScalarType.JSON, "google:sqlType:json");

    private ArrowFields() {}

    public static Schema schemaOf(List<Column> columns) {
        return new Schema(of(columns));
    }

    private static List<Field> of(List<Column> columns) {
        return columns.stream().map(ArrowFields::of).toList();
    }

    /** An array is never NULL, and bears the metadata of its elements. */
    private static Field of(Column column) {
        if (!(column.type() instanceof ArrayType array)) {
            return field(column.name(), !column.required(), column.type(), column, metadataOf(column.type()));
        }
        return new Field(
                column.name(),
                new FieldType(false, ArrowType.List.INSTANCE, null, metadataOf(array.element())),
                List.of(field("item", true, array.element(), column, Map.of())));
    }

    private static Field field(String name, boolean nullable, Type type, Column column, Map<String, String> metadata) {
        ArrowType arrow =
                type instanceof ScalarType scalar ? typeOf(scalar, column.limits()) : ArrowType.Struct.INSTANCE;
        return new Field(name, new FieldType(nullable, arrow, null, metadata), of(column.fields()));
    }

    private static Map<String, String> metadataOf(Type type) {
        String extension = EXTENSIONS.get(type);
        return extension == null ? Map.of() : Map.of(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME, extension);
    }

    private static ArrowType typeOf(ScalarType type, @Nullable TypeLimits limits) {
        return switch (type) {
            case BOOL -> ArrowType.Bool.INSTANCE;
            case INT64 -> new ArrowType.Int(Long.SIZE, true);
            case FLOAT64 -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case STRING, JSON -> ArrowType.Utf8.INSTANCE;
            case BYTES -> ArrowType.Binary.INSTANCE;
            case NUMERIC -> decimal(limits == null ? new TypeLimits(38, Decimals.scale(type)) : limits, 128);
            case BIGNUMERIC -> decimal(limits == null ? new TypeLimits(76, Decimals.scale(type)) : limits, 256);
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
            case DATETIME -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
            case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
        };
    }

    private static ArrowType decimal(TypeLimits limits, int bits) {
        return new ArrowType.Decimal(limits.size(), limits.scale(), bits);
    }
}
