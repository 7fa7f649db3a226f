package dev.coppice.sql.function.library;

import com.google.common.math.LongMath;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.Decimals;
import dev.coppice.type.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * These functions let DuckDB work on a NUMERIC as an INT64 that counts units of some decimal place. Their caller has
 * proved that nothing overflows.
 */
public final class UnitFunctions extends Family {
    /** A count is taken by way of a float, whose few roundings leave one of this size well within a half. */
    public static final double MOST_COUNTED = 9e13;

    private static final String COUNT = "$COUNT_UNITS";
    private static final String AS_NUMERIC = "$UNITS_AS_NUMERIC";
    private static final String QUOTIENT = "$UNITS_QUOTIENT";
    private static final String TOTAL = "$UNITS_";
    private static final Set<String> TOTALS = Set.of("SUM", "AVG", "APPROX_QUANTILES");

    UnitFunctions() {
        super("Units");
    }

    @Override
    protected void declare() {
        scalar(COUNT, takes(NUMERIC, INT64).returns(INT64).sql(call -> counted(places(call))))
                .with(Trait.NEVER_FAILS);
        scalar(AS_NUMERIC, takes(INT64, INT64).returns(NUMERIC).sql(call -> numeric("$1", places(call))))
                .with(Trait.NEVER_FAILS);
        scalar(
                QUOTIENT,
                takes(INT64, INT64, INT64, STRING)
                        .returns(INT64)
                        .sql(UnitFunctions::quotient)
                        .notOnSpark()
                        .java((count, places, divisor, mode) -> {
                            throw Arithmetic.divisionByZero(BigDecimal.valueOf(count, places.intValue()));
                        }));
        aggregate(TOTAL + "SUM", takes(INT64, INT64).returns(NUMERIC).template(call -> {
            Fold sum = sum(call);
            return Template.of(numeric(sum.result(), places(call))).over(sum);
        }));
        aggregate(
                TOTAL + "AVG",
                takes(INT64, INT64)
                        .returns(NUMERIC)
                        .template(call -> AggregateFunctions.average(
                                sum(call),
                                Fold.of("count", ScalarType.INT64, call.argument(0)),
                                sum -> numeric(sum, places(call)))));
        aggregate(
                TOTAL + "APPROX_QUANTILES",
                takes(INT64, INT64, INT64).returns(arrayOf(NUMERIC)).template(call -> {
                    Template counts = ApproximateFunctions.quantiles(call);
                    String text = "list_transform(" + counts.text() + ", lambda c: " + numeric("c", places(call)) + ")";
                    return new Template(text, counts.extras(), counts.folds());
                }));
    }

    /** The NUMERIC has no more places, and its count is at most {@link #MOST_COUNTED}. */
    public static Expr count(Expr numeric, int places) {
        return new Expr.Call(COUNT, List.of(numeric, Expr.Literal.of(places)), ScalarType.INT64);
    }

    /** The scan cache may hold it in 64 bits with just these places, which DuckDB sees as it plans. */
    private static String counted(int places) {
        String byFloat = "($1::DOUBLE * 1e" + places + ")::BIGINT";
        return places > 4
                ? byFloat
                : "CASE WHEN typeof($1) = 'DECIMAL(18," + places + ")' THEN ($1 * " + LongMath.pow(10, places)
                        + ")::BIGINT ELSE " + byFloat + " END";
    }

    public static boolean isCount(Expr.Call call) {
        return call.function().equals(COUNT);
    }

    public static Expr numeric(Expr count, int places) {
        return new Expr.Call(AS_NUMERIC, List.of(count, Expr.Literal.of(places)), ScalarType.NUMERIC);
    }

    /** The SQL of a NUMERIC, from that of a count. */
    static String numeric(String count, int places) {
        return count + "::HUGEINT * "
                + BigDecimal.valueOf(1, places)
                        .setScale(Decimals.scale(ScalarType.NUMERIC))
                        .toPlainString();
    }

    /** @param places of the dividend, for the error where the divisor is zero */
    public static Expr quotient(Expr count, int places, Expr divisor, RoundingMode mode) {
        return new Expr.Call(
                QUOTIENT,
                List.of(count, Expr.Literal.of(places), divisor, Expr.Literal.of(mode.name())),
                ScalarType.INT64);
    }

    /** FLOOR and CEILING have positive divisors. */
    private static String quotient(BoundCall call) {
        long divisor = call.constant(2, Long.class).orElse(0L);
        BigDecimal unit = BigDecimal.valueOf(divisor).stripTrailingZeros();
        String sql = switch (RoundingMode.valueOf(call.constant(3, String.class).orElseThrow())) {
            // A decimal's cast rounds with one division.
            case HALF_UP ->
                unit.unscaledValue().equals(BigInteger.ONE) && divisor <= 1e9
                        ? "$1::DECIMAL(18,0) * " + BigDecimal.ONE.divide(unit).toPlainString()
                        : "2 * $1 // $3 - $1 // $3";
            case FLOOR -> "$1 // $3 - ($1 % $3 < 0)::BIGINT";
            case CEILING -> "$1 // $3 + ($1 % $3 > 0)::BIGINT";
            default -> "$1 // $3";
        };
        return divisor == 0 ? "CASE WHEN $3 = 0 THEN $java ELSE " + sql + " END" : sql;
    }

    /** Whether it is a call that {@link #total} can stand for. */
    public static boolean isTotal(AggregateCall call) {
        return TOTALS.contains(call.function()) && call.arguments().get(0).type() == ScalarType.NUMERIC;
    }

    /** The same call, on its argument's count. */
    public static AggregateCall total(AggregateCall call, Expr count, int places) {
        return call.as(
                TOTAL + call.function(),
                Stream.concat(
                                Stream.of(count, Expr.Literal.of(places)),
                                call.arguments().stream().skip(1))
                        .toList());
    }

    /** DuckDB adds integers up in 128 bits, so it would take tens of billions of rows to pass a NUMERIC. */
    private static Fold sum(BoundCall call) {
        return Fold.of("sum", ScalarType.INT64, call.argument(0));
    }

    private static int places(BoundCall call) {
        return call.constant(1, Long.class).orElseThrow().intValue();
    }
}
