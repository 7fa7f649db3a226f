package dev.coppice.format.parquet;

import dev.coppice.common.CoppiceException;
import dev.coppice.engine.duckdb.ValueSql;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.format.read.ReadOptions;
import dev.coppice.format.typed.Conversion;
import dev.coppice.format.typed.ExactNumbers;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.JsonText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Which type each of Parquet's primitive types becomes, and which others it can. */
final class ParquetScalars {
    /** Of DuckDB's decimals. */
    private static final int DIGITS = 38;

    private static final Set<String> TEXTS = Set.of("STRING", "ENUM", "JSON");

    private static final Set<ScalarType> INSTANTS = Set.of(ScalarType.DATETIME, ScalarType.TIMESTAMP);

    private ParquetScalars() {}

    /** @param type the counterpart of {@code stored} */
    static boolean isWider(PrimitiveType stored, ScalarType type, Type other) {
        return ExactNumbers.isWider(
                type, stored.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation, other);
    }

    static String describe(PrimitiveType type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        return logical == null ? type.getPrimitiveTypeName().name() : logical.toString();
    }

    /** Empty if it has no counterpart. */
    static Optional<ScalarType> typeOf(PrimitiveType type, ReadOptions.Typed options) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return Optional.of(ExactNumbers.typeFor(
                    decimal.getPrecision(), decimal.getScale(), options.decimalTypesOr(ScalarType.NUMERIC)));
        }
        return describe(type).equals("ENUM") && options.enumAsString() ? Optional.of(ScalarType.STRING) : typeOf(type);
    }

    /** Of any but a decimal. */
    private static Optional<ScalarType> typeOf(PrimitiveType type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof TimestampLogicalTypeAnnotation || logical instanceof TimeLogicalTypeAnnotation) {
            return Optional.of(logical instanceof TimeLogicalTypeAnnotation ? ScalarType.TIME : ScalarType.TIMESTAMP);
        }
        return switch (describe(type)) {
            case "STRING" -> Optional.of(ScalarType.STRING);
            case "JSON" -> Optional.of(ScalarType.JSON);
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
        return ExactNumbers.holds(target, decimal.getPrecision(), decimal.getScale());
    }

    static boolean isWideDecimal(PrimitiveType type) {
        return type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal
                && decimal.getPrecision() > DIGITS;
    }

    static boolean isNanoseconds(PrimitiveType type) {
        return describe(type).contains("(NANOS,");
    }

    /** Whether an engine's scan makes a {@code wanted} of it unaided, provided that the value is in range. */
    static boolean isPlain(PrimitiveType type, Type wanted) {
        if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
            return wanted instanceof ScalarType target
                    && target.isNumber()
                    && holds(target, decimal)
                    && !isWideDecimal(type);
        }
        return !describe(type).matches("JSON|UUID|ENUM|UNKNOWN|TIME\\(NANOS.*")
                && typeOf(type).equals(Optional.of(wanted));
    }

    /** Whether a plain value may be out of the range of {@code wanted}. */
    static boolean mayOverflow(PrimitiveType type, Type wanted) {
        return describe(type).equals("INTEGER(64,false)")
                || wanted == ScalarType.DATE
                || wanted == ScalarType.TIME
                || (wanted == ScalarType.TIMESTAMP && !isNanoseconds(type));
    }

    /**
     * A value of {@code type}, whose counterpart is {@code natural}, as a {@code wanted}; empty if it cannot be one.
     *
     * @param column its name for the user
     */
    static Optional<ParquetValue> read(
            String sql, String column, PrimitiveType type, ScalarType natural, ScalarType wanted) {
        if (type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal) {
            return (wanted.isNumber() && wanted != ScalarType.INT64) || wanted == ScalarType.STRING
                    ? Optional.of(decimal(sql, column, decimal, wanted))
                    : Optional.empty();
        }
        return switch (natural) {
            case INT64 -> wanted.isNumber() ? Optional.of(integer(sql, column, type, wanted)) : Optional.empty();
            case STRING, JSON, BYTES -> binary(sql, column, describe(type), wanted);
            case DATE, TIME, TIMESTAMP ->
                natural == wanted || (INSTANTS.contains(natural) && INSTANTS.contains(wanted))
                        ? Optional.of(time(sql, column, type, wanted))
                        : Optional.empty();
            case BOOL, NUMERIC, BIGNUMERIC, FLOAT64, DATETIME, INTERVAL ->
                natural == wanted ? Optional.of(cast(sql, wanted)) : Optional.empty();
        };
    }

    private static ParquetValue cast(String sql, ScalarType wanted) {
        return ParquetValue.direct(wanted, ValueSql.convert(sql, wanted));
    }

    private static ParquetValue exactly(
            String sql, ScalarType held, Function<Object, BigDecimal> number, String column, ScalarType wanted) {
        return new ParquetValue(
                wanted,
                ValueSql.convert(sql, held),
                held,
                Conversion.ofEach(column, wanted, value -> ExactNumbers.as(wanted, number.apply(value))));
    }

    private static ParquetValue decimal(
            String sql, String column, DecimalLogicalTypeAnnotation decimal, ScalarType wanted) {
        if (decimal.getPrecision() > DIGITS) {
            return exactly(
                    sql,
                    ScalarType.BYTES,
                    bytes -> ExactNumbers.decode((Bytes) bytes, decimal.getScale()),
                    column,
                    wanted);
        }
        return wanted == ScalarType.NUMERIC && holds(wanted, decimal)
                ? cast(sql, wanted)
                : exactly(sql, ScalarType.STRING, text -> new BigDecimal((String) text), column, wanted);
    }

    private static ParquetValue integer(String sql, String column, PrimitiveType type, ScalarType wanted) {
        if (wanted == ScalarType.INT64 && mayOverflow(type, wanted)) {
            // DuckDB would fail without saying where.
            String signed = "CASE WHEN " + sql + " > " + Long.MAX_VALUE + " THEN -1 ELSE " + sql + "::BIGINT END";
            return new ParquetValue(wanted, signed, wanted, Conversion.unsigned(column));
        }
        return wanted == ScalarType.FLOAT64 && type.getPrimitiveTypeName() == PrimitiveTypeName.INT64
                ? exactly(sql, ScalarType.NUMERIC, BigDecimal.class::cast, column, wanted)
                : cast(sql, wanted);
    }

    private static ParquetValue time(String sql, String column, PrimitiveType type, ScalarType wanted) {
        Conversion checked = Conversion.toTime(column, wanted);
        if (wanted == ScalarType.TIME) {
            String micros = isNanoseconds(type) ? "epoch_ns(" + sql + ") // 1000" : "epoch_us(" + sql + "::TIME)";
            return new ParquetValue(wanted, micros, ScalarType.INT64, checked);
        }
        if (wanted == ScalarType.DATE) {
            return new ParquetValue(wanted, sql, wanted, checked);
        }
        // DuckDB takes the greatest and least values for infinities, and converts those to NULL.
        String timestamp = isNanoseconds(type)
                ? ValueSql.cutNanoseconds(sql)
                : "coalesce(" + ValueSql.convert(sql, ScalarType.TIMESTAMP) + ", CASE WHEN " + sql
                        + " IS NOT NULL THEN 'infinity'::TIMESTAMP END)";
        return new ParquetValue(wanted, timestamp, wanted, checked);
    }

    private static Optional<ParquetValue> binary(String sql, String column, String name, ScalarType wanted) {
        boolean text = TEXTS.contains(name);
        boolean uuid = name.equals("UUID");
        String bytes = text ? "encode(" + sql + "::VARCHAR)" : sql;
        Conversion decoded = Conversion.toText(column);
        if (wanted == ScalarType.BYTES) {
            return Optional.of(
                    ParquetValue.direct(wanted, uuid ? "unhex(replace(" + sql + "::VARCHAR, '-', ''))" : bytes));
        }
        if (wanted == ScalarType.STRING) {
            return Optional.of(
                    uuid || name.equals("STRING")
                            ? cast(sql, wanted)
                            : new ParquetValue(wanted, bytes, ScalarType.BYTES, decoded));
        }
        if (text && wanted == ScalarType.JSON) {
            Conversion canonical = Conversion.ofEach(column, wanted, json -> JsonText.canonical((String) json));
            return Optional.of(new ParquetValue(wanted, bytes, ScalarType.BYTES, decoded.andThen(canonical)));
        }
        return text && wanted == ScalarType.BIGNUMERIC
                ? Optional.of(exactly(sql, ScalarType.STRING, number -> parse((String) number), column, wanted))
                : Optional.empty();
    }

    /** A table's own files hold a BIGNUMERIC as text. */
    private static BigDecimal parse(String text) {
        BigDecimal rounded = Decimals.parse(ScalarType.BIGNUMERIC, text);
        if (rounded.compareTo(new BigDecimal(text.trim())) != 0) {
            throw CoppiceException.invalid("BIGNUMERIC cannot hold " + ReadAttempt.quote(text) + " exactly.");
        }
        return rounded;
    }
}
