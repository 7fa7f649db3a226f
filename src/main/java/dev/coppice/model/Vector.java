package dev.coppice.model;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of a batch of rows. The common types need no object for each value. Nobody changes one once it is made. */
public sealed interface Vector {

    boolean isNull(int row);

    /** The value in the Java class of its type. */
    @Nullable
    Object get(int row);

    /** The right kind of vector for values of this type. */
    static Vector of(Type type, List<? extends @Nullable Object> values) {
        BitSet nulls = new BitSet();
        for (int row = 0; row < values.size(); row++) {
            nulls.set(row, values.get(row) == null);
        }
        if (!(type instanceof ScalarType scalar)) {
            return new Objects(values.toArray());
        }
        return switch (scalar) {
            case BOOL, INT64, DATE, TIME, DATETIME, TIMESTAMP ->
                new Longs(
                        scalar,
                        values.stream()
                                .mapToLong(value -> value == null ? 0 : Longs.encode(scalar, value))
                                .toArray(),
                        nulls);
            case FLOAT64 ->
                new Doubles(
                        values.stream()
                                .mapToDouble(value -> value == null ? 0 : (Double) value)
                                .toArray(),
                        nulls);
            case STRING, BYTES, JSON -> Binaries.pack(scalar, values, nulls);
            case NUMERIC, BIGNUMERIC, INTERVAL -> new Objects(values.toArray());
        };
    }

    /** BOOL as 0 or 1, INT64, DATE as days since 1970, and TIME, DATETIME and TIMESTAMP as microseconds. */
    record Longs(ScalarType type, long[] values, BitSet nulls) implements Vector {

        public static long encode(ScalarType type, Object value) {
            return switch (type) {
                case BOOL -> (Boolean) value ? 1 : 0;
                case DATE -> ((LocalDate) value).toEpochDay();
                case TIME -> ((LocalTime) value).toNanoOfDay() / 1000;
                case DATETIME -> Micros.of((LocalDateTime) value);
                case TIMESTAMP -> Micros.of((Instant) value);
                default -> (Long) value;
            };
        }

        public static Object decode(ScalarType type, long value) {
            return switch (type) {
                case BOOL -> value != 0;
                case DATE -> LocalDate.ofEpochDay(value);
                case TIME -> LocalTime.ofNanoOfDay(value * 1000);
                case DATETIME -> Micros.toDateTime(value);
                case TIMESTAMP -> Micros.toInstant(value);
                default -> value;
            };
        }

        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            return isNull(row) ? null : decode(type, values[row]);
        }
    }

    record Doubles(double[] values, BitSet nulls) implements Vector {
        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            return isNull(row) ? null : values[row];
        }
    }

    /** STRING and JSON as UTF-8, and BYTES. A row's bytes run from its offset to the next row's. */
    record Binaries(ScalarType type, byte[] data, int[] offsets, BitSet nulls) implements Vector {

        private static Binaries pack(ScalarType type, List<? extends @Nullable Object> values, BitSet nulls) {
            ByteArrayOutputStream data = new ByteArrayOutputStream();
            int[] offsets = new int[values.size() + 1];
            for (int row = 0; row < values.size(); row++) {
                Object value = values.get(row);
                if (value != null) {
                    data.writeBytes((value instanceof Bytes bytes ? bytes : Bytes.utf8((String) value)).array());
                }
                offsets[row + 1] = data.size();
            }
            return new Binaries(type, data.toByteArray(), offsets, nulls);
        }

        public int length(int row) {
            return offsets[row + 1] - offsets[row];
        }

        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            if (isNull(row)) {
                return null;
            }
            return type == ScalarType.BYTES
                    ? new Bytes(Arrays.copyOfRange(data, offsets[row], offsets[row + 1]))
                    : new String(data, offsets[row], length(row), StandardCharsets.UTF_8);
        }
    }

    /** NUMERIC, BIGNUMERIC, INTERVAL, arrays and structs. */
    record Objects(@Nullable Object[] values) implements Vector {
        @Override
        public boolean isNull(int row) {
            return values[row] == null;
        }

        @Override
        public @Nullable Object get(int row) {
            return values[row];
        }
    }
}
