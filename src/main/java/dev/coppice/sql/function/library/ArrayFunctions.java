package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.Series;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.Bytes;
import dev.coppice.type.Values;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

final class ArrayFunctions extends Family {
    private static final Parameter<List<@Nullable Object>> ARRAY = arrayOf(T);

    /** Ten times BigQuery's limit is still cheap for integers, and handy for making test data. */
    private static final int MOST_INTEGERS = 10_000_000;

    /** DuckDB may make a series for each of thousands of rows at once, and outside its memory limit. Java keeps to it. */
    private static final int SHORT_SERIES = 10_000;

    /** Spark makes a constant series while it plans, and sends it to every task. */
    private static final String INTEGERS_ON_SPARK = "CASE WHEN $3 > 0 AND $1 <= $2 AND try_subtract($2, $1) < 100000"
            + " THEN sequence($1, $2, $3) ELSE $java END";

    ArrayFunctions() {
        super("Arrays");
    }

    @Override
    protected void declare() {
        scalar("ARRAY_LENGTH", takes(ARRAY).returns(INT64).sql("len($1)").spark("size($1)"))
                .with(Trait.NEVER_COMPARES, ValueGrowth.READS);
        scalar(
                        "ARRAY_REVERSE",
                        takes(ARRAY).returns(ARRAY).sql("list_reverse($1)").spark("reverse($1)"))
                .with(Trait.NEVER_COMPARES, ValueGrowth.COPIES);
        scalar(
                        "ARRAY_CONCAT",
                        takes(ARRAY, ARRAY.repeated())
                                .returns(ARRAY)
                                .sql(ArrayFunctions::concatenation)
                                .spark("concat($*)"))
                .with(Trait.NEVER_COMPARES, ValueGrowth.JOINS);
        scalar("ARRAY_FIRST", end("ARRAY_FIRST cannot get the first", 1)).with(Trait.NEVER_COMPARES, ValueGrowth.PICKS);
        scalar("ARRAY_LAST", end("ARRAY_LAST cannot get the last", -1)).with(Trait.NEVER_COMPARES, ValueGrowth.PICKS);
        scalar("ARRAY_SLICE", takes(ARRAY, INT64, INT64).returns(ARRAY).java(ArrayFunctions::slice));
        scalar(
                        "ARRAY_TO_STRING",
                        takes(arrayOf(STRING), STRING, STRING.optional())
                                .returns(STRING)
                                .sql(ArrayFunctions::joinSql)

                                // Spark's code for the third argument gives NULL unless one of the others can be NULL
                                // too.
                                .spark(call -> call.arguments().size() == 2 ? "array_join($*)" : "$java")
                                .javaOverArguments(row -> String.join(row.get(1, STRING), present(row, String.class))),
                        takes(arrayOf(BYTES), BYTES, BYTES.optional())
                                .returns(BYTES)
                                .javaOverArguments(ArrayFunctions::join))
                .with(ValueGrowth.DELIMITS);
        scalar(
                        "GENERATE_ARRAY",
                        takes(INT64, INT64, INT64.orElse(1L))
                                .returns(arrayOf(INT64))
                                .sql(ArrayFunctions::integersSql)
                                .spark(INTEGERS_ON_SPARK)
                                .java(ArrayFunctions::integers),
                        takes(FLOAT64, FLOAT64, FLOAT64.orElse(1.0))
                                .returns(arrayOf(FLOAT64))
                                .java(ArrayFunctions::floats),
                        decimals(NUMERIC),
                        decimals(BIGNUMERIC))
                .with(ValueGrowth.COUNTS);
    }

    private static String concatenation(BoundCall call) {
        return "CASE WHEN " + call.marks(1, " IS NOT NULL AND ") + " IS NOT NULL THEN list_concat($*) END";
    }

    private static Overload<?> end(String complaint, int index) {
        return takes(ARRAY)
                .returns(T)
                .sql("CASE WHEN len($1) = 0 THEN $java ELSE list_extract($1, " + index + ") END")
                .spark("CASE WHEN size($1) = 0 THEN $java ELSE element_at($1, " + index + ") END")
                .java(array -> {
                    if (array.isEmpty()) {
                        throw CoppiceException.invalidQuery(complaint + " element of an empty array");
                    }
                    return array.get(index > 0 ? 0 : array.size() - 1);
                });
    }

