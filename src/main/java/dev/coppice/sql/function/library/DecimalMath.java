package dev.coppice.sql.function.library;

import java.math.BigDecimal;
import java.math.MathContext;

/** Roots, powers and logarithms, with enough digits to round correctly to the 77 of a BIGNUMERIC. */
final class DecimalMath {
    private static final MathContext DIGITS = new MathContext(120);

    /** Beyond this exponent e's power is too large for any decimal type, and its reciprocal rounds to zero. */
    private static final BigDecimal LARGEST_EXPONENT = BigDecimal.valueOf(100);

    private static final int HALVINGS = 20;
    private static final int SERIES_TERMS = 30;
    private static final int EXACT_POWERS_UP_TO = 256;

    private DecimalMath() {}

    static BigDecimal squareRoot(BigDecimal value) {
        if (value.signum() < 0) {
            throw new ArithmeticException("negative value");
        }
        return value.sqrt(DIGITS);
    }

    static BigDecimal cubeRoot(BigDecimal value) {
        if (value.signum() == 0) {
            return value;
        }
        return exp(ln(value.abs()).divide(BigDecimal.valueOf(3), DIGITS)).multiply(BigDecimal.valueOf(value.signum()));
    }

    /** Taylor's series for a small fraction of the exponent, squared again and again. */
    static BigDecimal exp(BigDecimal exponent) {
        BigDecimal small = exponent.min(LARGEST_EXPONENT)
                .max(LARGEST_EXPONENT.negate())
                .divide(BigDecimal.valueOf(1L << HALVINGS), DIGITS);
        BigDecimal result = BigDecimal.ONE;
        for (int term = SERIES_TERMS; term > 0; term--) {
            result = result.multiply(small)
                    .divide(BigDecimal.valueOf(term), DIGITS)
                    .add(BigDecimal.ONE);
        }
        return result.pow(1 << HALVINGS, DIGITS);
    }

    /** Halley's method, which triples the right digits of a float's estimate in each round. */
    static BigDecimal ln(BigDecimal value) {
        if (value.signum() <= 0) {
            throw new ArithmeticException("zero or negative value");
        }
        BigDecimal estimate = BigDecimal.valueOf(Math.log(value.doubleValue()));
        for (int round = 0; round < 2; round++) {
            BigDecimal power = exp(estimate);
            BigDecimal step = value.subtract(power).divide(value.add(power), DIGITS);
            estimate = estimate.add(step).add(step, DIGITS);
        }
        return estimate;
    }

    static BigDecimal log(BigDecimal value, BigDecimal base) {
        if (base.compareTo(BigDecimal.ONE) == 0) {
            throw new ArithmeticException("a base of 1");
        }
        return ln(value).divide(ln(base), DIGITS);
    }

    static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        boolean whole = exponent.stripTrailingZeros().scale() <= 0;
        if (base.signum() == 0) {
            if (exponent.signum() < 0) {
                throw new ArithmeticException("zero to a negative power");
            }
            return exponent.signum() == 0 ? BigDecimal.ONE : base;
        }
        if (base.signum() < 0 && !whole) {
            throw new ArithmeticException("a negative value to a fractional power");
        }
        if (whole && exponent.abs().compareTo(BigDecimal.valueOf(EXACT_POWERS_UP_TO)) <= 0) {
            return base.pow(exponent.intValue(), DIGITS);
        }
        BigDecimal size = exp(ln(base.abs()).multiply(exponent));
        return base.signum() < 0 && exponent.toBigInteger().testBit(0) ? size.negate() : size;
    }
}
