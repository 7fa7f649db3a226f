package dev.coppice.type;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** These methods make and take apart arrays and structs, and order scalars. */
public final class Values {

    private Values() {}

    /** The value of an array, a struct or a row. Unlike {@code List.of}, it may hold NULL. */
    public static List<@Nullable Object> list(@Nullable Object... values) {
        return Collections.unmodifiableList(Arrays.asList(values));
    }

    /** The same, whose parts are made as they are read, and so take no memory. */
    public static List<@Nullable Object> view(int size, IntFunction<@Nullable Object> parts) {
        return new AbstractList<>() {
            @Override
            public @Nullable Object get(int index) {
                return parts.apply(Objects.checkIndex(index, size));
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    /** The elements of an array value, or the fields of a struct value. */
    @SuppressWarnings("unchecked")
    public static List<@Nullable Object> parts(Object value) {
        return (List<@Nullable Object>) value;
    }

    /** ORDER BY's order for two values of one orderable type: NaN first, zeros equal, text by code point. */
    public static int compare(ScalarType type, Object left, Object right) {
        return switch (type) {
            case BOOL -> Boolean.compare((Boolean) left, (Boolean) right);
            case INT64 -> Long.compare((Long) left, (Long) right);
            case NUMERIC, BIGNUMERIC -> ((BigDecimal) left).compareTo((BigDecimal) right);
            case FLOAT64 -> compareFloats((Double) left, (Double) right);
            case STRING, JSON -> compareCodePoints((String) left, (String) right);
            case BYTES -> ((Bytes) left).compareTo((Bytes) right);
            case DATE -> ((LocalDate) left).compareTo((LocalDate) right);
            case TIME -> ((LocalTime) left).compareTo((LocalTime) right);
            case DATETIME -> ((LocalDateTime) left).compareTo((LocalDateTime) right);
            case TIMESTAMP -> ((Instant) left).compareTo((Instant) right);
            case INTERVAL -> ((Interval) left).compareTo((Interval) right);
        };
    }

    private static int compareFloats(double left, double right) {
        if (Double.isNaN(left) || Double.isNaN(right)) {
            return Boolean.compare(Double.isNaN(right), Double.isNaN(left));
        }
        return left == right ? 0 : Double.compare(left, right);
    }

    private static int compareCodePoints(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
