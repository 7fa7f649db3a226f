package dev.coppice.sql.function.library;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Parameter;
import dev.coppice.sql.function.SqlFunction;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbering and navigation. */
public final class AnalyticFunctions extends Family {
    private static final String RANK_BELOW = "$PERCENTILE_RANK_BELOW";
    private static final String RANK_REACHING = "$PERCENTILE_RANK_REACHING";
    private static final String CONTINUOUS = "PERCENTILE_CONT";
    private static final String DISCRETE = "PERCENTILE_DISC";
    private static final String OF_GROUP = "$GROUP_";
    private static final String SORTED = "$PERCENTILE_SORTED";
    private static final String RANKED = "$PERCENTILE_RANKED";
    private static final String BETWEEN = "$PERCENTILE_BETWEEN";
    private static final int PARTS = 10_000;
    private static final List<Parameter<?>> FRACTIONS = List.of(FLOAT64, NUMERIC, BIGNUMERIC);

    AnalyticFunctions() {
        super("Numbering and navigation");
    }

    @Override
    protected void declare() {
        numbering("ROW_NUMBER", takes().returns(INT64));
        for (String name : List.of("RANK", "DENSE_RANK")) {
            numbering(name, takes().returns(INT64)).with(Trait.REQUIRES_WINDOW_ORDER);
        }
        for (String name : List.of("PERCENT_RANK", "CUME_DIST")) {
            numbering(name, takes().returns(FLOAT64)).with(Trait.REQUIRES_WINDOW_ORDER);
        }
        numbering("NTILE", takes(INT64.constant()).returns(INT64).checking(atLeast(0, 1)))
                .with(Trait.REQUIRES_WINDOW_ORDER);
        for (String name : List.of("LEAD", "LAG")) {
            numbering(
                            name,
                            takes(T, INT64.constant().optional(), T.optional())
                                    .returns(T)
                                    .checking(atLeast(1, 0)))
                    .with(Trait.REQUIRES_WINDOW_ORDER, Trait.NEVER_COMPARES, Trait.SHIFTS_ROWS, ValueGrowth.PICKS);
        }
        navigation("FIRST_VALUE", takes(T));
        navigation("LAST_VALUE", takes(T));
        navigation("NTH_VALUE", takes(T, INT64.constant()).checking(atLeast(1, 1)));
        declarePercentiles();
        declarePercentilesOfGroups();
    }

    private SqlFunction numbering(String name, Overload<?> overload) {
        return analytic(name, AggregateFunctions.plain(name, overload)).with(Trait.NO_WINDOW_FRAME);
    }

    private void navigation(String name, Overload<?> overload) {
        analytic(name, overload.returns(T).portableTemplate(call -> {
                    Fold fold = Fold.of(name, call.type(), call.arguments());
                    return (nulls(call) == AggregateCall.Nulls.IGNORE ? fold.in(Fold.Mode.IGNORE_NULLS) : fold).alone();
                }))
                .with(Trait.REQUIRES_WINDOW_ORDER, Trait.ALLOWS_NULL_HANDLING, Trait.NEVER_COMPARES, ValueGrowth.PICKS);
    }

    private static AggregateCall.Nulls nulls(BoundCall call) {
        return AggregateFunctions.modifiers(call).nulls();
    }

    private static Consumer<BoundCall> atLeast(int index, long least) {
        return call -> {
            if (index < call.arguments().size() && call.argument(index) instanceof Expr.Literal literal) {
                String argument =
                        "Argument " + (index + 1) + " to " + call.function().name();
                if (!(literal.value() instanceof Long value)) {
                    throw CoppiceException.invalidQuery(argument + " must be non-NULL");
                }
                if (value < least) {
                    throw CoppiceException.invalidQuery(argument + " must be at least " + least);
                }
            }
        };
    }

