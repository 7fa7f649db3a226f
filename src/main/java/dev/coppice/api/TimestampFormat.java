package dev.coppice.api;

import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import tools.jackson.databind.JsonNode;

/** The API's three encodings of a TIMESTAMP. */
enum TimestampFormat {
    /** Seconds, as {@code 1.792588455123456E9}. We write every digit, though a double could not hold them all. */
    FLOAT64,
    INT64,
    ISO8601_STRING;

    static TimestampFormat of(JsonNode options) {
        TimestampFormat otherwise = Wire.flag(options, "useInt64Timestamp", false) ? INT64 : FLOAT64;
        return Wire.choice(options, "timestampOutputFormat", otherwise);
    }

    String format(Instant instant) {
        return switch (this) {
            case FLOAT64 -> scientific(BigDecimal.valueOf(Micros.of(instant), 6).stripTrailingZeros());
            case INT64 -> Wire.number(Micros.of(instant));
            case ISO8601_STRING ->
                ValueText.display(ScalarType.DATETIME, LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
        };
    }

    private static String scientific(BigDecimal seconds) {
        int exponent = seconds.precision() - seconds.scale() - 1;
        BigDecimal digits = exponent < 7 ? seconds : seconds.movePointLeft(exponent);
        return digits.setScale(Math.max(digits.scale(), 1), RoundingMode.UNNECESSARY)
                        .toPlainString()
                + (exponent < 7 ? "" : "E" + exponent);
    }
}
