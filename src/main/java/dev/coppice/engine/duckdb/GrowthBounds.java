package dev.coppice.engine.duckdb;

import dev.coppice.sql.function.Template;
import dev.coppice.sql.function.Transform;
import dev.coppice.sql.function.ValueGrowth;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.ScalarType;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * These rules bound the size of a result by its {@link ValueGrowth}. A weight is a bound that is known before the query
 * runs: a small stored value weighs 1, and so do {@link #BYTES_PER_WEIGHT} bytes of anything that the query makes.
 */
final class GrowthBounds {

    static final int BYTES_PER_WEIGHT = 64;
    static final int BYTES_PER_CHARACTER = 4;

    /** A piece takes 16 bytes in a list, which doubles as it grows and is copied then. */
    static final int BYTES_PER_PIECE = 40;

    static final double UNBOUNDED = Double.POSITIVE_INFINITY;

    private GrowthBounds() {}

    static ValueGrowth growthOf(Expr expr) {
        if (expr instanceof Expr.Cast cast && !cast.operand().type().isEquivalentTo(cast.type())) {
            return ValueGrowth.OTHER;
        }
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.MakeArray ? ValueGrowth.JOINS : ValueGrowth.PICKS;
        }
        boolean isTest = call.type() == ScalarType.BOOL && call.function().startsWith("$");
        return Functions.get(call.function())
                .property(ValueGrowth.class)
                .orElse(isTest ? ValueGrowth.READS : ValueGrowth.OTHER);
    }

    /** Whether DuckDB makes it, in a size that can be worked out beforehand. */
    static boolean isMeasured(Expr expr) {
        ValueGrowth growth = growthOf(expr);
        Expr step = expr instanceof Expr.Cast cast ? Casts.asCall(cast) : expr;
        return growth != ValueGrowth.PICKS
                && growth != ValueGrowth.INFLATES
                && growth != ValueGrowth.READS
                && (growth != ValueGrowth.OTHER
                        || !expr.children().stream().map(Expr::type).allMatch(GuardSql::isSmall))
                && !(step instanceof Expr.Call call
                        && Functions.bind(call).template().text().equals(Template.JAVA.text()));
    }

    static double weight(Expr expr, ToDoubleFunction<Expr> weights) {
        List<Expr> operands = expr.children();
        double all = operands.stream().mapToDouble(weights).sum();
        return switch (growthOf(expr)) {
            case PICKS ->
                expr instanceof Expr.MakeStruct
                        ? all
                        : operands.stream().mapToDouble(weights).max().orElse(0);
            case JOINS, COPIES -> all;
            case ENCODES, OTHER -> 2 * all;
            case SPLITS, SPLITS_INTO_MATCHES -> 4 * all;
            case READS -> 1;
            case CUTS -> Math.min(all, hasLength(expr) ? ofCharacters(operands.get(operands.size() - 1)) : UNBOUNDED);
            case REPLACES, REPLACES_MATCHES ->
                times(weights.applyAsDouble(operands.get(0)), replacementFactor((Expr.Call) expr));
            case PADS -> ofCharacters(operands.get(1));
            case DELIMITS -> times(weights.applyAsDouble(operands.get(0)), 1 + lengthOfAll(operands) / Long.BYTES);
            case COUNTS -> ofSeries(operands);
            case INFLATES -> UNBOUNDED;
        };
    }

    /** Of a call that {@link ValueGrowth#CUTS}. */
    static boolean hasLength(Expr call) {
        return !Functions.is((Expr.Call) call, Transform.SUBSTRING)
                || call.children().size() == 3;
    }

    private static double times(double weight, double factor) {
        return factor == UNBOUNDED ? UNBOUNDED : weight * factor;
    }

    /** A pattern may match the empty string, once more than there are characters. */
    private static double replacementFactor(Expr.Call call) {
        double added = length(call.argument(2));
        return Functions.is(call, ValueGrowth.REPLACES) && length(call.argument(1)) < UNBOUNDED
                ? Math.max(1, added / Math.max(1, length(call.argument(1))))
                : 1 + added;
    }

    private static double lengthOfAll(List<Expr> operands) {
        return operands.stream().skip(1).mapToDouble(GrowthBounds::length).sum();
    }

    private static double length(Expr text) {
        return text instanceof Expr.Literal literal && literal.value() instanceof String value
                ? value.length()
                : UNBOUNDED;
    }

    private static double ofCharacters(Expr count) {
        return Math.abs(number(count)) * BYTES_PER_CHARACTER / BYTES_PER_WEIGHT;
    }

    private static double ofSeries(List<Expr> operands) {
        return operands.stream().allMatch(operand -> number(operand) < UNBOUNDED)
                ? (Math.abs(number(operands.get(1)) - number(operands.get(0))) + 1) * Long.BYTES / BYTES_PER_WEIGHT
                : UNBOUNDED;
    }

    private static double number(Expr expr) {
        return expr.type() == ScalarType.INT64
                        && expr instanceof Expr.Literal literal
                        && literal.value() instanceof Long value
                ? (double) value
                : UNBOUNDED;
    }
}