    /** A percentile counts its partition, and then picks values by their rank in it. */
    private void declarePercentiles() {
        percentile(
                CONTINUOUS,
                type -> takes(type, type.constant())
                        .returns(type)
                        .template(call -> continuous(call, byOrder(call)))
                        .sparkTemplate(call -> continuous(call, byNumber(call)))
                        .javaOverNulls(AnalyticFunctions::interpolate));
        percentile(
                DISCRETE,
                type -> takes(T, type.constant())
                        .returns(T)
                        .checking(Comparisons.requiring(DISCRETE, Type::isOrderable))
                        .template(call -> discrete(call, byOrder(call)))
                        .sparkTemplate(call -> discrete(call, byNumber(call))));
        scalar(
                RANK_BELOW,
                takes(ANY, INT64)
                        .returns(INT64)
                        .sql(call -> inParts(
                                call,
                                (parts, error) -> "greatest(0, " + parts + " * ($2 - 1) + " + Math.min(error, 0)
                                        + ") // " + PARTS + " + 1"))
                        .javaOverNulls(row ->
                                position(row.value(0), row.get(1, INT64) - 1).longValue() + 1));
        scalar(
                RANK_REACHING,
                takes(ANY, INT64)
                        .returns(INT64)
                        .sql(call -> inParts(
                                call,
                                (parts, error) -> "greatest(1, (" + parts + " * $2 + "
                                        + (PARTS - 1 + Math.max(error, 0)) + ") // " + PARTS + ")"))
                        .javaOverNulls(row -> Math.max(
                                1,
                                position(row.value(0), row.get(1, INT64))
                                        .setScale(0, RoundingMode.CEILING)
                                        .longValue())));
    }

    private void declarePercentilesOfGroups() {
        aggregate(OF_GROUP + DISCRETE, takes(T, ANY).returns(T).template(call -> ofGroup(call, false)));
        aggregate(OF_GROUP + CONTINUOUS, takes(T, T).returns(T).template(call -> ofGroup(call, true)));
        scalar(RANKED, takes(arrayOf(T), INT64).returns(T).sql("list_extract($1, $2)"));
        scalar(
                SORTED,
                takes(arrayOf(T))
                        .returns(arrayOf(T))
                        .sql(call -> ApproximateFunctions.sorted(((ArrayType) call.type()).element())));
        scalar(BETWEEN, takes(INT64, T, T, T).returns(T).javaOverNulls(AnalyticFunctions::interpolate));
    }

    public static boolean isPercentile(AggregateCall call) {
        return call.function().equals(CONTINUOUS) || call.function().equals(DISCRETE);
    }

    /** A percentile as an aggregate, for DuckDB alone. */
    public static AggregateCall ofGroup(AggregateCall percentile) {
        return percentile.as(OF_GROUP + percentile.function(), percentile.arguments());
    }

    private static Template ofGroup(BoundCall call, boolean interpolates) {
        Fold count = count(call);
        Fold values = ApproximateFunctions.values(call, call.argument(0));
        Expr sorted = Functions.call(SORTED, values.result());
        UnaryOperator<Expr> at = rank -> Functions.call(RANKED, sorted, rank);
        Expr fraction = call.argument(1);
        Expr rank = Functions.call(interpolates ? RANK_BELOW : RANK_REACHING, fraction, count.result());
        Expr result = interpolates
                ? Functions.call(BETWEEN, count.result(), at.apply(rank), at.apply(next(rank)), fraction)
                : at.apply(rank);
        return Template.of(result).over(count, values);
    }

    private static Expr next(Expr rank) {
        return Functions.call(Operator.ADD.function(), rank, Expr.Literal.of(1));
    }

    /**
     * A rank in integers, for a float that is written as so many {@link #PARTS}.
     *
     * @param sql from that many, and from the sign of the float's difference from them
     */
    private static String inParts(BoundCall call, BiFunction<Long, Integer, String> sql) {
        if (!(call.argument(0) instanceof Expr.Literal literal
                && literal.value() instanceof Double fraction
                && fraction >= 0
                && fraction <= 1)) {
            return "$java";
        }
        long parts = Math.round(fraction * PARTS);
        return (double) parts / PARTS == fraction
                ? sql.apply(
                        parts,
                        Casts.decimal(fraction)
                                .multiply(BigDecimal.valueOf(PARTS))
                                .compareTo(BigDecimal.valueOf(parts)))
                : "$java";
    }

