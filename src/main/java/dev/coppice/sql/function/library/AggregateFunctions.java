package dev.coppice.sql.function.library;

import com.google.common.math.LongMath;
import dev.coppice.model.ArrayType;
import dev.coppice.model.Bytes;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Interval;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Type;
import dev.coppice.model.text.IntervalText;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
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
                .with(Trait.ALLOWS_DISTINCT);
        aggregate("COUNTIF", takes(BOOL).returns(INT64).template(AggregateFunctions::countIf))
                .with(Trait.ALLOWS_DISTINCT);
        aggregate("GROUPING", plain("grouping", takes(ANY).returns(INT64))).with(Trait.NO_OVER);
        aggregate("ANY_VALUE", plain("any_value", takes(T).returns(T))).with(Trait.ALLOWS_DISTINCT);
        aggregate("LOGICAL_AND", plain("bool_and", takes(BOOL).returns(BOOL))).with(Trait.ALLOWS_DISTINCT);
        aggregate("LOGICAL_OR", plain("bool_or", takes(BOOL).returns(BOOL))).with(Trait.ALLOWS_DISTINCT);
        for (String name : List.of("BIT_AND", "BIT_OR", "BIT_XOR")) {
            aggregate(name, plain(name, takes(INT64).returns(INT64))).with(Trait.ALLOWS_DISTINCT);
        }
        declareExtremes();
        declareSums();
        declareCollections();
    }

    /** One of DuckDB's functions, on the same arguments. */
    static Overload<?> plain(String function, Overload<?> overload) {
        return overload.template(
                call -> Fold.of(function, call.type(), call.arguments()).alone());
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

    private static Template countIf(BoundCall call) {
        Expr onlyTrue = Expr.Case.of(call.argument(0), Expr.Literal.TRUE, Expr.Literal.nullOf(ScalarType.BOOL));
        return Fold.of("count", ScalarType.INT64, onlyTrue).alone();
    }

    private void declareExtremes() {
        aggregate("MAX", plain("max", orderable("MAX"))).with(Trait.ALLOWS_DISTINCT);
        aggregate("MIN", orderable("MIN").template(AggregateFunctions::minimum)).with(Trait.ALLOWS_DISTINCT);
        aggregate("MAX_BY", plain("arg_max_null", takes(T, ORDERABLE).returns(T)));
        aggregate("MIN_BY", plain("arg_min_null", takes(T, ORDERABLE).returns(T)));
    }

    private static Overload<?> orderable(String name) {
        return takes(T).returns(T).checking(Comparisons.requiring(name, Type::isOrderable));
    }

    /** A NaN is the result of both MIN and MAX. In DuckDB it wins only the second. */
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
                        plain("sum", takes(INT64).returns(INT64)),
                        takes(FLOAT64).returns(FLOAT64).template(FloatTotals::linear),
                        // DuckDB lets a sum pass its type's 38 digits.
                        takes(NUMERIC)
                                .returns(NUMERIC)
                                .template(call -> Template.of(
                                                "CASE WHEN abs($1) > " + "9".repeat(29) + " THEN $java ELSE $1 END")
                                        .over(sum(call)))
                                .javaOverArguments(AggregateFunctions::checkedSum),
                        takes(BIGNUMERIC)
                                .returns(BIGNUMERIC)
                                .template(call -> Template.JAVA.over(sum(call)))
                                .javaOverArguments(AggregateFunctions::checkedSum),
                        takes(INTERVAL).returns(INTERVAL).template(call -> intervals(call, false)))
                .with(Trait.ALLOWS_DISTINCT);
        aggregate(
                        "AVG",
                        plain("avg", takes(INT64).returns(FLOAT64)),
                        takes(FLOAT64).returns(FLOAT64).template(FloatTotals::linear),
                        decimalAverage(NUMERIC),
                        decimalAverage(BIGNUMERIC),
                        takes(INTERVAL).returns(INTERVAL).template(call -> intervals(call, true)))
                .with(Trait.ALLOWS_DISTINCT);
    }

    private static Fold sum(BoundCall call) {
        return Fold.of("sum", call.type(), call.arguments());
    }

    private static BigDecimal checkedSum(Arguments row) {
        return Arithmetic.fit(row.resultType(), row.get(0, NUMERIC), () -> "SUM");
    }

    private static Overload<?> decimalAverage(Parameter<BigDecimal> type) {
        return takes(type)
                .returns(type)
                .template(call -> Template.JAVA.over(sum(call), Fold.of("count", ScalarType.INT64, call.arguments())))
                .javaOverArguments(row -> Arithmetic.quotient(
                        (ScalarType) type.type(), row.get(0, type), BigDecimal.valueOf(row.get(1, INT64))));
    }

    private static Template intervals(BoundCall call, boolean average) {
        Fold values = list(call.argument(0)).where(isPresent(call.argument(0)));
        Fold count = Fold.of("count", ScalarType.INT64, call.arguments());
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

    private void declareCollections() {
        aggregate(
                        "ARRAY_AGG",
                        takes(T).returns(arrayOf(T))
                                .checking(AggregateFunctions::refuseArrays)
                                .template(call -> Template.of(limited(call))
                                        .over(collect(call, modifiers(call).nulls() == AggregateCall.Nulls.IGNORE))))
                .with(Trait.ALLOWS_DISTINCT, Trait.ALLOWS_NULL_HANDLING, Trait.ALLOWS_ORDER_AND_LIMIT);
        aggregate(
                        "ARRAY_CONCAT_AGG",
                        takes(arrayOf(T))
                                .returns(arrayOf(T))
                                .template(call -> Template.of("flatten(" + limited(call) + ")")
                                        .over(collect(call, true))))
                .with(Trait.ALLOWS_ORDER_AND_LIMIT);
        aggregate(
                        "STRING_AGG",
                        takes(STRING, STRING.constant().orElse(","))
                                .returns(STRING)
                                .template(AggregateFunctions::joinStrings),
                        takes(BYTES, BYTES.constant().orElse(Bytes.utf8(",")))
                                .returns(BYTES)
                                .template(call -> Template.of(
                                                "unhex(list_aggregate(list_transform(" + limited(call)
                                                        + ", lambda b: hex(b)), 'string_agg', hex($x1)))",
                                                call.argument(1))
                                        .over(collect(call, true))))
                .with(Trait.ALLOWS_DISTINCT, Trait.ALLOWS_ORDER_AND_LIMIT);
    }

    static void refuseArrays(BoundCall call) {
        if (call.argumentType(0) instanceof ArrayType) {
            throw CoppiceException.invalidQuery("Cannot construct array with element type "
                    + call.argumentType(0).sql() + " because nested arrays are not supported");
        }
    }

    private static Fold collect(BoundCall call, boolean skipsNulls) {
        Fold all = list(call.argument(0)).inOrder(modifiers(call).order());
        return skipsNulls ? all.where(isPresent(call.argument(0))) : all;
    }

    /** The list of the first fold, cut to the call's LIMIT. */
    private static String limited(BoundCall call) {
        Long limit = modifiers(call).limit();
        if (limit == null) {
            return "$1";
        }
        return limit == 0 ? "CASE WHEN false THEN $1 END" : "list_slice($1, 1, " + limit + ")";
    }

    private static Template joinStrings(BoundCall call) {
        if (modifiers(call).limit() != null) {
            return Template.of("list_aggregate(" + limited(call) + ", 'string_agg', $x1)", call.argument(1))
                    .over(collect(call, true));
        }
        return Fold.of("string_agg", ScalarType.STRING, call.arguments())
                .inOrder(modifiers(call).order())
                .alone();
    }
}
