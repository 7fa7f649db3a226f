package dev.coppice.sql.function.library;

import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The templates of {@link Comparisons}, for DuckDB and for Spark. */
final class ComparisonSql {
    private ComparisonSql() {}

    static Template compare(Operator operator, String symbol, BoundCall call) {
        return unguarded(operator, symbol, call).orElseGet(() -> guarded(operator, symbol, call));
    }

    static Template compareOnSpark(Operator operator, String symbol, BoundCall call) {
        return unguarded(operator, symbol, call)
                .orElseGet(() ->
                        Template.of("CASE WHEN (isnan($1) OR isnan($2)) AND $1 IS NOT NULL AND $2 IS NOT NULL THEN "
                                + (operator == Operator.NOT_EQUAL) + " ELSE $1 " + symbol + " $2 END"));
    }

    /** Empty if a NaN could change the result. */
    private static Optional<Template> unguarded(Operator operator, String symbol, BoundCall call) {
        Expr left = call.argument(0);
        Expr right = call.argument(1);
        if (left.type() instanceof StructType) {
            return Optional.of(Template.of(Comparisons.byField(operator, left, right)));
        }
        boolean plain = switch (operator) {
            case LESS, LESS_OR_EQUAL -> !Comparisons.mayBeNaN(right);
            case GREATER, GREATER_OR_EQUAL -> !Comparisons.mayBeNaN(left);
            default -> !Comparisons.mayBeNaN(left) || !Comparisons.mayBeNaN(right);
        };
        return plain ? Optional.of(Template.of("$1 " + symbol + " $2")) : Optional.empty();
    }

    private static Template guarded(Operator operator, String symbol, BoundCall call) {
        boolean leftIsHigh = operator == Operator.GREATER || operator == Operator.GREATER_OR_EQUAL;
        if (call.argument(leftIsHigh ? 1 : 0) instanceof Expr.Literal bound
                && bound.value() instanceof Double value
                && Double.isFinite(value)) {
            double least = symbol.endsWith("=") ? value : Math.nextUp(value);
            return Template.of(
                    testOnce(call, leftIsHigh ? 0 : 1, "BETWEEN $x1 AND 'inf'::DOUBLE"),
                    new Expr.Literal(ScalarType.FLOAT64, least));
        }
        return Template.of("CASE WHEN isnan($1)::INTEGER + isnan($2)::INTEGER > 0 THEN "
                + (operator == Operator.NOT_EQUAL) + " ELSE $1 " + symbol + " $2 END");
    }

    static Template between(BoundCall call) {
        boolean plain = call.argumentType(0) != ScalarType.FLOAT64
                || (call.constant(2, Double.class).isPresent() && !Comparisons.mayBeNaN(call.argument(2)));
        return plain ? Template.of(testOnce(call, 0, "BETWEEN $2 AND $3")) : betweenBounds(call);
    }

    static Template betweenBounds(BoundCall call) {
        Expr value = call.argument(0);
        return Template.of(Operator.AND.test(
                Operator.GREATER_OR_EQUAL.test(value, call.argument(1)),
                Operator.LESS_OR_EQUAL.test(value, call.argument(2))));
    }

    static Template in(BoundCall call) {
        return oneByOne(call, Comparisons::mayBeNaN).orElseGet(() -> Template.of(testOnce(call, 0, list(call))));
    }

    /** Spark hashes a long list, which tells the two zeros apart. */
    static Template inOnSpark(BoundCall call) {
        return oneByOne(
                        call,
                        member -> Comparisons.mayBeNaN(member)
                                || (member instanceof Expr.Literal literal
                                        && literal.value() instanceof Double real
                                        && real == 0))
                .orElseGet(() -> Template.of("$1 " + list(call)));
    }

    private static String list(BoundCall call) {
        return "IN (" + call.marks(2, ", ") + ")";
    }

    /** IN as an OR of equalities, if the value is a struct or some member needs that. */
    private static Optional<Template> oneByOne(BoundCall call, Predicate<Expr> needsIt) {
        Expr value = call.argument(0);
        List<Expr> members = call.arguments().subList(1, call.arguments().size());
        if (!(value.type() instanceof StructType) && members.stream().noneMatch(needsIt)) {
            return Optional.empty();
        }
        return Optional.of(Template.of(Conditions.any(members.stream()
                .<Expr>map(member -> Operator.EQUAL.test(value, member))
                .toList())));
    }

    /** DuckDB copies the operand of IN and BETWEEN, which must neither repeat a RAND nor double at each nesting. */
    private static String testOnce(BoundCall call, int index, String test) {
        String operand = "$" + (index + 1);
        boolean copiesBadly = call.argument(index)
                .contains(node ->
                        Functions.isVolatile(node) || (node instanceof Expr.Call && node.type() == ScalarType.BOOL));
        return copiesBadly ? "invoke(lambda v: v " + test + ", " + operand + ")" : operand + " " + test;
    }

    static Template inArray(BoundCall call) {
        return inArray(
                call,
                "CASE WHEN coalesce(len($2), 0) = 0 THEN false WHEN list_contains($2, $1)"
                        + (call.argumentType(0) == ScalarType.FLOAT64 ? " AND NOT isnan($1)" : "")
                        + " THEN true WHEN $1 IS NOT NULL AND list_position($2, NULL) IS NULL THEN false END");
    }

    static Template inArrayOnSpark(BoundCall call) {
        return inArray(
                call,
                call.argumentType(0) == ScalarType.FLOAT64
                        ? "$java"
                        : "CASE WHEN size($2) > 0 THEN array_contains($2, $1) ELSE false END");
    }

    private static Template inArray(BoundCall call, String search) {
        Type type = call.argumentType(0);
        List<@Nullable Object> members =
                call.constant(1, Object.class).map(Values::parts).orElse(List.of());
        if (!members.isEmpty()) {
            Stream<Expr> literals = members.stream().map(member -> new Expr.Literal(type, member));
            return Template.of(Operator.IN.test(
                    Stream.concat(Stream.of(call.argument(0)), literals).toArray(Expr[]::new)));
        }
        return type instanceof StructType ? Template.JAVA : Template.of(search);
    }
}
