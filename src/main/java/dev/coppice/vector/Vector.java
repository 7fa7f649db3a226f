package dev.coppice.vector;

import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A vector is one column of a batch of rows. Most types need no object for each value. It never changes. */
public sealed interface Vector {

    boolean isNull(int row);

    /** The rows that are NULL. */
    BitSet nulls();

    /** The value in the Java class of its type. */
    @Nullable
    Object get(int row);

    /** The right kind of vector for values of this type. */
    static Vector of(Type type, List<? extends @Nullable Object> values) {
        @Nullable Object[] all = values.toArray(new Object[0]);
        if (!(type instanceof ScalarType scalar)) {
            return type instanceof ArrayType array ? Lists.pack(array, all) : Structs.pack((StructType) type, all);
        }
        return switch (scalar.storageForm()) {
            case LONGS -> Longs.pack(scalar, all);
            case DOUBLES -> Doubles.pack(all);
            case BINARIES -> Binaries.pack(scalar, all);
            case OBJECTS -> new Objects(all);
        };
    }

    private static BitSet nullsIn(@Nullable Object[] values) {
        BitSet nulls = new BitSet();
        for (int row = 0; row < values.length; row++) {
            if (values[row] == null) {
                nulls.set(row);
            }
        }
        return nulls;
    }

    /** BOOL as 0 or 1, INT64, DATE as days since 1970, and TIME, DATETIME and TIMESTAMP as microseconds. */
    record Longs(ScalarType type, long[] values, BitSet nulls) implements Vector {

        private static Longs pack(ScalarType type, @Nullable Object[] values) {
            long[] packed = new long[values.length];
            for (int row = 0; row < packed.length; row++) {
                Object value = values[row];
                packed[row] = value == null ? 0 : type.toLong(value);
            }
            return new Longs(type, packed, nullsIn(values));
        }

        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            return isNull(row) ? null : type.fromLong(values[row]);
        }
    }

    record Doubles(double[] values, BitSet nulls) implements Vector {

        private static Doubles pack(@Nullable Object[] values) {
            double[] packed = new double[values.length];
            for (int row = 0; row < packed.length; row++) {
                packed[row] = values[row] instanceof Double number ? number : 0;
            }
            return new Doubles(packed, nullsIn(values));
        }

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

        private static Binaries pack(ScalarType type, @Nullable Object[] values) {
            byte[][] parts = new byte[values.length][];
            int[] offsets = new int[values.length + 1];
            for (int row = 0; row < values.length; row++) {
                Object value = values[row];
                parts[row] = bytesOf(value);
                offsets[row + 1] = Math.addExact(offsets[row], parts[row].length);
            }
            return new Binaries(type, com.google.common.primitives.Bytes.concat(parts), offsets, nullsIn(values));
        }

        /** Text is UTF-8, and NULL has no bytes. */
        public static byte[] bytesOf(@Nullable Object value) {
            return value instanceof String text
                    ? text.getBytes(StandardCharsets.UTF_8)
                    : value instanceof Bytes bytes ? bytes.array() : new byte[0];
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

    /** NUMERIC as it is stored: billionths, in big-endian two's complement. */
    record Numerics(byte[] data, BitSet nulls) implements Vector {
        public static final int WIDTH = 16;
        private static final int SCALE = 9;

        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            return isNull(row) ? null : decode(data, row * WIDTH);
        }

        private static BigDecimal decode(byte[] data, int at) {
            ByteBuffer bytes = ByteBuffer.wrap(data);
            long low = bytes.getLong(at + Long.BYTES);
            return bytes.getLong(at) == low >> 63
                    ? BigDecimal.valueOf(low, SCALE)
                    : new BigDecimal(new BigInteger(data, at, WIDTH), SCALE);
        }
    }

    /** Arrays. A row's elements run from its offset to the next row's, and a NULL has none. */
    record Lists(int[] offsets, Vector elements, BitSet nulls) implements Vector {
        /** A longer array would take several times its size as objects, and stays where it is. */
        private static final int MOST_UNPACKED = 100_000;

        private static Lists pack(ArrayType type, @Nullable Object[] values) {
            List<@Nullable Object> elements = new ArrayList<>();
            int[] offsets = new int[values.length + 1];
            for (int row = 0; row < values.length; row++) {
                Object value = values[row];
                elements.addAll(value == null ? List.of() : Values.parts(value));
                offsets[row + 1] = elements.size();
            }
            return new Lists(offsets, Vector.of(type.element(), elements), nullsIn(values));
        }

        public int elementCount() {
            return offsets[offsets.length - 1];
        }

        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            int count = offsets[row + 1] - offsets[row];
            if (count > MOST_UNPACKED && !isNull(row)) {
                return Values.view(count, i -> elements.get(offsets[row] + i));
            }
            @Nullable Object[] values = new Object[count];
            for (int i = 0; i < values.length; i++) {
                values[i] = elements.get(offsets[row] + i);
            }
            return isNull(row) ? null : Values.list(values);
        }
    }

    /** The fields of a NULL are NULL too. */
    record Structs(List<Vector> fields, BitSet nulls) implements Vector {

        private static Structs pack(StructType type, @Nullable Object[] values) {
            List<Vector> fields = new ArrayList<>();
            for (int field = 0; field < type.fields().size(); field++) {
                List<@Nullable Object> parts = new ArrayList<>(values.length);
                for (Object value : values) {
                    parts.add(value == null ? null : Values.parts(value).get(field));
                }
                fields.add(Vector.of(type.typeAt(field), parts));
            }
            return new Structs(fields, nullsIn(values));
        }

        @Override
        public boolean isNull(int row) {
            return nulls.get(row);
        }

        @Override
        public @Nullable Object get(int row) {
            @Nullable Object[] values = new Object[fields.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = fields.get(i).get(row);
            }
            return isNull(row) ? null : Values.list(values);
        }
    }

    /** BIGNUMERIC and INTERVAL, and a NUMERIC that may not fit its type. */
    record Objects(@Nullable Object[] values) implements Vector {
        @Override
        public BitSet nulls() {
            return nullsIn(values);
        }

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
