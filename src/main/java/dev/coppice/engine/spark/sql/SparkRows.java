package dev.coppice.engine.spark.sql;

import dev.coppice.engine.ValueSizes;
import dev.coppice.sql.function.calendar.CivilTimes;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.Interval;
import dev.coppice.type.RowLimit;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import dev.coppice.vector.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Turns Spark's values into the model's and back, in the forms that {@link SparkTypes} exchanges. */
public final class SparkRows {
    private static final int BIGNUMERIC_BYTES = 32;
    private static final int BIGNUMERIC_SCALE = Decimals.scale(ScalarType.BIGNUMERIC);

    /** Added to a BIGNUMERIC's digits, it leaves none negative, and the bit above them set. */
    private static final BigInteger BIAS = BigInteger.valueOf(3).shiftLeft(BIGNUMERIC_BYTES * Byte.SIZE - 1);

    private SparkRows() {}

    /** Rows of a {@link SparkSql#frame}, whose first columns have these types. */
    public static Batch batch(List<Type> types, List<Row> rows) {
        List<List<@Nullable Object>> values =
                rows.stream().map(row -> read(types, row)).toList();
        values.forEach(row -> RowLimit.checkComputed(ValueSizes.bytes(row)));
        return Batch.of(types, values);
    }

    static List<@Nullable Object> read(List<Type> types, Row row) {
        @Nullable Object[] values = new Object[types.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(types.get(i), row.get(i));
        }
        return Values.list(values);
    }

    private static @Nullable Object read(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (type instanceof ArrayType array) {
            return CollectionConverters.asJava((Seq<?>) value).stream()
                    .map(element -> read(array.element(), element))
                    .toList();
        }
        if (type instanceof StructType struct) {
            return read(struct.fields().stream().map(StructType.Field::type).toList(), (Row) value);
        }
        return switch ((ScalarType) type) {
            case BOOL, FLOAT64, STRING, JSON, DATETIME, NUMERIC -> value;
            case INT64 -> ((Number) value).longValue();
            case BIGNUMERIC ->
                new BigDecimal(
                        new BigInteger(1, (byte[]) value)
                                .setBit(BIGNUMERIC_BYTES * Byte.SIZE)
                                .subtract(BIAS),
                        BIGNUMERIC_SCALE);
            case BYTES -> new Bytes((byte[]) value);
            case DATE -> ((LocalDateTime) value).toLocalDate();
            case TIME -> ScalarType.TIME.fromLong((Long) value);
            case TIMESTAMP -> ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
            case INTERVAL -> {
                Row parts = (Row) value;
                yield new Interval((int) parts.getLong(0), (int) parts.getLong(1), parts.getLong(2));
            }
        };
    }

    static @Nullable Object write(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        if (type instanceof ArrayType array) {
            return CollectionConverters.asScala(Values.parts(value).stream()
                            .map(element -> write(array.element(), element))
                            .toList())
                    .toSeq();
        }
        if (type instanceof StructType struct) {
            @Nullable Object[] fields = new Object[SparkTypes.heldFields(struct).size()];
            for (int i = 0; i < struct.fields().size(); i++) {
                fields[i] = write(struct.typeAt(i), Values.parts(value).get(i));
            }
            return RowFactory.create(fields);
        }
        return switch ((ScalarType) type) {
            case BOOL, INT64, FLOAT64, STRING, JSON, NUMERIC -> value;
            case BIGNUMERIC -> bytesOf((BigDecimal) value);
            case BYTES -> ((Bytes) value).array();
            case DATE, DATETIME, TIMESTAMP -> CivilTimes.of(value);
            case TIME -> ScalarType.TIME.toLong(value);
            case INTERVAL -> write(SparkTypes.INTERVAL_PARTS, partsOf((Interval) value));
        };
    }

    static byte[] bytesOf(BigDecimal bigNumeric) {
        BigInteger digits =
                bigNumeric.setScale(BIGNUMERIC_SCALE, RoundingMode.HALF_UP).unscaledValue();
        return Arrays.copyOfRange(digits.add(BIAS).toByteArray(), 1, BIGNUMERIC_BYTES + 1);
    }

    static List<Long> partsOf(Interval interval) {
        return List.of((long) interval.months(), (long) interval.days(), interval.micros());
    }
}
