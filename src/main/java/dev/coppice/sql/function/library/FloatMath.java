package dev.coppice.sql.function.library;

/** The functions of floats that Java lacks, or has with other special cases. */
final class FloatMath {
    /** From here on, adding 1 to a number's square changes nothing. */
    private static final double LARGE = 0x1p28;

    private FloatMath() {}

    static double power(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    static double inverseSinh(double value) {
        double size = Math.abs(value);
        double square = size * size;
        double result =
                size > LARGE ? Math.log(size) + Math.log(2) : Math.log1p(size + square / (1 + Math.sqrt(1 + square)));
        return Math.copySign(result, value);
    }

    static double inverseCosh(double value) {
        if (value < 1) {
            return Double.NaN;
        }
        double excess = value - 1;
        return value > LARGE
                ? Math.log(value) + Math.log(2)
                : Math.log1p(excess + Math.sqrt(excess * excess + 2 * excess));
    }

    static double inverseTanh(double value) {
        double size = Math.abs(value);
        return Math.copySign(Math.log1p(2 * size / (1 - size)) / 2, value);
    }
}
