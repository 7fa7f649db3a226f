package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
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
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** These give exact answers, which are among those that BigQuery's estimates allow. */
final class ApproximateFunctions extends Family {
    private static final long MOST_ELEMENTS = 100_000;
    private static final Parameter<Long> NUMBER = INT64.constant();

    /** The first fold counts each value and the second the NULLs. Structs sort by their first field. */
    private static final String TOP_COUNTS = """
            CASE WHEN $1 IS NOT NULL OR $2 > 0 THEN list_transform(list_slice(list_reverse_sort(list_concat(\
            list_transform(map_entries($1), lambda e: struct_pack(n := e.value::BIGINT, v := e.key)), \
            CASE WHEN $2 > 0 THEN [struct_pack(n := $2, v := NULL)] END)), 1, $3), \
            lambda e: struct_pack(f1 := e.v, f2 := e.n)) END""";

    private static final String QUANTILES =
            "list_select($1, list_transform(range($2 + 1), lambda i: greatest(1, (i * len($1) + $2 - 1) // $2)))";

    private static final String QUANTILES_ON_SPARK = """
            CASE WHEN $1 IS NOT NULL THEN transform(sequence(0L, $2), \
            i -> element_at($1, CAST(greatest(1, (i * size($1) + $2 - 1) div $2) AS INT))) END""";

    ApproximateFunctions() {
        super("Approximate aggregates");
    }

    @Override
    protected void declare() {
        aggregate(
                        "APPROX_COUNT_DISTINCT",
                        takes(AggregateFunctions.ORDERABLE)
                                .returns(INT64)
                                .portableTemplate(call -> Fold.of("count", ScalarType.INT64, call.arguments())
                                        .in(Fold.Mode.DISTINCT)
                                        .alone()))
                .with(Trait.ALLOWS_DISTINCT, Trait.NO_OVER);
        aggregate(
                        "APPROX_QUANTILES",
                        takes(T, NUMBER)
                                .returns(arrayOf(T))
                                .checking(Comparisons.requiring("APPROX_QUANTILES", Type::isOrderable))
                                .checking(ApproximateFunctions::checkNumber)
                                .template(call -> quantiles(call, QUANTILES))
                                .sparkTemplate(call -> quantiles(call, QUANTILES_ON_SPARK)))
                .with(Trait.ALLOWS_DISTINCT, Trait.ALLOWS_NULL_HANDLING, Trait.NO_OVER);
        aggregate(
                        "APPROX_TOP_COUNT",
                        ranking(takes(ANY, NUMBER), "count", ScalarType.INT64).template(ApproximateFunctions::topCount))
                .with(Trait.NO_OVER);
        aggregate(
                        "APPROX_TOP_SUM",
                        Stream.of(INT64, FLOAT64, NUMERIC, BIGNUMERIC)
                                .map(weight -> ranking(takes(ANY, weight, NUMBER), "sum", weight.type())
                                        .portableTemplate(ApproximateFunctions::weighted)
                                        .javaOverArguments(row -> topSum(row, (ScalarType) weight.type())))
                                .toArray(Overload<?>[]::new))
                .with(Trait.NO_OVER);
    }

    private static Overload<?> ranking(Overload<?> overload, String measure, Type measureType) {
        return overload.returns(
                        "ARRAY<STRUCT<value, " + measure + ">>",
                        arguments -> new ArrayType(pair(arguments.get(0).type(), measure, measureType)))
                .checking(Comparisons.requiring("Grouping", Comparisons::hasEquality))
                .checking(ApproximateFunctions::checkNumber);
    }

    private static StructType pair(Type value, String measure, Type measureType) {
        return StructType.of(new StructType.Field("value", value), new StructType.Field(measure, measureType));
    }

    private static void checkNumber(BoundCall call) {
        int last = call.arguments().size() - 1;
        if (call.argument(last) instanceof Expr.Literal literal
                && !(literal.value() instanceof Long number && number >= 1 && number <= MOST_ELEMENTS)) {
            throw CoppiceException.invalidQuery("Argument " + (last + 1) + " to "
                    + call.function().name() + " must be at least 1 and at most " + MOST_ELEMENTS);
        }
    }

    private static Template quantiles(BoundCall call, String sql) {
        checkNumber(call);
        Expr value = call.argument(0);
        Fold sorted = AggregateFunctions.list(value).inOrder(List.of(SortKey.ascending(value)));
        boolean keepsNulls = AggregateFunctions.modifiers(call).nulls() == AggregateCall.Nulls.RESPECT;
        return Template.of(sql, call.argument(1))
                .over(keepsNulls ? sorted : sorted.where(AggregateFunctions.isPresent(value)));
    }

    private static Template topCount(BoundCall call) {
        checkNumber(call);
        Expr value = call.argument(0);
        return Template.of(TOP_COUNTS, call.argument(1))
                .over(
                        Fold.of("histogram", call.type(), value),
                        Fold.of("count", ScalarType.INT64).where(Operator.IS_NULL.test(value)));
    }

    private static Template weighted(BoundCall call) {
        checkNumber(call);
        StructType entry = pair(call.argumentType(0), "sum", call.argumentType(1));
        return Template.of("$java", call.argument(2))
                .over(AggregateFunctions.list(
                        new Expr.MakeStruct(call.arguments().subList(0, 2), entry)));
    }

    private static Object topSum(Arguments row, ScalarType type) {
        Map<@Nullable Object, @Nullable BigDecimal> sums = new LinkedHashMap<>();
        for (Object entry : row.get(0, arrayOf(T))) {
            List<@Nullable Object> fields = Values.parts(Objects.requireNonNull(entry));
            sums.putIfAbsent(fields.get(0), null);
            if (fields.get(1) instanceof Number weight) {
                if (!(weight.doubleValue() >= 0) || Double.isInfinite(weight.doubleValue())) {
                    throw CoppiceException.invalidQuery(
                            "APPROX_TOP_SUM does not support negative or non-finite weights: "
                                    + Arithmetic.text(weight));
                }
                sums.merge(fields.get(0), Casts.decimal(weight), BigDecimal::add);
            }
        }
        return sums.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.nullsLast(Comparator.reverseOrder())))
                .limit(row.get(1, INT64))
                .map(sum ->
                        Values.list(sum.getKey(), sum.getValue() == null ? null : Casts.number(sum.getValue(), type)))
                .toList();
    }
}
