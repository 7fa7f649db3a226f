package dev.coppice.type;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

public enum ScalarType implements Type {
    BOOL(Boolean.class),
    INT64(Long.class),
    NUMERIC(BigDecimal.class),
    BIGNUMERIC(BigDecimal.class),
    FLOAT64(Double.class),
    STRING(String.class),
    BYTES(Bytes.class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    DATETIME(LocalDateTime.class),
    TIMESTAMP(Instant.class),
    INTERVAL(Interval.class),
    /** Held as canonical text: no spaces, and keys in order. */
    JSON(String.class);

    private final Class<?> valueClass;

    ScalarType(Class<?> valueClass) {
        this.valueClass = valueClass;
    }

    /** The type with this name or alias, in any letter case. */
    public static Optional<ScalarType> named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "INT", "SMALLINT", "INTEGER", "BIGINT", "TINYINT", "BYTEINT" -> Optional.of(INT64);
            case "BOOLEAN" -> Optional.of(BOOL);
            case "DECIMAL" -> Optional.of(NUMERIC);
            case "BIGDECIMAL" -> Optional.of(BIGNUMERIC);
            default ->
                Arrays.stream(values())
                        .filter(type -> type.name().equals(upper))
                        .findFirst();
        };
    }

    public Class<?> valueClass() {
        return valueClass;
    }

    public boolean isNumber() {
        return this == INT64 || this == NUMERIC || this == BIGNUMERIC || this == FLOAT64;
    }

    @Override
    public String sql() {
        return name();
    }

    @Override
    public boolean isEquivalentTo(Type other) {
        return this == other;
    }
}
