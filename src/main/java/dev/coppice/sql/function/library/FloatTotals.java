package dev.coppice.sql.function.library;

import dev.coppice.model.ScalarType;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Fold;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import java.util.List;

/**
 * Aggregates of floats, whose running totals DuckDB lets overflow. Beside each goes a total of the same numbers scaled
 * down, which is finite exactly when they all are.
 */
final class FloatTotals {
    /** No count of rows makes up for it. As a power of two, it changes no digit of a large number. */
    private static final double SCALE = 0x1p64;

    private FloatTotals() {}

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

    /** Whether its numbers come from exact types, whose squares are far from the largest float. */
    private static boolean isModest(BoundCall call) {
        return call.arguments().stream()
                .allMatch(argument -> argument instanceof Expr.Cast cast
                        && cast.operand().type() != ScalarType.STRING
                        && cast.operand().type() != ScalarType.FLOAT64);
    }

    private static Expr scaled(List<Expr> terms) {
        Expr factor = new Expr.Literal(ScalarType.FLOAT64, 1 / SCALE);
        return terms.stream()
                .<Expr>map(term -> Functions.call(Operator.MULTIPLY.function(), term, factor))
                .reduce((left, right) -> Functions.call(Operator.ADD.function(), left, right))
                .orElseThrow();
    }
}