    /** Both offsets are included, and a negative one counts from the end. */
    private static List<@Nullable Object> slice(List<@Nullable Object> array, long first, long last) {
        long from = Math.max(0, first < 0 ? array.size() + first : first);
        long to = Math.min(array.size() - 1L, last < 0 ? array.size() + last : last);
        // A copy, since a view would keep the whole array in memory.
        return from > to
                ? List.of()
                : Values.list(array.subList((int) from, (int) to + 1).toArray());
    }

    /** DuckDB joins only with a constant, and skips NULL elements as BigQuery does. */
    private static String joinSql(BoundCall call) {
        boolean fills = call.arguments().size() == 3;
        String elements = fills ? "list_transform($1, lambda e: coalesce(e, $3))" : "$1";
        // DuckDB's delimiter must be a constant.
        String joined = call.constant(1, String.class).isPresent()
                ? "list_aggregate(" + elements + ", 'string_agg', $2)"
                : "substr(list_aggregate(list_transform(" + elements
                        + ", lambda p: $2 || p), 'string_agg', ''), length($2) + 1)";
        return "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL" + (fills ? " AND $3 IS NOT NULL" : "") + " THEN coalesce("
                + joined + ", '') END";
    }

    private static Bytes join(Arguments arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] separator = {};
        for (Bytes bytes : present(arguments, Bytes.class)) {
            out.writeBytes(separator);
            out.writeBytes(bytes.array());
            separator = arguments.get(1, BYTES).array();
        }
        return new Bytes(out.toByteArray());
    }

    /** The elements to join. A NULL is left out, unless a third argument stands in for it. */
    private static <V> List<V> present(Arguments arguments, Class<V> valueClass) {
        return arguments.get(0, ARRAY).stream()
                .map(element -> element == null && arguments.size() == 3 ? arguments.value(2) : element)
                .filter(Objects::nonNull)
                .map(valueClass::cast)
                .toList();
    }

    private static String integersSql(BoundCall call) {
        // DuckDB works out a constant call as it plans, even in a branch that is not taken.
        String isLong = "(CAST($2 AS HUGEINT) - $1) // nullif($3, 0) >= " + SHORT_SERIES;
        boolean isConstant = call.arguments().stream().noneMatch(each -> each.contains(PlanColumn.class::isInstance));
        return "CASE WHEN $3 = 0 THEN fail('" + Series.ZERO_STEP + "') WHEN " + isLong
                + " THEN $java ELSE generate_series($1, "
                + (isConstant ? "CASE WHEN " + isLong + " THEN $1 ELSE $2 END" : "$2") + ", $3) END";
    }

    private static List<@Nullable Object> integers(long start, long end, long step) {
        if (step == 0) {
            throw CoppiceException.invalidQuery(Series.ZERO_STEP);
        }
        if (step > 0 ? start > end : start < end) {
            return List.of();
        }
        BigInteger steps =
                BigInteger.valueOf(end).subtract(BigInteger.valueOf(start)).divide(BigInteger.valueOf(step));
        if (steps.compareTo(BigInteger.valueOf(MOST_INTEGERS)) >= 0) {
            throw CoppiceException.invalidQuery(Series.tooLong(MOST_INTEGERS));
        }
        return Values.view(steps.intValue() + 1, i -> start + i * step);
    }

    private static List<Double> floats(double start, double end, double step) {
        if (Double.isNaN(start) || Double.isNaN(end) || !Double.isFinite(step)) {
            throw CoppiceException.invalidQuery("Sequence start, end and step cannot be NaN, nor the step infinite.");
        }
        // Multiplying, unlike adding, does not gather rounding errors. Adding 0 makes the two zeros equal.
        PrimitiveIterator.OfDouble next = IntStream.iterate(1, i -> i + 1)
                .mapToDouble(i -> start + i * step)
                .iterator();
        return Series.of(start + 0.0, end + 0.0, (int) Math.signum(step), previous -> next.nextDouble());
    }

    private static Overload<?> decimals(Parameter<BigDecimal> decimal) {
        return takes(decimal, decimal, decimal.orElse(BigDecimal.ONE))
                .returns(arrayOf(decimal))
                .java((start, end, step) -> Series.of(start, end, step.signum(), value -> value.add(step)));
    }
}
