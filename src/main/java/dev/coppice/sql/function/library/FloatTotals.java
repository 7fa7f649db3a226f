package dev.coppice.sql.function.library;

import dev.coppice.model.ScalarType;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Aggregates of floats, whose running totals DuckDB lets overflow. Beside each goes a total of the same numbers scaled
 * down, which is finite exactly when they all are.
 */
public final class FloatTotals {
    /** No count of rows makes up for it. As a power of two, it changes no digit of a large number. */
    private static final double SCALE = 0x1p64;

    private static final Pattern NAMES = Pattern.compile("SUM|AVG|(STDDEV|VAR|COVAR)_(POP|SAMP)");

    private FloatTotals() {}

    /** Whether the call does less work on {@link FloatFormulas#modest} arguments. */
    public static boolean isTotal(AggregateCall call) {
        return NAMES.matcher(call.function()).matches();
    }

    /** SUM or AVG. Where only the running total overflows, the scaled one gives the result. */
    static Template linear(BoundCall call) {
        Fold plain = fold(call.function().name(), call.arguments());
        if (isModest(call)) {
            return plain.alone();
        }
        return Template.of(
                        "CASE WHEN isfinite($1) THEN $1 WHEN isfinite($2) AND isinf($2 * $x1) THEN " + overflow(call)
                                + " ELSE $2 * $x1 END",
                        new Expr.Literal(ScalarType.FLOAT64, SCALE))
                .over(plain, fold(call.function().name(), List.of(scaled(call.arguments()))));
    }

    /** A variance, a deviation or a covariance. */
    static Template spread(BoundCall call) {
        Fold plain = fold(call.function().name(), call.arguments());
        return isModest(call)
                ? plain.alone()
                : Template.of("CASE WHEN NOT isfinite($1) AND isfinite($2) THEN " + overflow(call) + " ELSE $1 END")
                        .over(plain, fold("sum", List.of(scaled(call.arguments()))));
    }

    /** Its variances are divisors, so their overflow would leave a zero. */
    static Template correlation(BoundCall call) {
        List<Expr> pair = call.arguments();
        return Template.of("CASE WHEN $2 < 2 THEN NULL WHEN NOT isfinite(greatest($3, $4)) AND isfinite($5) THEN "
                        + overflow(call) + " ELSE $1 END")
                .over(
                        fold("corr", pair),
                        Fold.of("regr_count", ScalarType.INT64, pair),
                        fold("regr_sxx", pair),
                        fold("regr_syy", pair),
                        fold("sum", List.of(scaled(pair))));
    }

    private static Fold fold(String function, List<Expr> arguments) {
        return Fold.of(function, ScalarType.FLOAT64, arguments);
    }

    private static String overflow(BoundCall call) {
        return "fail('double overflow: " + call.function().name() + "')";
    }

    private static boolean isModest(BoundCall call) {
        return call.arguments().stream().allMatch(FloatFormulas::isModest);
    }

    private static Expr scaled(List<Expr> terms) {
        Expr factor = new Expr.Literal(ScalarType.FLOAT64, 1 / SCALE);
        return terms.stream()
                .<Expr>map(term -> Functions.call(Operator.MULTIPLY.function(), term, factor))
                .reduce((left, right) -> Functions.call(Operator.ADD.function(), left, right))
                .orElseThrow();
    }
}
