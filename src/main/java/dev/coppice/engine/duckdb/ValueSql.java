package dev.coppice.engine.duckdb;

import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.engine.render.Dialect;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes DuckDB's SQL that takes values apart, puts them together, and converts them from a file's form. */
public final class ValueSql {
    private ValueSql() {}

    /**
     * SQL that brings a column of a file to the form in which its type is held. The column may have a narrower type, a
     * time zone, or other names for its fields, which are taken by place. A BIGNUMERIC may be text or a decimal, and an
     * INTERVAL is a struct of months, days and microseconds.
     */
    public static String convert(String column, Type type) {
        if (type instanceof ArrayType array) {
            return isCast(array)
                    ? column + "::" + unnamed(array) + "::" + DuckDbTypes.name(array)
                    : mapElements(column, element -> convert(element, array.element()));
        }
        if (type instanceof StructType struct) {
            return mapStruct(column, struct, i -> convert(fieldAt(column, i), struct.typeAt(i)));
        }
        return switch ((ScalarType) type) {
            case TIMESTAMP -> "make_timestamp(epoch_us(" + column + "))";
            case BIGNUMERIC -> JavaFunctions.parseBigNumeric(column + "::VARCHAR");
            case INTERVAL ->
                "(to_months(" + fieldAt(column, 0) + ") + to_days(" + fieldAt(column, 1) + ") + to_microseconds("
                        + fieldAt(column, 2) + "))";
            case BOOL, INT64, NUMERIC, FLOAT64, STRING, BYTES, DATE, TIME, DATETIME, JSON ->
                column + "::" + DuckDbTypes.name(type);
        };
    }

    /**
     * Whether a cast converts it, which copies nothing from an array whose values are right already. A struct outside an
     * array gets none: DuckDB would push the cast of an inner one into its Parquet reader, which fails on a tuple.
     */
    private static boolean isCast(Type type) {
        if (type instanceof ArrayType array) {
            return isCast(array.element());
        }
        return type instanceof StructType struct
                ? !struct.fields().isEmpty() && struct.fields().stream().allMatch(field -> isCast(field.type()))
                : type != ScalarType.TIMESTAMP && type != ScalarType.BIGNUMERIC && type != ScalarType.INTERVAL;
    }

    /** DuckDB casts a struct to another by the fields' names, but to and from a tuple by their places. */
    private static String unnamed(Type type) {
        if (type instanceof ArrayType array) {
            return unnamed(array.element()) + "[]";
        }
        return type instanceof StructType struct
                ? struct.fields().stream()
                        .map(field -> unnamed(field.type()))
                        .collect(Collectors.joining(", ", "TUPLE(", ")"))
                : DuckDbTypes.name(type);
    }

    /** A timestamp in nanoseconds, cut to the microsecond before. DuckDB would round, and takes the extremes for infinities. */
    public static String cutNanoseconds(String column) {
        String nanos = "epoch_ns(" + column + ")";
        return "make_timestamp(coalesce(" + nanos + " // 1000 - (" + nanos + " % 1000 < 0)::BIGINT, CASE " + column
                + "::VARCHAR WHEN 'infinity' THEN " + Long.MAX_VALUE / 1000 + " WHEN '-infinity' THEN "
                + Math.floorDiv(-Long.MAX_VALUE, 1000) + " END))";
    }

    static String fieldAt(String struct, int index) {
        return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
    }

    /** An array with each element changed. The change may refer to nothing but the element. */
    static String mapElements(String array, UnaryOperator<String> change) {
        return "list_transform(" + array + ", lambda e: " + change.apply("e") + ")";
    }

    /** A struct of the given fields, or NULL where the source is. */
    static String mapStruct(String source, StructType type, IntFunction<String> fields) {
        return "CASE WHEN " + source + " IS NOT NULL THEN " + struct(type, fields) + " END";
    }

    static String struct(StructType type, IntFunction<String> fields) {
        return struct(IntStream.range(0, type.fields().size()).mapToObj(fields).toList());
    }

    static String struct(List<String> fields) {
        List<String> held = fields.isEmpty() ? List.of("NULL::BOOLEAN") : fields;
        return IntStream.range(0, held.size())
                .mapToObj(i -> Dialect.fieldName(i) + " := " + held.get(i))
                .collect(Collectors.joining(", ", "struct_pack(", ")"));
    }
}
