package dev.coppice.sql.function.library;

import com.google.common.math.LongMath;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * These give exact answers, which are among those that BigQuery's estimates allow, but for a count {@link #inBitmap}.
 * DuckDB's own sketch is off by 3%, where BigQuery's is by 0.6%.
 */
public final class ApproximateFunctions extends Family {
    private static final long MOST_ELEMENTS = 100_000;
    private static final String COUNT_DISTINCT = "APPROX_COUNT_DISTINCT";
    private static final String TOP_COUNT = "APPROX_TOP_COUNT";
    private static final String TOP_SUM = "APPROX_TOP_SUM";
    private static final String QUANTILES = "APPROX_QUANTILES";
    private static final String OF_COUNTS = "$QUANTILES_OF_COUNTS";
    private static final String IN_BITMAP = "$COUNT_IN_BITMAP";
    private static final String BIT = "$BIT_OF_VALUE";
    private static final String ROUGH_COUNT = "$ROUGH_COUNT";
    private static final String HASH = "$ROUGH_HASH";

    /** Two of a hundred values share one of these bits once in 200 times. */
    private static final long FEWEST_BITS = 1 << 20;

    /** Up to here the standard error is under 0.3%. */
    private static final int MOST_VALUES_A_BIT = 5;

    private static final Parameter<Long> NUMBER = INT64.constant();

    /** The first fold counts each value and the second the NULLs. Structs sort by their first field. */
    private static final String TOP_COUNTS = """
            CASE WHEN $1 IS NOT NULL OR $2 > 0 THEN list_transform(list_slice(list_reverse_sort(list_concat(\
            list_transform(map_entries($1), lambda e: struct_pack(n := e.value::BIGINT, v := e.key)), \
            CASE WHEN $2 > 0 THEN [struct_pack(n := $2, v := NULL)] END)), 1, $3), \
            lambda e: struct_pack(f1 := e.v, f2 := e.n)) END""";

    private static final String RANKS =
            "list_transform(range($2 + 1), lambda i: greatest(1, (i * len($1) + $2 - 1) // $2))";

    private static final String QUANTILES_ON_SPARK = """
            CASE WHEN $1 IS NOT NULL THEN transform(sequence(0L, $2), \
            i -> element_at($1, CAST(greatest(1, (i * size($1) + $2 - 1) div $2) AS INT))) END""";

    ApproximateFunctions() {
        super("Approximate aggregates");
    }

    @Override
    protected void declare() {
        aggregate(
                        COUNT_DISTINCT,
                        takes(AggregateFunctions.ORDERABLE)
                                .returns(INT64)
                                .portableTemplate(call -> Fold.of("count", ScalarType.INT64, call.arguments())
                                        .in(Fold.Mode.DISTINCT)
                                        .alone()))
                .with(Trait.ALLOWS_DISTINCT, Trait.NO_OVER);
        aggregate(
                        QUANTILES,
                        takes(T, NUMBER)
                                .returns(arrayOf(T))
                                .checking(Comparisons.requiring(QUANTILES, Type::isOrderable))
                                .checking(ApproximateFunctions::checkNumber)
                                .template(ApproximateFunctions::quantiles)
                                .sparkTemplate(ApproximateFunctions::quantilesOnSpark))
                .with(Trait.ALLOWS_DISTINCT, Trait.ALLOWS_NULL_HANDLING, Trait.NO_OVER);
        aggregate(
                        TOP_COUNT,
                        ranking(takes(ANY, NUMBER), "count", ScalarType.INT64).template(ApproximateFunctions::topCount))
                .with(Trait.NO_OVER);
        aggregate(
                        TOP_SUM,
                        Stream.of(INT64, FLOAT64, NUMERIC, BIGNUMERIC)
                                .map(weight -> ranking(takes(ANY, weight, NUMBER), "sum", weight.type())
                                        .portableTemplate(ApproximateFunctions::weighted)
                                        .javaOverArguments(row -> topSum(row, (ScalarType) weight.type())))
                                .toArray(Overload<?>[]::new))
                .with(Trait.NO_OVER);
        declareEstimates();
    }

    private void declareEstimates() {
        scalar(
                        BIT,
                        takes(ANY, INT64)
                                .returns(INT64)
                                .sql("CASE WHEN $1 IS NOT NULL THEN hash($1) & ($2 - 1)::UBIGINT END"))
                .with(ValueGrowth.READS);
        aggregate(
                OF_COUNTS,
                takes(T, INT64, INT64)
                        .returns(arrayOf(T))
                        .template(ApproximateFunctions::quantilesOfCounts)
                        .javaOverArguments(ApproximateFunctions::pickQuantiles));
        aggregate(IN_BITMAP, takes(ANY, INT64).returns(INT64).template(ApproximateFunctions::linearCount));
        scalar(HASH, takes(ANY.repeated()).returns(INT64).sql("hash($*) >> 1"))
                .with(ValueGrowth.READS, Trait.NEVER_FAILS);
        aggregate(
                ROUGH_COUNT,
                AggregateFunctions.plain("approx_count_distinct", takes(INT64).returns(INT64)));
    }

    /** Whether {@link #inBitmap} can stand for the call. DuckDB's hashes of a value's parts may cancel each other out. */
    public static boolean countsDistinct(AggregateCall call) {
        return call.function().equals(COUNT_DISTINCT)
                && call.arguments().get(0).type() != ScalarType.INTERVAL
                && call.arguments().get(0).type() != ScalarType.NUMERIC;
    }

    /** The size of a bitmap that counts up to so many values, which is a power of two. */
    public static long bitsFor(long values) {
        return LongMath.ceilingPowerOfTwo(Math.max(FEWEST_BITS, values / MOST_VALUES_A_BIT));
    }

