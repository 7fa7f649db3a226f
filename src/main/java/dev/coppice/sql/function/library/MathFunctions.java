package dev.coppice.sql.function.library;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Signs, powers, logarithms and angles. */
final class MathFunctions extends Family {

    MathFunctions() {
        super("Mathematics");
    }

    @Override
    protected void declare() {
        scalar(
                "ABS",
                takes(INT64).returns(INT64).sql("abs($1)"),
                takes(FLOAT64).returns(FLOAT64).sql("abs($1)"),
                takes(NUMERIC).returns(NUMERIC).sql("abs($1)"),
                decimal("ABS", BIGNUMERIC, BigDecimal::abs));
        scalar(
                "SIGN",
                takes(INT64).returns(INT64).sql("sign($1)"),
                takes(FLOAT64).returns(FLOAT64).sql("CASE WHEN isnan($1) THEN $1 ELSE sign($1) END"),
                takes(NUMERIC).returns(NUMERIC).sql("sign($1)"),
                decimal("SIGN", BIGNUMERIC, value -> BigDecimal.valueOf(value.signum())));
        scalar("IS_INF", takes(FLOAT64).returns(BOOL).sql("isinf($1)"));
        scalar("IS_NAN", takes(FLOAT64).returns(BOOL).sql("isnan($1)"));
        scalar("RAND", takes().returns(FLOAT64).sql("random()")).with(Trait.VOLATILE);
        scalar(
                "RANGE_BUCKET",
                takes(T, arrayOf(T))
                        .returns(INT64)
                        .checking(Comparisons.requiring("RANGE_BUCKET", Type::isOrderable))
                        .javaOverArguments(MathFunctions::rangeBucket));
        declarePowers();
        declareAngles();
    }

    private void declarePowers() {
        scalar(
                "SQRT",
                takes(FLOAT64)
                        .returns(FLOAT64)
                        .sql("CASE WHEN $1 < 0 THEN $java ELSE sqrt($1) END")
                        .java(value -> {
                            throw CoppiceException.invalidQuery(
                                    "Argument to SQRT cannot be negative: " + Arithmetic.text(value));
                        }),
                decimal("SQRT", NUMERIC, DecimalMath::squareRoot),
                decimal("SQRT", BIGNUMERIC, DecimalMath::squareRoot));
        everyKind("CBRT", takes(FLOAT64).returns(FLOAT64).java(Math::cbrt), DecimalMath::cubeRoot);
        everyKind("EXP", partial("EXP", "exp($1)", "error"), DecimalMath::exp);
        everyKind("LN", partial("LN", "ln($1)", "error"), DecimalMath::ln);
        everyKind("LOG10", partial("LOG10", "log10($1)", "error"), value -> DecimalMath.log(value, BigDecimal.TEN));
        scalar(
                "LOG",
                partial("LOG", "ln($1)", "error"),
                decimal("LOG", NUMERIC, DecimalMath::ln),
                decimal("LOG", BIGNUMERIC, DecimalMath::ln),
                takes(FLOAT64, FLOAT64)
                        .returns(FLOAT64)
                        .sql("CASE WHEN isfinite($1) AND isfinite($2) AND ($1 <= 0 OR $2 <= 0 OR $2 = 1) THEN $java"
                                + " WHEN isinf($2) AND $1 IS NOT NULL THEN 'nan'::DOUBLE ELSE ln($1) / ln($2) END")
                        .javaOverArguments(row -> failure("error", "LOG", row)),
                decimals("LOG", NUMERIC, DecimalMath::log),
                decimals("LOG", BIGNUMERIC, DecimalMath::log));
        scalar(
                        "POW",
                        takes(FLOAT64, FLOAT64)
                                .returns(FLOAT64)
                                .sql(guarded("pow($1, $2)", "isfinite($1) AND isfinite($2)"))
                                .javaOverArguments(row -> failure("error", "POW", row)),
                        decimals("POW", NUMERIC, DecimalMath::power),
                        decimals("POW", BIGNUMERIC, DecimalMath::power))
                .alias("POWER");
    }

