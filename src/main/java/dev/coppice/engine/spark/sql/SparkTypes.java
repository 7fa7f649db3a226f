package dev.coppice.engine.spark.sql;

import dev.coppice.engine.render.Dialect;
import dev.coppice.metadata.Column;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * How each type is held in Spark. A TIME is its microseconds, an INTERVAL is a struct of its three parts, and a
 * BIGNUMERIC is bytes that sort as the numbers do. Struct fields are named by their place.
 *
 * <p>Values enter and leave Java with every date and time as a TIMESTAMP_NTZ. The others would pass through
 * {@code java.sql}'s classes, which have the JVM's zone and lack ten days of 1582.
 */
final class SparkTypes {
    static final StructType INTERVAL_PARTS = StructType.of(
            new StructType.Field("months", ScalarType.INT64),
            new StructType.Field("days", ScalarType.INT64),
            new StructType.Field("micros", ScalarType.INT64));

    private SparkTypes() {}

    static String name(Type type) {
        return of(type, false).catalogString();
    }

    /** The type in which values enter and leave Java. */
    static DataType exchanged(Type type) {
        return of(exchangedAs(type), false);
    }

    static String toJava(String sql, Type type) {
        return exchangedAs(type).equals(type) ? sql : "CAST(" + sql + " AS " + name(exchangedAs(type)) + ")";
    }

    static String fromJava(String sql, Type type) {
        return exchangedAs(type).equals(type) ? sql : "CAST(" + sql + " AS " + name(type) + ")";
    }

    private static Type exchangedAs(Type type) {
        return replace(
                type, leaf -> leaf == ScalarType.DATE || leaf == ScalarType.TIMESTAMP ? ScalarType.DATETIME : leaf);
    }

    /** The type of the values that a file has for a column of this type. */
    static Type storedAs(Type type) {
        return replace(type, leaf -> leaf == ScalarType.BIGNUMERIC ? ScalarType.STRING : leaf);
    }

    /** The schema by which Spark finds columns in a file, which have the types that they are stored as. */
    static org.apache.spark.sql.types.StructType schemaOf(List<Column> columns) {
        return DataTypes.createStructType(columns.stream()
                .map(column -> field(column.name(), of(column.type(), true)))
                .toList());
    }

    /** Spark would take 1 DAY and 24 HOUR for different. */
    static void requireComparable(Type type) {
        if (holdsInterval(type)) {
            throw new Refusal("comparing, sorting or grouping INTERVAL values");
        }
    }

    static boolean holdsInterval(Type type) {
        return !replace(type, leaf -> leaf == ScalarType.INTERVAL ? INTERVAL_PARTS : leaf)
                .equals(type);
    }

    private static Type replace(Type type, Function<ScalarType, Type> change) {
        if (type instanceof ArrayType array) {
            return new ArrayType(replace(array.element(), change));
        }
        if (type instanceof StructType struct) {
            return new StructType(struct.fields().stream()
                    .map(field -> new StructType.Field(field.name(), replace(field.type(), change)))
                    .toList());
        }
        return change.apply((ScalarType) type);
    }

    /** @param named whether fields have their own names, as they do in a file */
    private static DataType of(Type type, boolean named) {
        if (type instanceof ArrayType array) {
            return DataTypes.createArrayType(of(array.element(), named));
        }
        if (type instanceof StructType struct) {
            List<StructType.Field> fields = heldFields(struct);
            return DataTypes.createStructType(IntStream.range(0, fields.size())
                    .mapToObj(i -> field(
                            named ? fields.get(i).name() : Dialect.fieldName(i),
                            of(fields.get(i).type(), named)))
                    .toList());
        }
        return switch ((ScalarType) type) {
            case BOOL -> DataTypes.BooleanType;
            case INT64, TIME -> DataTypes.LongType;
            case NUMERIC -> DataTypes.createDecimalType(38, Decimals.scale(ScalarType.NUMERIC));
            case FLOAT64 -> DataTypes.DoubleType;
            case STRING, JSON -> DataTypes.StringType;
            case BYTES, BIGNUMERIC -> DataTypes.BinaryType;
            case DATE -> DataTypes.DateType;
            case DATETIME -> DataTypes.TimestampNTZType;
            case TIMESTAMP -> DataTypes.TimestampType;
            case INTERVAL -> of(INTERVAL_PARTS, named);
        };
    }

    /** Spark's SQL has no way to write a struct with no fields, so that holds a NULL. */
    static List<StructType.Field> heldFields(StructType struct) {
        return struct.fields().isEmpty() ? List.of(new StructType.Field("", ScalarType.BOOL)) : struct.fields();
    }

    private static StructField field(String name, DataType type) {
        return DataTypes.createStructField(name, type, true);
    }
}
