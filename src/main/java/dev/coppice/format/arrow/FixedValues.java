package dev.coppice.format.arrow;

import com.google.common.math.LongMath;
import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Column;
import dev.coppice.type.Decimals;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.TypeLimits;
import dev.coppice.type.ValueText;
import dev.coppice.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** Writes the values of a column whose type has a fixed number of bytes in Arrow. */
record FixedValues(Column column, ScalarType type) {
    private static final int NANOS_PER_MICRO = 1000;

    int width() {
        return type == ScalarType.DATE ? Integer.BYTES : (int) type.logicalBytes(1, 0);
    }

    void put(Vector vector, int from, int to, ByteBuffer out) {
        int start = out.position();
        int width = width();
        if (vector instanceof Vector.Doubles doubles) {
            out.asDoubleBuffer().put(doubles.values(), from, to - from);
        } else if (vector instanceof Vector.Longs longs) {
            putLongs(longs.values(), from, to, out);
        } else if (vector instanceof Vector.Numerics numerics) {
            putNumerics(numerics, from, to, out);
        } else {
            for (int row = from; row < to; row++) {
                putObject(vector, row, out);
            }
        }
        // Under a NULL the engine leaves whatever was in its memory, which may be of another user's query.
        BitSet nulls = vector.nulls();
        for (int row = nulls.nextSetBit(from); row >= 0 && row < to; row = nulls.nextSetBit(row + 1)) {
            int at = start + (row - from) * width;
            Arrays.fill(out.array(), at, at + width, (byte) 0);
        }
        out.position(start + (to - from) * width);
    }

    private void putLongs(long[] values, int from, int to, ByteBuffer out) {
        if (type != ScalarType.DATE) {
            out.asLongBuffer().put(values, from, to - from);
            return;
        }
        for (int row = from; row < to; row++) {
            out.putInt((int) values[row]);
        }
    }

    private int scale() {
        TypeLimits limits = column.limits();
        return limits == null ? Decimals.scale(type) : limits.scale();
    }

    /** A column's values have no more digits than its scale. */
    private void putNumerics(Vector.Numerics numerics, int from, int to, ByteBuffer out) {
        ByteBuffer stored = ByteBuffer.wrap(numerics.data());
        long unit = LongMath.pow(10, Decimals.scale(type) - scale());
        for (int row = from; row < to; row++) {
            long high = stored.getLong(row * Vector.Numerics.WIDTH);
            long low = stored.getLong(row * Vector.Numerics.WIDTH + Long.BYTES);
            if (unit == 1) {
                out.putLong(low).putLong(high);
            } else if (high == low >> 63) {
                long units = low / unit;
                out.putLong(units).putLong(units >> 63);
            } else {
                putObject(numerics, row, out);
            }
        }
    }

    private void putObject(Vector vector, int row, ByteBuffer out) {
        Object value = vector.get(row);
        if (value instanceof BigDecimal decimal) {
            byte[] bytes = decimal.setScale(scale(), RoundingMode.HALF_UP)
                    .unscaledValue()
                    .toByteArray();
            for (int i = 1; i <= width(); i++) {
                out.put(i <= bytes.length ? bytes[bytes.length - i] : (byte) (bytes[0] >> 7));
            }
        } else if (value instanceof Interval interval) {
            out.putInt(interval.months()).putInt(interval.days()).putLong(nanosOf(interval));
        } else {
            out.position(out.position() + width());
        }
    }

    private long nanosOf(Interval interval) {
        if (Math.abs(interval.micros()) > Long.MAX_VALUE / NANOS_PER_MICRO) {
            throw CoppiceException.invalid(
                    "Field " + column.name() + " has the INTERVAL " + ValueText.format(type, interval)
                            + ", whose hours are more than Arrow can hold. Read it in Avro.");
        }
        return interval.micros() * NANOS_PER_MICRO;
    }
}
