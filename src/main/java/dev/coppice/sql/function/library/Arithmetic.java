package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.Decimals;
import dev.coppice.type.FloatText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arithmetic on numbers. DuckDB checks integers and decimal sums itself, but lets floats overflow. */
final class Arithmetic extends Family {
    Arithmetic() {
        super("Arithmetic");
    }

    @Override
    protected void declare() {
        additive(Operator.ADD, "+", Math::addExact, BigDecimal::add).with(Transform.ADD);
        additive(Operator.SUBTRACT, "-", Math::subtractExact, BigDecimal::subtract)
                .with(Transform.SUBTRACT);
        operator(
                        Operator.MULTIPLY,
                        "*",
                        integers("*", Math::multiplyExact).sql("$1 * $2").spark(attempt(Operator.MULTIPLY, "BIGINT")),
                        floats("*"),
                        decimals(NUMERIC, "*", BigDecimal::multiply)
                                .sql(call -> estimated(call, "*"))
                                .spark(attempt(Operator.MULTIPLY, "DECIMAL(38,9)")),
                        decimals(BIGNUMERIC, "*", BigDecimal::multiply))
                .with(Transform.MULTIPLY);
        operator(
                Operator.DIVIDE,
                "/",
                floats("/"),
                decimals(NUMERIC, "/", (left, right) -> quotient(ScalarType.NUMERIC, left, right))
                        .sql(call -> estimated(call, "/")),
                decimals(BIGNUMERIC, "/", (left, right) -> quotient(ScalarType.BIGNUMERIC, left, right)));
        operator(
                        Operator.NEGATE,
                        "-",
                        takes(INT64)
                                .returns(INT64)
                                .sql("- $1")
                                .spark(unlessLeast("- $1"))
                                .java(value -> -notLeast(value)),
                        takes(FLOAT64).returns(FLOAT64).portable("- $1"),
                        takes(NUMERIC).returns(NUMERIC).sql("- $1").spark("CAST(0 AS DECIMAL(38,9)) - $1"),
                        takes(BIGNUMERIC)
                                .returns(BIGNUMERIC)
                                .java(value -> fit(BIGNUMERIC.type(), value.negate(), () -> "-(" + text(value) + ")")))
                .with(Trait.KEEPS_MAGNITUDE);
        declareSafeForms();
        declareIntegerDivision();
    }

    /** A long chain takes DuckDB long to plan. */
    private static String estimated(BoundCall call, String symbol) {
        return call.arguments().stream().anyMatch(factor -> nestsProducts(factor, 2))
                ? "$java"
                : nearestNumeric("$1::DOUBLE " + symbol + " $2::DOUBLE", 20);
    }

    /**
     * Rounding 128 bits takes DuckDB longer than Java. But a float that is off by only so many roundings gives the exact
     * NUMERIC, unless it is large or next to a half of the last place.
     */
    static String nearestNumeric(String estimate, int roundings) {
        return "invoke(lambda s: CASE WHEN abs(s - round(s)) + abs(s) * " + roundings * 0x1p-53
                + " >= 0.5 THEN $java ELSE " + UnitFunctions.numeric("s::BIGINT", 9) + " END, " + estimate + " * 1e9)";
    }

    private static boolean nestsProducts(Expr expr, int levels) {
        boolean isProduct = expr instanceof Expr.Call call
                && call.type() == ScalarType.NUMERIC
                && (call.is(Operator.MULTIPLY) || call.is(Operator.DIVIDE));
        int left = isProduct ? levels - 1 : levels;
        return left < 0 || expr.children().stream().anyMatch(child -> nestsProducts(child, left));
    }

    private SqlFunction additive(
            Operator operator, String symbol, LongBinaryOperator whole, BinaryOperator<BigDecimal> exact) {
        return operator(
                operator,
                symbol,
                integers(symbol, whole).sql("$1 " + symbol + " $2").spark(attempt(operator, "BIGINT")),
                floats(symbol),
                decimals(NUMERIC, symbol, exact).sql("$1 " + symbol + " $2").spark(attempt(operator, "DECIMAL(38,9)")),
                decimals(BIGNUMERIC, symbol, exact));
    }

    /** Spark's own operator gives NULL where it overflows, and Java then has the last word. */
    private static String attempt(Operator operator, String type) {
        return "coalesce(CAST(try_" + Names.fold(operator.name()) + "($1, $2) AS " + type + "), $java)";
    }

    /** Spark SQL for all but the one integer that has no negative. */
    static String unlessLeast(String sql) {
        return "CASE WHEN $1 = " + Long.MIN_VALUE + "L THEN $java ELSE " + sql + " END";
    }

    static long notLeast(long value) {
        if (value == Long.MIN_VALUE) {
            throw integerOverflow(text(value));
        }
        return value;
    }

    static CoppiceException integerOverflow(String written) {
        return CoppiceException.invalidQuery("Integer Overflow: " + written);
    }

    private static Overload<?> integers(String symbol, LongBinaryOperator operation) {
        return takes(INT64, INT64).returns(INT64).java((left, right) -> {
            try {
                return operation.applyAsLong(left, right);
            } catch (ArithmeticException e) {
                throw integerOverflow(left + " " + symbol + " " + right);
            }
        });
    }

    private static Overload<?> floats(String symbol) {
        return takes(FLOAT64, FLOAT64)
                .returns(FLOAT64)
                .portableTemplate(call -> FloatFormulas.of(symbol.charAt(0), call));
    }

