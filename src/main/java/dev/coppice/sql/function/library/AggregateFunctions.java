package dev.coppice.sql.function.library;

import com.google.common.math.LongMath;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Statistic;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Interval;
import dev.coppice.type.IntervalText;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The engine applies DISTINCT and HAVING to every fold. Each function here applies its other modifiers itself. */
final class AggregateFunctions extends Family {
    static final Parameter<Object> ORDERABLE = any("ORDERABLE", Type::isOrderable);

    private static final String TOTAL = "$INTERVAL_TOTAL";

    AggregateFunctions() {
        super("Aggregates");
    }

    @Override
    protected void declare() {
        aggregate(
                        "COUNT",
                        plain("count", takes().returns(INT64)),
                        plain("count", takes(ANY).returns(INT64)))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE, Trait.NEVER_COMPARES, Statistic.COUNT);
        aggregate(
                        "COUNTIF",
                        takes(BOOL)
                                .returns(INT64)
                                .template(AggregateFunctions::countIfOnDuckDb)
                                .sparkTemplate(AggregateFunctions::countIf))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE);
        aggregate("GROUPING", plain("grouping", takes(ANY).returns(INT64))).with(Trait.NO_OVER);
        aggregate("ANY_VALUE", plain("any_value", takes(T).returns(T)))
                .with(Trait.ALLOWS_DISTINCT, Trait.NEVER_COMPARES, ValueGrowth.PICKS);
        aggregate("LOGICAL_AND", plain("bool_and", takes(BOOL).returns(BOOL)))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE);
        aggregate("LOGICAL_OR", plain("bool_or", takes(BOOL).returns(BOOL)))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE);
        for (String name : List.of("BIT_AND", "BIT_OR", "BIT_XOR")) {
            aggregate(name, plain(name, takes(INT64).returns(INT64))).with(Trait.ALLOWS_DISTINCT);
        }
        declareExtremes();
        declareSums();
    }

    /** A function that both engines have, on the same arguments. */
    static Overload<?> plain(String function, Overload<?> overload) {
        return overload.portableTemplate(own(function));
    }

    private static Function<BoundCall, Template> own(String function) {
        return call -> Fold.of(function, call.type(), call.arguments()).alone();
    }

    static AggregateCall modifiers(BoundCall call) {
        return Objects.requireNonNull(call.aggregate());
    }

    static Expr isPresent(Expr value) {
        return Operator.NOT.test(Operator.IS_NULL.test(value));
    }

    static Fold list(Expr value) {
        return Fold.of("list", new ArrayType(value.type()), value);
    }

    /** An AND or an OR is quicker as the test of a CASE than as a value. */
    private static Template countIfOnDuckDb(BoundCall call) {
        return call.argument(0) instanceof Expr.Call test && (test.is(Operator.AND) || test.is(Operator.OR))
                ? countIf(call)
                : Template.of("coalesce($1, 0)").over(Fold.of("count_if", ScalarType.INT64, call.arguments()));
    }

    private static Template countIf(BoundCall call) {
        Expr onlyTrue = Expr.Case.of(call.argument(0), Expr.Literal.TRUE, Expr.Literal.nullOf(ScalarType.BOOL));
        return Fold.of("count", ScalarType.INT64, onlyTrue).alone();
    }

    private void declareExtremes() {
        aggregate("MAX", plain("max", orderable("MAX")))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE, Statistic.MAX, ValueGrowth.PICKS);
        aggregate("MIN", orderable("MIN").portableTemplate(AggregateFunctions::minimum))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE, Statistic.MIN, ValueGrowth.PICKS);
        aggregate(
                        "MAX_BY",
                        takes(T, ORDERABLE)
                                .returns(T)
                                .template(by("arg_max_null"))
                                .sparkTemplate(by("max_by")))
                .with(Trait.KEYED_BY_SECOND_ARGUMENT, ValueGrowth.PICKS);
        aggregate(
                        "MIN_BY",
                        takes(T, ORDERABLE)
                                .returns(T)
                                .template(by("arg_min_null"))
                                .sparkTemplate(by("min_by")))
                .with(Trait.KEYED_BY_SECOND_ARGUMENT, ValueGrowth.PICKS);
    }

    /** A NaN among the keys is their extreme, and equals no row's. */
    private static Function<BoundCall, Template> by(String function) {
        return call -> {
            Fold value = Fold.of(function, call.type(), call.arguments());
            return call.argument(1).type() == ScalarType.FLOAT64
                    ? Template.of("CASE WHEN NOT isnan($2) THEN $1 END")
                            .over(value, Fold.of("max", ScalarType.FLOAT64, call.argument(1)))
                    : value.alone();
        };
    }

    private static Overload<?> orderable(String name) {
        return takes(T).returns(T).checking(Comparisons.requiring(name, Type::isOrderable));
    }

    /** A NaN is the result of both MIN and MAX. In the engines it wins only the second. */
    private static Template minimum(BoundCall call) {
        if (call.type() != ScalarType.FLOAT64) {
            return Fold.of("min", call.type(), call.arguments()).alone();
        }
        Expr negated = Functions.call(Operator.NEGATE.function(), call.argument(0));
        return Template.of("- $1").over(Fold.of("max", call.type(), negated));
    }

    private void declareSums() {
        scalar(TOTAL, takes(arrayOf(INTERVAL)).returns(INTERVAL).java(AggregateFunctions::total));
        aggregate(
                        "SUM",
                        takes(INT64)
                                .returns(INT64)
                                .template(own("sum"))
                                .sparkTemplate(call -> Template.of("coalesce(try_cast($1 AS BIGINT), $java)")
                                        .over(wideSum(call)))
                                .javaOverArguments(AggregateFunctions::wholeSum),
                        FloatTotals.linear("SUM", takes(FLOAT64)),
                        // DuckDB lets a sum pass its type's 38 digits.
                        takes(NUMERIC)
                                .returns(NUMERIC)
                                .template(call -> Template.of(
                                                "CASE WHEN abs($1) > " + "9".repeat(29) + " THEN $java ELSE $1 END")
                                        .over(sum(call)))
                                .sparkTemplate(own("sum"))
                                .javaOverArguments(AggregateFunctions::checkedSum),
                        takes(BIGNUMERIC)
                                .returns(BIGNUMERIC)
                                .template(call -> Template.JAVA.over(sum(call)))
                                .javaOverArguments(AggregateFunctions::checkedSum),
                        takes(INTERVAL).returns(INTERVAL).portableTemplate(call -> intervals(call, false)))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE, Trait.NEVER_COMPARES);
        aggregate(
                        "AVG",
                        takes(INT64)
                                .returns(FLOAT64)
                                .template(own("avg"))
                                .sparkTemplate(call -> Template.JAVA.over(wideSum(call), count(call)))
                                .javaOverArguments(AggregateFunctions::wholeAverage),
                        FloatTotals.linear("AVG", takes(FLOAT64)),
                        decimalAverage(NUMERIC)
                                .template(call -> average(sum(call), count(call), UnaryOperator.identity()))
                                .sparkTemplate(AggregateFunctions::sumAndCount),
                        decimalAverage(BIGNUMERIC),
                        takes(INTERVAL).returns(INTERVAL).portableTemplate(call -> intervals(call, true)))
                .with(Trait.ALLOWS_DISTINCT, Trait.ORDER_INSENSITIVE, Trait.NEVER_COMPARES);
    }

    private static Fold sum(BoundCall call) {
        return Fold.of("sum", call.type(), call.arguments());
    }

    private static Fold count(BoundCall call) {
        return Fold.of("count", ScalarType.INT64, call.arguments());
    }

    private static Template sumAndCount(BoundCall call) {
        return Template.JAVA.over(sum(call), count(call));
    }

    /** @param asNumeric gives the NUMERIC that the sum stands for */
    static Template average(Fold sum, Fold count, UnaryOperator<Expr> asNumeric) {
        return Template.of(Functions.call(Operator.DIVIDE.function(), asNumeric.apply(sum.result()), count.result()))
                .over(sum, count);
    }

    /** Only the result must fit an INT64. Spark would hold the running total to that too. */
    private static Fold wideSum(BoundCall call) {
        return Fold.of("sum", ScalarType.NUMERIC, Expr.Cast.to(ScalarType.NUMERIC, call.argument(0)));
    }

    private static long wholeSum(Arguments row) {
        BigInteger sum = row.get(0, NUMERIC).toBigInteger();
        if (sum.bitLength() >= Long.SIZE) {
            throw Arithmetic.integerOverflow("SUM");
        }
        return sum.longValue();
    }

    private static Object wholeAverage(Arguments row) {
        return Casts.number(
                row.get(0, NUMERIC).divide(BigDecimal.valueOf(row.get(1, INT64)), MathContext.DECIMAL128),
                ScalarType.FLOAT64);
    }

    private static BigDecimal checkedSum(Arguments row) {
        return Arithmetic.fit(row.resultType(), row.get(0, NUMERIC), () -> "SUM");
    }

    private static Overload<?> decimalAverage(Parameter<BigDecimal> type) {
        return takes(type)
                .returns(type)
                .template(AggregateFunctions::sumAndCount)
                .javaOverArguments(row -> Arithmetic.quotient(
                        (ScalarType) type.type(), row.get(0, type), BigDecimal.valueOf(row.get(1, INT64))));
    }

    private static Template intervals(BoundCall call, boolean average) {
        Fold values = list(call.argument(0)).where(isPresent(call.argument(0)));
        Fold count = count(call);
        Expr total = Functions.call(TOTAL, values.result());
        return Template.of(average ? Functions.call(Operator.DIVIDE.function(), total, count.result()) : total)
                .over(values, count);
    }

    private static Interval total(List<@Nullable Object> intervals) {
        long months = 0;
        long days = 0;
        long micros = 0;
        for (Object each : intervals) {
            Interval interval = (Interval) Objects.requireNonNull(each);
            months += interval.months();
            days += interval.days();
            micros = LongMath.saturatedAdd(micros, interval.micros());
        }
        return IntervalText.checked(months, days, micros);
    }
}