    /** The call as an estimate for DuckDB alone, which takes so many bits for each group. */
    public static AggregateCall inBitmap(AggregateCall call, long bits) {
        return call.as(IN_BITMAP, List.of(call.arguments().get(0), Expr.Literal.of(bits)));
    }

    /** Each value sets the bit of its hash, and the share of bits that stay clear tells how many there were. */
    private static Template linearCount(BoundCall call) {
        long bits = call.constant(1, Long.class).orElseThrow();
        Expr bit = new Expr.Call(BIT, call.arguments(), ScalarType.INT64);
        return Template.of("coalesce(- $2 * ln(1 - bit_count($1) / ($2 + 1)), 0)", call.argument(1))
                .over(Fold.of("bitstring_agg", ScalarType.BYTES, bit, Expr.Literal.of(0), Expr.Literal.of(bits - 1)));
    }

    /** DuckDB's own estimate of how many groups these keys make. */
    public static AggregateCall roughCount(List<Expr> keys) {
        return AggregateCall.of(
                PlanColumn.fresh("", ScalarType.INT64), ROUGH_COUNT, new Expr.Call(HASH, keys, ScalarType.INT64));
    }

    /** Whether {@link #overCounts} can stand for the call. */
    public static boolean needsOnlyCounts(AggregateCall call) {
        return (call.function().equals(TOP_COUNT) || findsQuantiles(call))
                && !call.distinct()
                && call.having() == null
                && isValidNumber(call.arguments().get(1));
    }

    /** Whether the total of each value's weights can stand for them. */
    public static boolean needsOnlySums(AggregateCall call) {
        return call.function().equals(TOP_SUM) && call.having() == null && !call.safe();
    }

    public static boolean findsQuantiles(AggregateCall call) {
        return call.function().equals(QUANTILES);
    }

    /** The call for DuckDB, over rows that each have a value and how often it came. */
    public static AggregateCall overCounts(AggregateCall call, Expr value, Expr count) {
        Expr.Literal number = (Expr.Literal) call.arguments().get(1);
        if (findsQuantiles(call)) {
            return call.as(OF_COUNTS, List.of(value, number, count));
        }
        Expr entry = new Expr.MakeStruct(
                List.of(value, count), (StructType) ((ArrayType) call.column().type()).element());
        List<SortKey> order = Stream.concat(Stream.of(count), Comparisons.leaves(value).stream())
                .map(SortKey::descending)
                .toList();
        return new AggregateCall(
                call.column(),
                "ARRAY_AGG",
                List.of(entry),
                false,
                AggregateCall.Nulls.DEFAULT,
                null,
                order,
                (Long) number.value(),
                call.safe());
    }

    private static Template quantilesOfCounts(BoundCall call) {
        List<SortKey> order = List.of(SortKey.ascending(call.argument(0)));
        return Template.of("$java", call.argument(1))
                .over(
                        values(call, call.argument(0)).inOrder(order),
                        values(call, call.argument(2)).inOrder(order));
    }

    /** From the values in order, their counts, and the number of parts. */
    private static Object pickQuantiles(Arguments row) {
        List<@Nullable Object> values = row.get(0, arrayOf(T));
        long[] reached = row.get(1, arrayOf(T)).stream()
                .mapToLong(count -> (Long) Objects.requireNonNull(count))
                .toArray();
        Arrays.parallelPrefix(reached, Long::sum);
        long parts = row.get(2, INT64);
        List<@Nullable Object> quantiles = new ArrayList<>();
        for (int part = 0, place = 0; part <= parts; part++) {
            while (reached[place] * parts < part * reached[reached.length - 1]) {
                place++;
            }
            quantiles.add(values.get(place));
        }
        return quantiles;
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

    private static boolean isValidNumber(Expr argument) {
        return argument instanceof Expr.Literal literal
                && literal.value() instanceof Long number
                && number >= 1
                && number <= MOST_ELEMENTS;
    }

    private static void checkNumber(BoundCall call) {
        int last = call.arguments().size() - 1;
        if (call.argument(last) instanceof Expr.Literal && !isValidNumber(call.argument(last))) {
            throw CoppiceException.invalidQuery("Argument " + (last + 1) + " to "
                    + call.function().name() + " must be at least 1 and at most " + MOST_ELEMENTS);
        }
    }

    static Template quantiles(BoundCall call) {
        checkNumber(call);
        Expr value = call.argument(0);
        Expr number = call.argument(call.arguments().size() - 1);
        return Template.of("list_select(" + sorted(value.type()) + ", " + RANKS + ")", number)
                .over(values(call, value));
    }

    /** The SQL that sorts the list {@code $1}. DuckDB puts NaN highest, unless it is negated. */
    static String sorted(Type element) {
        return element == ScalarType.FLOAT64
                ? "list_transform(list_sort(list_transform($1, lambda v: - v), 'DESC', 'NULLS FIRST'), lambda v: - v)"
                : "list_sort($1, 'ASC', 'NULLS FIRST')";
    }

    private static Template quantilesOnSpark(BoundCall call) {
        checkNumber(call);
        Expr value = call.argument(0);
        return Template.of(QUANTILES_ON_SPARK, call.argument(1))
                .over(values(call, value).inOrder(List.of(SortKey.ascending(value))));
    }

    static Fold values(BoundCall call, Expr value) {
        Fold all = AggregateFunctions.list(value);
        boolean keepsNulls = AggregateFunctions.modifiers(call).nulls() == AggregateCall.Nulls.RESPECT;
        return keepsNulls ? all : all.where(AggregateFunctions.isPresent(call.argument(0)));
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