    private void percentile(String name, Function<Parameter<?>, Overload<?>> ofFraction) {
        analytic(name, FRACTIONS.stream().map(ofFraction).toArray(Overload<?>[]::new))
                .with(Trait.NO_WINDOW_ORDER, Trait.NO_WINDOW_FRAME, Trait.ALLOWS_NULL_HANDLING);
    }

    /**
     * How an engine finds the value with a rank.
     *
     * @param needed the folds that it relies on
     */
    private record Ranking(Function<Expr, Fold> at, List<Fold> needed) {
        Template over(Template template, Fold... folds) {
            return template.over(
                    Stream.concat(Stream.of(folds), needed.stream()).toArray(Fold[]::new));
        }
    }

    private static Ranking byOrder(BoundCall call) {
        return new Ranking(
                rank -> Fold.of("nth_value", call.type(), call.argument(0), rank)
                        .inOrder(order(call)),
                List.of());
    }

    /** Spark's nth_value takes only a constant. */
    private static Ranking byNumber(BoundCall call) {
        Fold number = Fold.of("ROW_NUMBER", ScalarType.INT64).inOrder(order(call));
        Expr none = Expr.Literal.nullOf(call.type());
        return new Ranking(
                rank -> Fold.of(
                        "any_value",
                        call.type(),
                        Expr.Case.of(Operator.EQUAL.test(number.result(), rank), call.argument(0), none)),
                List.of(number));
    }

    /** NULLs that do not count are ranked last, where no percentile reaches. */
    private static List<SortKey> order(BoundCall call) {
        return List.of(new SortKey(call.argument(0), false, nulls(call) == AggregateCall.Nulls.RESPECT));
    }

    private static Template discrete(BoundCall call, Ranking ranking) {
        Fold count = count(call);
        Expr rank = Functions.call(RANK_REACHING, call.argument(1), count.result());
        return ranking.over(Template.of("$2"), count, ranking.at.apply(rank));
    }

    private static Template continuous(BoundCall call, Ranking ranking) {
        Fold count = count(call);
        Expr below = Functions.call(RANK_BELOW, call.argument(1), count.result());
        return ranking.over(
                Template.of("$java", call.argument(1)), count, ranking.at.apply(below), ranking.at.apply(next(below)));
    }

    private static Fold count(BoundCall call) {
        return nulls(call) == AggregateCall.Nulls.RESPECT
                ? Fold.of("count", ScalarType.INT64)
                : Fold.of("count", ScalarType.INT64, call.argument(0));
    }

    private static BigDecimal position(@Nullable Object fraction, long last) {
        if (!(fraction instanceof Number number && number.doubleValue() >= 0 && number.doubleValue() <= 1)) {
            throw CoppiceException.invalidQuery("Percentile argument must be in [0, 1]; got "
                    + (fraction == null ? "NULL" : Arithmetic.text(fraction)));
        }
        return Casts.decimal(fraction).multiply(BigDecimal.valueOf(Math.max(0, last)));
    }

    /** From the count, the values on either side, and last the fraction. */
    private static @Nullable Object interpolate(Arguments row) {
        BigDecimal position = position(row.value(row.size() - 1), row.get(0, INT64) - 1);
        BigDecimal weight = position.subtract(position.setScale(0, RoundingMode.FLOOR));
        Object below = row.value(1);
        Object above = row.value(2);
        if (weight.signum() == 0 || above == null) {
            return below;
        }
        if (below == null) {
            return above;
        }
        if (below instanceof Double low
                && above instanceof Double high
                && !(Double.isFinite(low) && Double.isFinite(high))) {
            return low + high;
        }
        BigDecimal start = Casts.decimal(below);
        return Casts.number(
                start.add(Casts.decimal(above).subtract(start).multiply(weight)), (ScalarType) row.resultType());
    }
}
