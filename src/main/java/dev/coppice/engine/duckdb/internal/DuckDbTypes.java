package dev.coppice.engine.duckdb.internal;

import dev.coppice.engine.render.Dialect;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Maps each type to the DuckDB type that holds its values. A TIMESTAMP is a plain one in UTC, since DuckDB's zoned type
 * goes through ICU for everything. A BIGNUMERIC is the integer 10^38 times its value, which DuckDB compares, sorts and
 * sums exactly. Struct fields are named by their place.
 */
public final class DuckDbTypes {
    public static final int NUMERIC_SCALE = 9;
    public static final int BIGNUMERIC_SCALE = 38;

    private DuckDbTypes() {}

    /** @param id DuckDB's number for the type in its C API */
    private record Scalar(String name, int id, int width) {}

    private static Scalar scalar(ScalarType type) {
        return switch (type) {
            case BOOL -> new Scalar("BOOLEAN", 1, 1);
            case INT64 -> new Scalar("BIGINT", 5, 8);
            case FLOAT64 -> new Scalar("DOUBLE", 11, 8);
            case DATETIME, TIMESTAMP -> new Scalar("TIMESTAMP", 12, 8);
            case DATE -> new Scalar("DATE", 13, 4);
            case TIME -> new Scalar("TIME", 14, 8);
            case INTERVAL -> new Scalar("INTERVAL", 15, 16);
            case STRING, JSON -> new Scalar("VARCHAR", 17, 16);
            case BYTES -> new Scalar("BLOB", 18, 16);
            case NUMERIC -> new Scalar("DECIMAL(38,9)", 19, 16);
            case BIGNUMERIC -> new Scalar("BIGNUM", 35, 16);
        };
    }

    /** The type in DuckDB's SQL. */
    public static String name(Type type) {
        if (type instanceof ArrayType array) {
            return name(array.element()) + "[]";
        }
        if (type instanceof StructType struct) {
            List<Type> fields = heldFields(struct);
            return IntStream.range(0, fields.size())
                    .mapToObj(i -> Dialect.fieldName(i) + " " + name(fields.get(i)))
                    .collect(Collectors.joining(", ", "STRUCT(", ")"));
        }
        return scalar((ScalarType) type).name;
    }

    /** DuckDB wants at least one field, so a struct with none holds a NULL. */
    static List<Type> heldFields(StructType struct) {
        return struct.fields().isEmpty()
                ? List.of(ScalarType.BOOL)
                : struct.fields().stream().map(StructType.Field::type).toList();
    }

    /** The bytes that one value takes in a vector. A list's are an offset and a length. */
    public static int width(Type type) {
        return type instanceof ScalarType scalar ? scalar(scalar).width : 16;
    }

    /** Whether a value has nothing beyond its {@link #width}. */
    public static boolean hasFixedSize(Type type) {
        return type instanceof ScalarType scalar
                && switch (scalar) {
                    case STRING, BYTES, JSON, BIGNUMERIC -> false;
                    case BOOL, INT64, NUMERIC, FLOAT64, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL -> true;
                };
    }

    /** The type for the C API. The caller destroys it. */
    static ByteBuffer create(Type type) {
        if (type instanceof ScalarType scalar) {
            return scalar == ScalarType.NUMERIC
                    ? CApi.CREATE_DECIMAL_TYPE.pointer(38, NUMERIC_SCALE)
                    : CApi.CREATE_LOGICAL_TYPE.pointer(scalar(scalar).id);
        }
        List<Type> members = type instanceof ArrayType array ? List.of(array.element()) : heldFields((StructType) type);
        ByteBuffer[] created = members.stream().map(DuckDbTypes::create).toArray(ByteBuffer[]::new);
        byte[][] names = new byte[created.length][];
        Arrays.setAll(names, i -> Dialect.fieldName(i).getBytes(StandardCharsets.UTF_8));
        ByteBuffer whole = type instanceof ArrayType
                ? CApi.CREATE_LIST_TYPE.pointer(created[0])
                : CApi.CREATE_STRUCT_TYPE.pointer(created, names);
        for (ByteBuffer member : created) {
            CApi.DESTROY_LOGICAL_TYPE.call(member);
        }
        return whole;
    }
}
