package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueTest;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Signs, powers, logarithms and angles. */
final class MathFunctions extends Family {
    private static final int MOST_CASES = 100;

    MathFunctions() {
        super("Mathematics");
    }

    @Override
    protected void declare() {
        scalar(
                        "ABS",
                        takes(INT64)
                                .returns(INT64)
                                .sql("abs($1)")
                                .spark(Arithmetic.unlessLeast("abs($1)"))
                                .java(value -> Math.abs(Arithmetic.notLeast(value))),
                        takes(FLOAT64).returns(FLOAT64).portable("abs($1)"),
                        decimal("ABS", NUMERIC, BigDecimal::abs).sql("abs($1)"),
                        decimal("ABS", BIGNUMERIC, BigDecimal::abs))
                .with(Trait.KEEPS_MAGNITUDE);
        scalar(
                "SIGN",
                takes(INT64).returns(INT64).portable("sign($1)"),
                takes(FLOAT64)
                        .returns(FLOAT64)
                        .sql("CASE WHEN isnan($1) THEN $1 ELSE sign($1) END")
                        .spark("sign($1) + 0D"),
                takes(NUMERIC).returns(NUMERIC).portable("sign($1)"),
                decimal("SIGN", BIGNUMERIC, value -> BigDecimal.valueOf(value.signum())));
        scalar("IS_INF", takes(FLOAT64).returns(BOOL).sql("isinf($1)").spark("abs($1) = 'inf'::DOUBLE"));
        scalar("IS_NAN", takes(FLOAT64).returns(BOOL).sql("isnan($1)").spark("$1 = 'nan'::DOUBLE"))
                .with(Trait.NEVER_FAILS, ValueTest.IS_NAN);
        scalar("RAND", takes().returns(FLOAT64).portable("random()")).with(Trait.VOLATILE);
        scalar(
                "RANGE_BUCKET",
                takes(T, arrayOf(T))
                        .returns(INT64)
                        .checking(Comparisons.requiring("RANGE_BUCKET", Type::isOrderable))
                        .template(MathFunctions::bucketByCases)
                        .javaOverArguments(MathFunctions::rangeBucket));
        declarePowers();
        declareAngles();
    }

    private void declarePowers() {
        scalar(
                "SQRT",
                takes(FLOAT64)
                        .returns(FLOAT64)
                        .portable("CASE WHEN $1 < 0 THEN $java ELSE sqrt($1) END")
                        .java(value -> {
                            if (value < 0) {
                                throw CoppiceException.invalidQuery(
                                        "Argument to SQRT cannot be negative: " + Arithmetic.text(value));
                            }
                            return Math.sqrt(value);
                        }),
                decimal("SQRT", NUMERIC, DecimalMath::squareRoot),
                decimal("SQRT", BIGNUMERIC, DecimalMath::squareRoot));
        everyKind("CBRT", takes(FLOAT64).returns(FLOAT64).java(Math::cbrt), DecimalMath::cubeRoot);
        everyKind("EXP", partial("EXP", "exp($1)", "error", Math::exp), DecimalMath::exp);
        everyKind("LN", partial("LN", "ln($1)", "error", Math::log), DecimalMath::ln);
        everyKind(
                "LOG10",
                partial("LOG10", "log10($1)", "error", Math::log10),
                value -> DecimalMath.log(value, BigDecimal.TEN));
        scalar(
                "LOG",
                partial("LOG", "ln($1)", "error", Math::log),
                decimal("LOG", NUMERIC, DecimalMath::ln),
                decimal("LOG", BIGNUMERIC, DecimalMath::ln),
                takes(FLOAT64, FLOAT64)
                        .returns(FLOAT64)
                        .sql("CASE WHEN isfinite($1) AND isfinite($2) AND ($1 <= 0 OR $2 <= 0 OR $2 = 1) THEN $java"
                                + " WHEN isinf($2) AND $1 IS NOT NULL THEN 'nan'::DOUBLE ELSE ln($1) / ln($2) END")
                        .javaOverArguments(MathFunctions::logarithm),
                decimals("LOG", NUMERIC, DecimalMath::log),
                decimals("LOG", BIGNUMERIC, DecimalMath::log));
        scalar(
                        "POW",
                        takes(FLOAT64, FLOAT64)
                                .returns(FLOAT64)
                                .sql(guarded("pow($1, $2)", "isfinite($1) AND isfinite($2)"))
                                .javaOverArguments(row -> checked(
                                        "error",
                                        "POW",
                                        row,
                                        FloatMath.power(row.get(0, FLOAT64), row.get(1, FLOAT64)))),
                        decimals("POW", NUMERIC, DecimalMath::power),
                        decimals("POW", BIGNUMERIC, DecimalMath::power))
                .alias("POWER");
    }

