package dev.coppice.format.arrow;

import com.google.common.base.Preconditions;
import com.google.common.base.Strings;
import dev.coppice.format.append.Scalars;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Null;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Which of Arrow's scalar types may fill a column of each type, and how. */
final class ArrowScalars {
    private interface Integers {
        long read(ByteBuffer data, int index);
    }

    /** Reads a type that has one buffer of values. */
    private interface Fixed {
        void copy(ByteBuffer data, int index, VectorBuilder vector, int row);
    }

    private ArrowScalars() {}

    /** Empty if it may not. */
    static Optional<ArrowValues.Layout> of(Field field, Scalars target, ScalarType type) {
        byte kind = field.typeType();
        if (kind == Type.Utf8 || kind == Type.LargeUtf8) {
            return Optional.of(binary(kind == Type.LargeUtf8, target)).filter(any -> Scalars.takesText(type));
        }
        if (kind == Type.Binary || kind == Type.LargeBinary) {
            return Optional.of(binary(kind == Type.LargeBinary, target)).filter(any -> type == ScalarType.BYTES);
        }
        return Optional.ofNullable(fixed(typeOf(field), target, type)).map(fixed -> body -> {
            ByteBuffer data = body.nextBuffer();
            return (index, vector, row) -> fixed.copy(data, index, vector, row);
        });
    }

    /** Null for those that have no parameters worth reading, and whose reading may allocate at will. */
    private static @Nullable ArrowType typeOf(Field field) {
        return switch (field.typeType()) {
            case Type.Bool,
                    Type.Int,
                    Type.FloatingPoint,
                    Type.Decimal,
                    Type.Date,
                    Type.Time,
                    Type.Timestamp,
                    Type.Interval -> {
                Preconditions.checkArgument(field.type(new Null()) != null);
                yield ArrowType.getTypeForField(field);
            }
            default -> null;
        };
    }

    static String describe(Field field) {
        ArrowType type = typeOf(field);
        String name = type == null ? Type.name(field.typeType()).replace("_", "") : type.toString();
        if (field.dictionary() != null) {
            return "Dictionary<" + name + ">";
        }
        return name.endsWith("List") && field.childrenLength() == 1
                ? name + "<" + Type.name(field.children(0).typeType()).replace("_", "") + ">"
                : name;
    }

    private static @Nullable Fixed fixed(@Nullable ArrowType arrow, Scalars target, ScalarType type) {
        Fixed days = (data, index, vector, row) -> target.setTime(vector, row, intAt(data, index));
        Fixed micros = (data, index, vector, row) -> target.setTime(vector, row, longAt(data, index));
        return switch (type) {
            case BOOL ->
                arrow instanceof ArrowType.Bool
                        ? (data, index, vector, row) -> vector.setLong(row, ArrowBody.bit(data, index) ? 1 : 0)
                        : null;
            case INT64 -> arrow instanceof ArrowType.Int integer ? integer(integer, target) : null;
            case FLOAT64 -> arrow instanceof ArrowType.FloatingPoint floating ? floating(floating) : null;
            case NUMERIC, BIGNUMERIC ->
                arrow instanceof ArrowType.Decimal decimal ? decimal(decimal, target, type) : null;
            case DATE ->
                new ArrowType.Date(DateUnit.DAY).equals(arrow) || new ArrowType.Int(Integer.SIZE, true).equals(arrow)
                        ? days
                        : null;
            case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE).equals(arrow) ? micros : null;
            case DATETIME, TIMESTAMP ->
                arrow instanceof ArrowType.Timestamp time
                                && time.getUnit() == TimeUnit.MICROSECOND
                                && (type == ScalarType.TIMESTAMP || Strings.isNullOrEmpty(time.getTimezone()))
                        ? micros
                        : null;
            case INTERVAL -> arrow instanceof ArrowType.Interval interval ? interval(interval, target) : null;
            case STRING, BYTES, JSON -> null;
        };
    }

    private static int intAt(ByteBuffer data, int index) {
        return data.getInt(place(index, Integer.BYTES));
    }

    private static long longAt(ByteBuffer data, int index) {
        return data.getLong(place(index, Long.BYTES));
    }

    private static int place(int index, int width) {
        return ArrowBody.count((long) index * width);
    }

    static IntUnaryOperator offsets(ByteBuffer data, boolean large) {
        return large ? index -> ArrowBody.count(longAt(data, index)) : index -> intAt(data, index);
    }

    private static ArrowValues.Layout binary(boolean large, Scalars target) {
        return body -> {
            IntUnaryOperator offsets = offsets(body.nextBuffer(), large);
            ByteBuffer data = body.nextBuffer();
            return (index, vector, row) -> {
                int from = offsets.applyAsInt(index);
                int to = offsets.applyAsInt(index + 1);
                Objects.checkFromToIndex(from, to, data.limit());
                body.allowance().spend(to - from);
                target.setBytes(vector, row, data.array(), data.arrayOffset() + from, to - from);
            };
        };
    }

    private static Fixed integer(ArrowType.Int type, Scalars target) {
        int bits = type.getBitWidth();
        Integers source = switch (bits) {
            case Byte.SIZE -> ByteBuffer::get;
            case Short.SIZE -> (data, index) -> data.getShort(place(index, Short.BYTES));
            case Integer.SIZE -> ArrowScalars::intAt;
            case Long.SIZE -> ArrowScalars::longAt;
            default -> throw new IllegalArgumentException();
        };
        if (type.getIsSigned()) {
            return (data, index, vector, row) -> vector.setLong(row, source.read(data, index));
        }
        return (data, index, vector, row) -> {
            long value = source.read(data, index) & (-1L >>> (Long.SIZE - bits));
            if (value < 0) {
                throw target.outOfRange(Long.toUnsignedString(value));
            }
            vector.setLong(row, value);
        };
    }

    private static @Nullable Fixed floating(ArrowType.FloatingPoint type) {
        return switch (type.getPrecision()) {
            case HALF -> null;
            case SINGLE ->
                (data, index, vector, row) -> vector.setDouble(row, Float.intBitsToFloat(intAt(data, index)));
            case DOUBLE ->
                (data, index, vector, row) -> vector.setDouble(row, Double.longBitsToDouble(longAt(data, index)));
        };
    }

    private static @Nullable Fixed decimal(ArrowType.Decimal decimal, Scalars target, ScalarType type) {
        int width = decimal.getBitWidth() / Byte.SIZE;
        if (decimal.getScale() > Decimals.scale(type) || (width != 16 && width != 32)) {
            return null;
        }
        return (data, index, vector, row) -> {
            int from = Objects.checkFromIndexSize(place(index, width), width, data.limit());
            target.setUnscaled(vector, row, data.array(), data.arrayOffset() + from, width, decimal.getScale());
        };
    }

    /** Nanoseconds are cut off. */
    private static Fixed interval(ArrowType.Interval type, Scalars target) {
        return switch (type.getUnit()) {
            case YEAR_MONTH -> (data, index, vector, row) -> target.setInterval(vector, row, intAt(data, index), 0, 0);
            case DAY_TIME ->
                (data, index, vector, row) -> {
                    int at = place(index, 8);
                    target.setInterval(vector, row, 0, data.getInt(at), data.getInt(at + 4) * 1000L);
                };
            case MONTH_DAY_NANO ->
                (data, index, vector, row) -> {
                    int at = place(index, 16);
                    target.setInterval(vector, row, data.getInt(at), data.getInt(at + 4), data.getLong(at + 8) / 1000);
                };
        };
    }
}
