package dev.coppice.storage.footer;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TimeText;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Takes the bounds that are safe from another writer's statistics, for a field that is read as a column of this type.
 * None is exact, and none is out of the type's range. INT96, and fields that are converted on the way, have none.
 */
public record ForeignBounds(ScalarType type, SchemaElement field) {
    private static final Set<ConvertedType> SIGNED =
            Set.of(ConvertedType.INT_8, ConvertedType.INT_16, ConvertedType.INT_32, ConvertedType.INT_64);
    private static final Set<ConvertedType> UNSIGNED =
            Set.of(ConvertedType.UINT_8, ConvertedType.UINT_16, ConvertedType.UINT_32, ConvertedType.UINT_64);

    public ColumnBounds of(Statistics statistics, boolean knownOrder, long rows) {
        if (statistics.isSetNull_count() && statistics.null_count == rows && !statistics.isSetMin_value()) {
            return ColumnBounds.ALL_NULL;
        }
        boolean mayHaveNull = !statistics.isSetNull_count() || statistics.null_count != 0;
        boolean mayHaveNaN = type == ScalarType.FLOAT64 && !(statistics.isSetNan_count() && statistics.nan_count == 0);
        // The older pair is in signed order, which is right for signed numbers alone.
        boolean olderPair = !(knownOrder && statistics.isSetMin_value());
        boolean misordered = olderPair && (isBinary() || isUnsigned());
        Object min = misordered ? null : value(olderPair ? statistics.min : statistics.min_value, -1);
        Object max = misordered ? null : value(olderPair ? statistics.max : statistics.max_value, 1);
        boolean sound =
                min != null && max != null && isInRange(min) && isInRange(max) && Values.compare(type, min, max) <= 0;
        return new ColumnBounds(sound ? min : null, sound ? max : null, false, true, mayHaveNull, mayHaveNaN);
    }

    private boolean isBinary() {
        return field.type == BYTE_ARRAY || field.type == FIXED_LEN_BYTE_ARRAY;
    }

    private boolean isUnsigned() {
        return field.isSetConverted_type() && UNSIGNED.contains(field.converted_type);
    }

    private boolean isInRange(Object bound) {
        return switch (type) {
            case INT64 -> !isUnsigned() || (Long) bound >= 0;
            case DATE -> TimeText.inRange((LocalDate) bound);
            case DATETIME -> TimeText.inRange(((LocalDateTime) bound).toLocalDate());
            case TIMESTAMP -> TimeText.inRange((Instant) bound);
            case NUMERIC, BIGNUMERIC -> Decimals.fit(type, (BigDecimal) bound).isPresent();
            case BOOL, FLOAT64, STRING, BYTES, TIME, INTERVAL, JSON -> true;
        };
    }

    private boolean isPlain() {
        return !field.isSetConverted_type() && !field.isSetLogicalType();
    }

    /** @param side -1 for the lower bound and 1 for the upper */
    private @Nullable Object value(@Nullable ByteBuffer bound, int side) {
        if (bound == null || !hasRightLength(bound)) {
            return null;
        }
        boolean integer = field.type == INT32 || field.type == INT64;
        return switch (type) {
            case BOOL -> field.type == BOOLEAN ? Bounds.decode(type, bound) : null;
            case INT64 ->
                integer
                                && (isPlain()
                                        || isUnsigned()
                                        || field.isSetConverted_type() && SIGNED.contains(field.converted_type))
                        ? Bounds.decode(type, bound)
                        : null;
            case DATE ->
                field.type == INT32 && field.converted_type == ConvertedType.DATE ? Bounds.decode(type, bound) : null;
            case DATETIME, TIMESTAMP -> field.type == INT64 ? time(Bounds.integer(bound), side) : null;
            case FLOAT64 -> field.type == DOUBLE || field.type == FLOAT ? number(Bounds.integer(bound), side) : null;
            case NUMERIC, BIGNUMERIC -> field.converted_type == ConvertedType.DECIMAL ? decimal(bound) : null;
            case STRING ->
                field.converted_type == ConvertedType.UTF8 && Utf8.isWellFormed(Bounds.bytes(bound))
                        ? Bounds.decode(type, bound)
                        : null;
            case BYTES -> isBinary() && isPlain() ? Bounds.decode(type, bound) : null;
            case TIME, INTERVAL, JSON -> null;
        };
    }

    private boolean hasRightLength(ByteBuffer bound) {
        return switch (field.type) {
            case BOOLEAN -> bound.remaining() == Byte.BYTES;
            case INT32, FLOAT -> bound.remaining() == Integer.BYTES;
            case INT64, DOUBLE -> bound.remaining() == Long.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> bound.remaining() == field.type_length;
            case BYTE_ARRAY -> true;
            case INT96 -> false;
        };
    }

    private @Nullable Object time(long value, int side) {
        if (field.converted_type == ConvertedType.TIMESTAMP_MILLIS || hasUnit("MILLIS")) {
            return type.fromLong(LongMath.saturatedMultiply(value, 1000));
        }
        if (field.converted_type == ConvertedType.TIMESTAMP_MICROS || hasUnit("MICROS")) {
            return type.fromLong(value);
        }
        return hasUnit("NANOS") ? type.fromLong(value / 1000 + side) : null;
    }

    private boolean hasUnit(String unit) {
        return field.isSetLogicalType()
                && field.logicalType.isSetTIMESTAMP()
                && field.logicalType.getTIMESTAMP().unit.isSet()
                && field.logicalType
                        .getTIMESTAMP()
                        .unit
                        .getSetField()
                        .getFieldName()
                        .equals(unit);
    }

    private @Nullable Double number(long bits, int side) {
        double value = field.type == FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (Double.isNaN(value)) {
            return null;
        }
        return value == 0 ? side * 0.0 : value;
    }

    private @Nullable BigDecimal decimal(ByteBuffer bound) {
        if (field.scale < 0 || field.scale > Decimals.scale(type) || !bound.hasRemaining()) {
            return null;
        }
        return new BigDecimal(
                isBinary() ? new BigInteger(Bounds.bytes(bound)) : BigInteger.valueOf(Bounds.integer(bound)),
                field.scale);
    }
}
