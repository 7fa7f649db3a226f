package dev.coppice.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** A long encoding maps a type's values to longs in the same order. It switches, so that loops can inline it. */
enum LongEncoding {
    ZERO_OR_ONE,
    IDENTITY,
    EPOCH_DAYS,
    MICROS_OF_DAY,
    LOCAL_EPOCH_MICROS,
    EPOCH_MICROS;

    long encode(Object value) {
        return switch (this) {
            case ZERO_OR_ONE -> (Boolean) value ? 1 : 0;
            case IDENTITY -> (Long) value;
            case EPOCH_DAYS -> ((LocalDate) value).toEpochDay();
            case MICROS_OF_DAY -> ((LocalTime) value).toNanoOfDay() / 1000;
            case LOCAL_EPOCH_MICROS -> Micros.of((LocalDateTime) value);
            case EPOCH_MICROS -> Micros.of((Instant) value);
        };
    }

    Object decode(long value) {
        return switch (this) {
            case ZERO_OR_ONE -> value != 0;
            case IDENTITY -> value;
            case EPOCH_DAYS -> LocalDate.ofEpochDay(value);
            case MICROS_OF_DAY -> LocalTime.ofNanoOfDay(value * 1000);
            case LOCAL_EPOCH_MICROS -> Micros.toDateTime(value);
            case EPOCH_MICROS -> Micros.toInstant(value);
        };
    }
}
