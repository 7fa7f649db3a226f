package dev.coppice.storage.footer;

import dev.coppice.metadata.ColumnBounds;
import dev.coppice.type.Bytes;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns Parquet's bounds into values, and the bounds of blocks into those of their file. */
public final class Bounds {
    private Bounds() {}

    /** A value in the plain encoding of the physical type that {@code ParquetSchema} gives its type. */
    static Object decode(ScalarType type, ByteBuffer bound) {
        return switch (type) {
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP -> type.fromLong(integer(bound));
            case FLOAT64 -> Double.longBitsToDouble(integer(bound));
            case NUMERIC -> new BigDecimal(new BigInteger(bytes(bound)), Decimals.scale(type));
            case BIGNUMERIC -> Decimals.parse(type, new String(bytes(bound), StandardCharsets.UTF_8));
            case STRING -> new String(bytes(bound), StandardCharsets.UTF_8);
            case BYTES -> new Bytes(bytes(bound));
            case JSON, INTERVAL -> throw new IllegalArgumentException(type + " has no bounds");
        };
    }

    /** Signed and little-endian, of one, four or eight bytes. */
    static long integer(ByteBuffer bound) {
        ByteBuffer bytes = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        return switch (bytes.remaining()) {
            case Byte.BYTES -> bytes.get();
            case Integer.BYTES -> bytes.getInt();
            default -> bytes.getLong();
        };
    }

    static byte[] bytes(ByteBuffer bound) {
        byte[] bytes = new byte[bound.remaining()];
        bound.duplicate().get(bytes);
        return bytes;
    }

    /** The bounds of numbers that were written before their column's type was widened. */
    static ColumnBounds widen(ColumnBounds bounds, ScalarType type) {
        // An engine may round to the other neighbouring FLOAT64.
        boolean rounds = type == ScalarType.FLOAT64;
        return new ColumnBounds(
                rounds ? null : decimal(bounds.min()),
                rounds ? null : decimal(bounds.max()),
                bounds.exact() && !(rounds && bounds.mayHaveValue()),
                bounds.mayHaveValue(),
                bounds.mayHaveNull(),
                bounds.mayHaveNaN());
    }

    private static @Nullable Object decimal(@Nullable Object number) {
        return number instanceof Long integer ? BigDecimal.valueOf(integer) : number;
    }

    /** One block that may hold a value, and has no bound, leaves the whole without it. */
    public static ColumnBounds merge(ScalarType type, List<ColumnBounds> blocks) {
        List<ColumnBounds> valued =
                blocks.stream().filter(ColumnBounds::mayHaveValue).toList();
        Comparator<Object> order = (left, right) -> Values.compare(type, left, right);
        return new ColumnBounds(
                least(valued, ColumnBounds::min, order),
                least(valued, ColumnBounds::max, order.reversed()),
                valued.stream().allMatch(ColumnBounds::exact),
                !valued.isEmpty(),
                blocks.stream().anyMatch(ColumnBounds::mayHaveNull),
                blocks.stream().anyMatch(ColumnBounds::mayHaveNaN));
    }

    private static @Nullable Object least(
            List<ColumnBounds> blocks, Function<ColumnBounds, @Nullable Object> bound, Comparator<Object> order) {
        Object least = null;
        for (ColumnBounds block : blocks) {
            Object value = bound.apply(block);
            if (value == null) {
                return null;
            }
            least = least == null || order.compare(value, least) < 0 ? value : least;
        }
        return least;
    }
}
