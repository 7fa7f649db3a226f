package dev.coppice.transfer.read;

import dev.coppice.engine.duckdb.DuckDbTypes;
import dev.coppice.model.ScalarType;
import dev.coppice.model.text.Decimals;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Which type each of Parquet's primitive types becomes, and which others it can. */
final class ParquetScalars {
    /** DuckDB would round a wider decimal to a float. */
    private static final int MAX_PRECISION = 38;

    private static final Set<ScalarType> INSTANTS = Set.of(ScalarType.DATETIME, ScalarType.TIMESTAMP);

    private ParquetScalars() {}

    static String describe(PrimitiveType type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        return logical == null ? type.getPrimitiveTypeName().name() : logical.toString();
    }

    /** Empty if it has no counterpart. */
    static Optional<ScalarType> typeOf(PrimitiveType type, ReadOptions.Parquet options) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return options.decimalTypes().stream()
                    .filter(target -> holds(target, decimal))
                    .findFirst();
        }
        if (logical instanceof TimestampLogicalTypeAnnotation || logical instanceof TimeLogicalTypeAnnotation) {
            return Optional.of(logical instanceof TimeLogicalTypeAnnotation ? ScalarType.TIME : ScalarType.TIMESTAMP);
        }
        return switch (describe(type)) {
            case "STRING" -> Optional.of(ScalarType.STRING);
            case "JSON" -> Optional.of(ScalarType.JSON);
            case "ENUM" -> Optional.of(options.enumAsString() ? ScalarType.STRING : ScalarType.BYTES);
            case "DATE" -> Optional.of(ScalarType.DATE);
            case "FLOAT16" -> Optional.of(ScalarType.FLOAT64);
            case "INTERVAL" -> Optional.empty();
            default -> isGeographic(type) ? Optional.empty() : Optional.of(physical(type));
        };
    }

    private static boolean isGeographic(PrimitiveType type) {
        return describe(type).startsWith("GEO");
    }

    private static ScalarType physical(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> ScalarType.BOOL;
            case INT32, INT64 -> ScalarType.INT64;
            case INT96 -> ScalarType.TIMESTAMP;
            case FLOAT, DOUBLE -> ScalarType.FLOAT64;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> ScalarType.BYTES;
        };
    }

    private static boolean holds(ScalarType target, DecimalLogicalTypeAnnotation decimal) {
        boolean fitsNumeric = decimal.getScale() <= Decimals.scale(ScalarType.NUMERIC)
                && decimal.getPrecision() - decimal.getScale() <= MAX_PRECISION - Decimals.scale(ScalarType.NUMERIC);
        return decimal.getPrecision() <= MAX_PRECISION && (target != ScalarType.NUMERIC || fitsNumeric);
    }

    /** DuckDB's SQL for a value of {@code type}, whose counterpart is {@code natural}, as a {@code wanted}; empty if it cannot be one. */
    static Optional<String> convert(String sql, PrimitiveType type, ScalarType natural, ScalarType wanted) {
        String name = describe(type);
        boolean text = Set.of("STRING", "ENUM", "JSON").contains(name);
        if (name.equals("UNKNOWN")) {
            return Optional.of("NULL::" + DuckDbTypes.name(wanted));
        }
        if (name.equals("UUID") && wanted == ScalarType.BYTES) {
            return Optional.of("unhex(replace(" + sql + "::VARCHAR, '-', ''))");
        }
        if (text && wanted == ScalarType.BYTES) {
            return Optional.of("encode(" + sql + "::VARCHAR)");
        }
        if (!text && !name.equals("UUID") && natural == ScalarType.BYTES && wanted == ScalarType.STRING) {
            return Optional.of("decode(" + sql + ")");
        }
        if (INSTANTS.contains(natural) && INSTANTS.contains(wanted)) {
            return Optional.of(DuckDbTypes.convert(sql, ScalarType.TIMESTAMP));
        }
        boolean exactNumber = natural == ScalarType.INT64 || name.startsWith("DECIMAL");
        boolean allowed = natural == wanted
                || (exactNumber && wanted.isNumber() && wanted != ScalarType.INT64)
                || (wanted == ScalarType.STRING && (text || name.equals("UUID") || name.startsWith("DECIMAL")))
                || (text && (wanted == ScalarType.JSON || wanted == ScalarType.BIGNUMERIC));
        return allowed ? Optional.of(DuckDbTypes.convert(sql, wanted)) : Optional.empty();
    }
}
