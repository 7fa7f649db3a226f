package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Halves go away from zero, and a float is rounded from its exact binary value. */
final class RoundingFunctions extends Family {
    /** More digits than this, on either side of the point, change nothing more. */
    private static final int MOST_DIGITS = 400;

    private static final Parameter<RoundingMode> MODE = STRING.constant().as(RoundingFunctions::mode);

    RoundingFunctions() {
        super("Rounding");
    }

    @Override
    protected void declare() {
        scalar("FLOOR", toWhole("FLOOR", RoundingMode.FLOOR).toArray(Overload<?>[]::new));
        scalar("CEIL", toWhole("CEIL", RoundingMode.CEILING).toArray(Overload<?>[]::new))
                .alias("CEILING");
        scalar("TRUNC", toDigits("TRUNC", RoundingMode.DOWN).toArray(Overload<?>[]::new));
        scalar(
                "ROUND",
                Stream.concat(toDigits("ROUND", RoundingMode.HALF_UP), Stream.of(inMode(NUMERIC), inMode(BIGNUMERIC)))
                        .toArray(Overload<?>[]::new));
    }

    private static Stream<Overload<?>> toWhole(String name, RoundingMode mode) {
        return Stream.of(
                takes(FLOAT64)
                        .returns(FLOAT64)
                        .sql(name + "($1)")
                        .spark(floatOnSpark(mode))
                        .javaOverArguments(row -> roundFloat(name, row, mode)),
                MathFunctions.decimal(name, NUMERIC, value -> value.setScale(0, mode))
                        .sql(name + "($1)")
                        .spark(decimalOnSpark(name + "($1)", mode)),
                MathFunctions.decimal(name, BIGNUMERIC, value -> value.setScale(0, mode)));
    }

    private static Stream<Overload<?>> toDigits(String name, RoundingMode mode) {
        Body exact = row -> MathFunctions.fit(name, row, () -> round(row, mode));
        return Stream.concat(
                toWhole(name, mode),
                Stream.of(
                        takes(FLOAT64, INT64)
                                .returns(FLOAT64)
                                .sql(call -> fewDigits(call)
                                        .map(digits -> floatSql(name, mode, "1e" + digits))
                                        .orElse("$java"))
                                .javaOverArguments(row -> roundFloat(name, row, mode)),
                        takes(NUMERIC, INT64)
                                .returns(NUMERIC)
                                .sql(call -> fewDigits(call)
                                        .map(digits -> name + "($1, " + digits + ")")
                                        .orElse("$java"))
                                .spark(call -> fewDigits(call)
                                        .map(digits -> decimalOnSpark(name + "($1, " + digits + ")", mode))
                                        .orElse("$java"))
                                .javaOverArguments(exact),
                        takes(BIGNUMERIC, INT64).returns(BIGNUMERIC).javaOverArguments(exact)));
    }

    /** Spark's own functions give integers, or go by a float's decimal text. */
    private static String floatOnSpark(RoundingMode mode) {
        return switch (mode) {
            case FLOOR -> "CASE WHEN rint($1) > $1 THEN rint($1) - 1 ELSE rint($1) END";
            case CEILING -> "CASE WHEN rint($1) < $1 THEN -(-rint($1) - 1) ELSE rint($1) END";
            case HALF_UP -> "CASE WHEN abs($1 - rint($1)) = 0.5D THEN $java ELSE rint($1) END";
            default -> "$java";
        };
    }

    /** Spark has no TRUNC of numbers. */
    private static String decimalOnSpark(String sql, RoundingMode mode) {
        return mode == RoundingMode.DOWN
                ? "$java"
                : "CASE WHEN abs($1) < 1e28 THEN CAST(" + sql + " AS DECIMAL(38,9)) ELSE $java END";
    }

    private static Overload<?> inMode(Parameter<BigDecimal> type) {
        return takes(type, INT64, MODE)
                .returns(type)
                .checking(call -> call.constant(2, String.class).ifPresent(RoundingFunctions::mode))
                .javaOverArguments(row -> MathFunctions.fit("ROUND", row, () -> round(row, row.get(2, MODE))));
    }

    private static RoundingMode mode(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "ROUND_HALF_AWAY_FROM_ZERO" -> RoundingMode.HALF_UP;
            case "ROUND_HALF_EVEN" -> RoundingMode.HALF_EVEN;
            default -> throw CoppiceException.invalidQuery("Invalid rounding mode: " + name);
        };
    }

    private static Optional<Long> fewDigits(BoundCall call) {
        return call.constant(1, Long.class).filter(digits -> digits >= 0 && digits <= 9);
    }

    /**
     * Scaling a float moves it a little, which matters only if that puts it right on an edge. Then the sign of the error
     * decides, which is exact when the float is split in two halves of its bits.
     */
    private static String floatSql(String name, RoundingMode mode, String scale) {
        String onEdge = "abs(s - trunc(s)) = " + (mode == RoundingMode.DOWN ? "0" : "0.5");
        String high = "($1 * 134217729 - ($1 * 134217729 - $1))";
        String error = "(" + high + " * " + scale + " - s + ($1 - " + high + ") * " + scale + ")";
        return "invoke(lambda s: CASE WHEN abs(s) > 1e15 THEN $java WHEN " + onEdge + " AND " + error + " * s < 0"
                + " THEN sign(s) * (ceil(abs(s)) - 1) / " + scale + " ELSE " + name + "(s) / " + scale + " END, $1 * "
                + scale + ")";
    }

    private static double roundFloat(String name, Arguments row, RoundingMode mode) {
        double value = row.get(0, FLOAT64);
        if (!Double.isFinite(value)) {
            return value;
        }
        double result = Double.parseDouble(round(row, mode).toString());
        if (Double.isInfinite(result)) {
            throw CoppiceException.invalidQuery("Floating point overflow in function: " + Arithmetic.text(name, row));
        }
        return Math.copySign(result, value);
    }

    private static BigDecimal round(Arguments row, RoundingMode mode) {
        int digits = row.size() == 1 ? 0 : (int) Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, row.get(1, INT64)));
        return Casts.decimal(row.get(0, ANY)).setScale(digits, mode);
    }
}