    private void declareAngles() {
        for (String name : List.of("SIN", "COS", "TAN", "ATAN", "TANH", "ASINH")) {
            scalar(name, total(name + "($1)"));
        }
        for (String name : List.of("ASIN", "ACOS", "ACOSH", "ATANH")) {
            scalar(name, partial(name, name + "($1)", "error"));
        }
        for (String name : List.of("SINH", "COSH")) {
            scalar(name, partial(name, name + "($1)", "overflow"));
        }
        reciprocal("COT", "tan");
        reciprocal("CSC", "sin");
        reciprocal("SEC", "cos");
        reciprocal("COTH", "tanh");
        reciprocal("CSCH", "sinh");
        reciprocal("SECH", "cosh");
        scalar("ATAN2", takes(FLOAT64, FLOAT64).returns(FLOAT64).sql("atan2($1, $2)"));
    }

    private void reciprocal(String name, String of) {
        scalar(name, partial(name, "1 / " + of + "($1)", "error"));
    }

    private void everyKind(String name, Overload<?> real, UnaryOperator<BigDecimal> exact) {
        scalar(name, real, decimal(name, NUMERIC, exact), decimal(name, BIGNUMERIC, exact));
    }

    private static Overload<?> total(String sql) {
        return takes(FLOAT64).returns(FLOAT64).sql(sql);
    }

    /** A function that fails where a finite argument has no finite result. */
    private static Overload<?> partial(String name, String sql, String fault) {
        return takes(FLOAT64)
                .returns(FLOAT64)
                .sql(guarded(sql, "isfinite($1)"))
                .javaOverArguments(row -> failure(fault, name, row));
    }

    private static String guarded(String sql, String finiteArguments) {
        return "invoke(lambda r: CASE WHEN NOT isfinite(r) AND " + finiteArguments + " THEN $java ELSE r END, " + sql
                + ")";
    }

    private static Object failure(String fault, String name, Arguments row) {
        throw CoppiceException.invalidQuery("Floating point " + fault + " in function: " + Arithmetic.text(name, row));
    }

    static Overload<?> decimal(String name, Parameter<BigDecimal> type, UnaryOperator<BigDecimal> function) {
        return takes(type)
                .returns(type)
                .javaOverArguments(row -> fit(name, row, () -> function.apply(row.get(0, type))));
    }

    private static Overload<?> decimals(String name, Parameter<BigDecimal> type, BinaryOperator<BigDecimal> function) {
        return takes(type, type)
                .returns(type)
                .javaOverArguments(row -> fit(name, row, () -> function.apply(row.get(0, type), row.get(1, type))));
    }

    /** A decimal function's result in its type. An {@code ArithmeticException} says how it is undefined. */
    static BigDecimal fit(String name, Arguments row, Supplier<BigDecimal> result) {
        try {
            return Arithmetic.fit(row.resultType(), result.get(), () -> Arithmetic.text(name, row));
        } catch (ArithmeticException e) {
            throw CoppiceException.invalidQuery(
                    name + " is undefined for " + e.getMessage() + ": " + Arithmetic.text(name, row));
        }
    }

    private static @Nullable Object rangeBucket(Arguments row) {
        ScalarType type = (ScalarType) row.type(0);
        Object point = row.get(0, T);
        if (point.equals(Double.NaN)) {
            return null;
        }
        long bucket = 0;
        Object previous = null;
        for (Object boundary : row.get(1, arrayOf(T))) {
            if (boundary == null || boundary.equals(Double.NaN)) {
                throw CoppiceException.invalidQuery(
                        "Elements in input array to RANGE_BUCKET cannot be " + (boundary == null ? "NULL." : "NaN."));
            }
            if (previous != null && Values.compare(type, previous, boundary) > 0) {
                throw CoppiceException.invalidQuery(
                        "Elements in input array to RANGE_BUCKET must be in ascending order.");
            }
            bucket += Values.compare(type, boundary, point) <= 0 ? 1 : 0;
            previous = boundary;
        }
        return bucket;
    }
}
