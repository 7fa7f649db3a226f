package dev.coppice.format.parquet;

import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;

/** Brings a number to FLOAT64, NUMERIC, BIGNUMERIC or STRING, and never rounds it. */
final class ExactNumbers {
    private ExactNumbers() {}

    static Object as(ScalarType type, BigDecimal number) {
        Optional<?> exact = switch (type) {
            case STRING -> Optional.of(number.toPlainString());
            case FLOAT64 -> Optional.of(number.doubleValue()).filter(value -> keepsDigits(value, number));
            case NUMERIC, BIGNUMERIC -> Decimals.fit(type, number).filter(value -> isSame(value, number));
            case BOOL, INT64, BYTES, DATE, TIME, DATETIME, TIMESTAMP, INTERVAL, JSON ->
                throw new IllegalArgumentException("No decimal is read as " + type);
        };
        return exact.orElseThrow(
                () -> CoppiceException.invalid(type + " cannot hold " + ReadAttempt.quote(Decimals.format(number))
                        + " exactly. Read it as " + typeThatHolds(number) + ", by a schema or decimal_target_types."));
    }

    /** No float is 0.1, but the nearest one is shown as that. */
    private static boolean keepsDigits(double value, BigDecimal number) {
        BigDecimal digits = number.stripTrailingZeros();
        return Double.isFinite(value)
                && isSame(new BigDecimal(value).round(new MathContext(digits.precision())), number);
    }

    private static ScalarType typeThatHolds(BigDecimal number) {
        for (ScalarType type : List.of(ScalarType.NUMERIC, ScalarType.BIGNUMERIC)) {
            if (Decimals.fit(type, number)
                    .filter(value -> isSame(value, number))
                    .isPresent()) {
                return type;
            }
        }
        return ScalarType.STRING;
    }

    private static boolean isSame(BigDecimal left, BigDecimal right) {
        return left.compareTo(right) == 0;
    }
}
