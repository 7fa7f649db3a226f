package dev.coppice.sql.function.library;

import static dev.coppice.sql.function.library.FloatFormulas.isFinite;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.regex.Pattern;

/**
 * These templates make the aggregates of floats, whose running totals the engines let overflow. Beside each goes a
 * total of the same numbers scaled down, which is finite exactly when they all are.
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
    static Overload<?> linear(String name, Overload<?> overload) {
        return failing(name, overload).portableTemplate(FloatTotals::linear);
    }

    /** A variance, a deviation or a covariance. Any infinity among the numbers makes it NaN. */
    static Overload<?> spread(String name, Overload<?> overload) {
        return failing(name, overload).portableTemplate(FloatTotals::spread);
    }

    static Overload<?> correlation(Overload<?> overload) {
        return failing("CORR", overload)
                .template(call -> correlation(call, "corr", "$1"))
                // Spark's own fails where a variance is zero.
                .sparkTemplate(call -> correlation(
                        call, "covar_pop", "coalesce(try_divide($1, sqrt($3 / $2) * sqrt($4 / $2)), 'nan'::DOUBLE)"));
    }

    private static Overload<?> failing(String name, Overload<?> overload) {
        return overload.returns("FLOAT64", arguments -> ScalarType.FLOAT64).javaOverArguments(row -> {
            throw CoppiceException.invalidQuery("double overflow: " + name);
        });
    }

    private static Template linear(BoundCall call) {
        Fold plain = fold(call.function().name(), call.arguments());
        if (isModest(call)) {
            return plain.alone();
        }
        return Template.of(
                        "CASE WHEN " + isFinite("$1") + " THEN $1 WHEN " + overflows("$2 * $x1", "$2")
                                + " THEN $java ELSE $2 * $x1 END",
                        new Expr.Literal(ScalarType.FLOAT64, SCALE))
                .over(plain, fold(call.function().name(), List.of(scaled(call.arguments()))));
    }

    private static Template spread(BoundCall call) {
        Fold plain = fold(call.function().name(), call.arguments());
        return isModest(call)
                ? plain.alone()
                : Template.of("CASE WHEN " + overflows("$1", "$2") + " THEN $java WHEN $1 IS NOT NULL AND NOT "
                                + isFinite("$2") + " THEN 'nan'::DOUBLE ELSE $1 END")
                        .over(plain, fold("sum", List.of(scaled(call.arguments()))));
    }

    /** Its variances are divisors, so their overflow would leave a zero. */
    private static Template correlation(BoundCall call, String function, String result) {
        List<Expr> pair = call.arguments();
        return Template.of("CASE WHEN $2 < 2 THEN NULL WHEN " + overflows("greatest($3, $4)", "$5")
                        + " THEN $java ELSE " + result + " END")
                .over(
                        fold(function, pair),
                        Fold.of("regr_count", ScalarType.INT64, pair),
                        fold("regr_sxx", pair),
                        fold("regr_syy", pair),
                        fold("sum", List.of(scaled(pair))));
    }

    private static Fold fold(String function, List<Expr> arguments) {
        return Fold.of(function, ScalarType.FLOAT64, arguments);
    }

    private static String overflows(String total, String scaled) {
        return "NOT " + isFinite(total) + " AND " + isFinite(scaled);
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