    private void declareAngles() {
        total("SIN", Math::sin);
        total("COS", Math::cos);
        total("TAN", Math::tan);
        total("ATAN", Math::atan);
        total("TANH", Math::tanh);
        total("ASINH", FloatMath::inverseSinh);
        scalar("ASIN", partial("ASIN", "asin($1)", "error", Math::asin));
        scalar("ACOS", partial("ACOS", "acos($1)", "error", Math::acos));
        scalar("ACOSH", partial("ACOSH", "acosh($1)", "error", FloatMath::inverseCosh));
        scalar("ATANH", partial("ATANH", "atanh($1)", "error", FloatMath::inverseTanh));
        scalar("SINH", partial("SINH", "sinh($1)", "overflow", Math::sinh));
        scalar("COSH", partial("COSH", "cosh($1)", "overflow", Math::cosh));
        reciprocal("COT", "tan", Math::tan);
        reciprocal("CSC", "sin", Math::sin);
        reciprocal("SEC", "cos", Math::cos);
        reciprocal("COTH", "tanh", Math::tanh);
        reciprocal("CSCH", "sinh", Math::sinh);
        reciprocal("SECH", "cosh", Math::cosh);
        scalar(
                "ATAN2",
                takes(FLOAT64, FLOAT64).returns(FLOAT64).sql("atan2($1, $2)").java(Math::atan2));
    }

    private void total(String name, DoubleUnaryOperator function) {
        scalar(name, takes(FLOAT64).returns(FLOAT64).sql(name + "($1)").java(function::applyAsDouble));
    }

    private void reciprocal(String name, String of, DoubleUnaryOperator function) {
        scalar(name, partial(name, "1 / " + of + "($1)", "error", value -> 1 / function.applyAsDouble(value)));
    }

    private void everyKind(String name, Overload<?> real, UnaryOperator<BigDecimal> exact) {
        scalar(name, real, decimal(name, NUMERIC, exact), decimal(name, BIGNUMERIC, exact));
    }

    /** A function that fails where a finite argument has no finite result. */
    private static Overload<?> partial(String name, String sql, String fault, DoubleUnaryOperator function) {
        return takes(FLOAT64)
                .returns(FLOAT64)
                .sql(guarded(sql, "isfinite($1)"))
                .javaOverArguments(row -> checked(fault, name, row, function.applyAsDouble(row.get(0, FLOAT64))));
    }

    private static String guarded(String sql, String finiteArguments) {
        return "invoke(lambda r: CASE WHEN NOT isfinite(r) AND " + finiteArguments + " THEN $java ELSE r END, " + sql
                + ")";
    }

    private static double logarithm(Arguments row) {
        double base = row.get(1, FLOAT64);
        // A base of 0 has no result, though the quotient would be finite.
        return checked(
                "error",
                "LOG",
                row,
                Double.isInfinite(base) || base == 0 ? Double.NaN : Math.log(row.get(0, FLOAT64)) / Math.log(base));
    }

    private static double checked(String fault, String name, Arguments row, double result) {
        if (!Double.isFinite(result)
                && row.values().stream().allMatch(value -> value instanceof Double real && Double.isFinite(real))) {
            throw CoppiceException.invalidQuery(
                    "Floating point " + fault + " in function: " + Arithmetic.text(name, row));
        }
        return result;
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

    /** A few constant boundaries are compared in turn, and Java has all others. A NaN passes no test. */
    private static Template bucketByCases(BoundCall call) {
        ScalarType type = (ScalarType) call.argumentType(0);
        List<@Nullable Object> boundaries = call.argument(1) instanceof Expr.MakeArray array
                ? array.elements().stream()
                        .<@Nullable Object>map(each -> each instanceof Expr.Literal literal ? literal.value() : null)
                        .toList()
                : call.constant(1, Object.class).map(Values::parts).orElse(List.of());
        if (boundaries.isEmpty() || boundaries.size() > MOST_CASES) {
            return Template.JAVA;
        }
        List<Expr.Case.When> cases = new ArrayList<>();
        Object previous = null;
        for (Object boundary : boundaries) {
            if (boundary == null
                    || boundary.equals(Double.NaN)
                    || (previous != null && Values.compare(type, previous, boundary) > 0)) {
                return Template.JAVA;
            }
            cases.add(new Expr.Case.When(
                    Operator.LESS.test(call.argument(0), new Expr.Literal(type, boundary)),
                    Expr.Literal.of(cases.size())));
            previous = boundary;
        }
        cases.add(new Expr.Case.When(
                Operator.GREATER_OR_EQUAL.test(call.argument(0), new Expr.Literal(type, previous)),
                Expr.Literal.of(cases.size())));
        return Template.of(new Expr.Case(null, cases, Expr.Literal.nullOf(ScalarType.INT64)));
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
