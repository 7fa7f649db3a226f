package dev.coppice.engine.duckdb;

import dev.coppice.engine.duckdb.internal.DecimalBytes;
import dev.coppice.engine.duckdb.internal.DuckDbTypes;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.io.File;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Quotes values and paths for DuckDB's SQL, which they enter in no other way. */
public final class DuckDbText {
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[]");

    private DuckDbText() {}

    public static String string(String text) {
        // DuckDB's parser would take a NUL for the end of the statement.
        return text.indexOf('\0') < 0 ? "'" + text.replace("'", "''") + "'" : "decode(" + blob(Bytes.utf8(text)) + ")";
    }

    /** A path that a reader takes for exactly one file, not for a pattern. */
    public static String path(Path file) {
        String name = file.toString();
        // No pattern can match a backslash in a name. DuckDB takes one that matches nothing for a plain path.
        boolean plain = File.separatorChar == '/' && name.contains("\\");
        return string(plain ? name : GLOB_CHARACTER.matcher(name).replaceAll("[$0]"));
    }

    /** @param hasFloats whether any are read: a footer's bounds leave NaN out, which DuckDB forgets unless it is told */
    public static String parquet(List<Path> files, boolean hasFloats) {
        return files.stream().map(DuckDbText::path).collect(Collectors.joining(", ", "read_parquet([", "]"))
                + ", hive_partitioning = false" + (hasFloats ? ", can_have_nan = true)" : ")");
    }

    /** The value, of exactly the type that {@code DuckDbTypes} gives. */
    static String literal(Type type, @Nullable Object value) {
        if (value == null) {
            return "NULL::" + DuckDbTypes.name(type);
        }
        if (type instanceof StructType struct) {
            return ValueSql.struct(
                    struct, i -> literal(struct.typeAt(i), Values.parts(value).get(i)));
        }
        if (type instanceof ArrayType array) {
            List<@Nullable Object> elements = Values.parts(value);
            return elements.isEmpty()
                    ? "[]::" + DuckDbTypes.name(type)
                    : elements.stream()
                            .map(element -> literal(array.element(), element))
                            .collect(Collectors.joining(", ", "[", "]"));
        }
        return scalar((ScalarType) type, value);
    }

    private static String scalar(ScalarType type, Object value) {
        return switch (type) {
            case BOOL -> value.toString();
            case INT64 -> (Long) value >= 0 ? value + "::BIGINT" : cast(value, type);
            case FLOAT64, DATE, TIME -> cast(value, type);
            case NUMERIC -> cast(((BigDecimal) value).toPlainString(), type);
            case BIGNUMERIC -> cast(DecimalBytes.unscaled(value, DuckDbTypes.BIGNUMERIC_SCALE), type);
            case STRING, JSON -> string((String) value) + "::VARCHAR";
            case BYTES -> blob((Bytes) value);

            case DATETIME, TIMESTAMP -> "make_timestamp(" + type.toLong(value) + ")";
            case INTERVAL -> {
                Interval interval = (Interval) value;
                yield cast(interval.months() + " mon " + interval.days() + " day " + interval.micros() + " us", type);
            }
        };
    }

    private static String cast(Object plainText, ScalarType type) {
        return "'" + plainText + "'::" + DuckDbTypes.name(type);
    }

    private static String blob(Bytes bytes) {
        return "unhex('" + HexFormat.of().formatHex(bytes.array()) + "')";
    }
}