    private static Overload<?> decimals(
            Parameter<BigDecimal> type, String symbol, BinaryOperator<BigDecimal> operation) {
        return takes(type, type)
                .returns(type)
                .java((left, right) -> fit(
                        type.type(),
                        operation.apply(left, right),
                        () -> text(left) + " " + symbol + " " + text(right)));
    }

    static BigDecimal quotient(ScalarType type, BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(nonZero(dividend, divisor), Decimals.scale(type), RoundingMode.HALF_UP);
    }

    private static BigDecimal nonZero(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw divisionByZero(dividend);
        }
        return divisor;
    }

    private void declareSafeForms() {
        for (Operator operator : List.of(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY)) {
            scalar(
                    "SAFE_" + operator,
                    Stream.of(INT64, FLOAT64, NUMERIC, BIGNUMERIC)
                            .map(type -> safely(operator, takes(type, type).returns(type)))
                            .toArray(Overload<?>[]::new));
        }
        scalar(
                "SAFE_DIVIDE",
                takes(FLOAT64, FLOAT64)
                        .returns(FLOAT64)
                        .sql("CASE WHEN $2 <> 0 AND NOT (isinf($1 / $2) AND isfinite($1)) THEN $1 / $2 END")
                        .sparkTemplate(call -> Template.of(
                                new Expr.Call(Operator.DIVIDE.function(), call.arguments(), call.type(), true))),
                safely(Operator.DIVIDE, takes(NUMERIC, NUMERIC).returns(NUMERIC)),
                safely(Operator.DIVIDE, takes(BIGNUMERIC, BIGNUMERIC).returns(BIGNUMERIC)));
        scalar(
                "SAFE_NEGATE",
                Stream.of(INT64, FLOAT64, NUMERIC, BIGNUMERIC)
                        .map(type -> safely(Operator.NEGATE, takes(type).returns(type)))
                        .toArray(Overload<?>[]::new));
        scalar(
                "IEEE_DIVIDE",
                takes(FLOAT64, FLOAT64).returns(FLOAT64).sql("$1 / $2").java((left, right) -> left / right));
    }

    private static Overload<?> safely(Operator operator, Overload<?> overload) {
        return overload.rewrite(
                (call, context) -> new Expr.Call(operator.function(), call.arguments(), call.type(), true));
    }

    private void declareIntegerDivision() {
        scalar(
                        "DIV",
                        integers(
                                        "/",
                                        (left, right) -> wholeQuotient(
                                                        BigDecimal.valueOf(left), BigDecimal.valueOf(right))
                                                .longValueExact())
                                .spark(call -> dividing(call, "$1 div $2"))
                                .sql(call -> hasPositiveDivisor(call)
                                        ? "$1 // $2"
                                        : "CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN fail('division by zero: ' || $1 || ' / 0')"
                                                + " ELSE $1 // $2 END"),
                        decimals(NUMERIC, "/", Arithmetic::wholeQuotient),
                        decimals(BIGNUMERIC, "/", Arithmetic::wholeQuotient))
                .with(Transform.DIVIDE_WHOLE);
        scalar(
                "MOD",
                takes(INT64, INT64)
                        .returns(INT64)
                        .sql(call -> hasPositiveDivisor(call)
                                ? "$1 % $2"
                                : "CASE WHEN $2 BETWEEN -1 AND 0 THEN $java ELSE $1 % $2 END")
                        .spark(call -> dividing(call, "$1 % $2"))
                        .java((left, right) -> remainder(BigDecimal.valueOf(left), BigDecimal.valueOf(right))
                                .longValue()),
                decimals(NUMERIC, "%", Arithmetic::remainder),
                decimals(BIGNUMERIC, "%", Arithmetic::remainder));
    }

    private static String dividing(BoundCall call, String sql) {
        return hasPositiveDivisor(call) ? sql : "CASE WHEN $2 > 0 THEN " + sql + " ELSE $java END";
    }

    private static boolean hasPositiveDivisor(BoundCall call) {
        return call.constant(1, Long.class).orElse(0L) > 0;
    }

    private static BigDecimal wholeQuotient(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(nonZero(dividend, divisor), 0, RoundingMode.DOWN);
    }

    private static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw divisionByZero("MOD(" + text(dividend) + ", 0)");
        }
        return dividend.subtract(wholeQuotient(dividend, divisor).multiply(divisor));
    }

    static CoppiceException divisionByZero(BigDecimal dividend) {
        return divisionByZero(text(dividend) + " / 0");
    }

    private static CoppiceException divisionByZero(String written) {
        return CoppiceException.invalidQuery("division by zero: " + written);
    }

    /** The value rounded to a decimal type. It throws, naming what was being worked out, if it is too large. */
    static BigDecimal fit(Type type, BigDecimal value, Supplier<String> written) {
        return Decimals.fit((ScalarType) type, value)
                .orElseThrow(() -> CoppiceException.invalidQuery(nameOf(type) + " overflow: " + written.get()));
    }

    /** A type as errors of range name it. */
    static String nameOf(Type type) {
        return type == ScalarType.BIGNUMERIC ? type.sql() : type.sql().toLowerCase(Locale.ROOT);
    }

    /** A number as errors show it. */
    static String text(@Nullable Object number) {
        if (number instanceof BigDecimal decimal) {
            return Decimals.format(decimal);
        }
        return number instanceof Double real ? FloatText.shortest(real) : String.valueOf(number);
    }

    /** A call as errors show it. */
    static String text(String function, Arguments row) {
        return row.values().stream().map(Arithmetic::text).collect(Collectors.joining(", ", function + "(", ")"));
    }
}
