package dev.coppice.sql.function.library;

import com.google.common.collect.Streams;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Interval;
import dev.coppice.model.ScalarType;
import dev.coppice.model.StructType;
import dev.coppice.model.Type;
import dev.coppice.model.Values;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.Template;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The comparison operators. DuckDB takes NaN for the highest number and equal to itself, and NULL fields for equal.
 * The guards against that are left out wherever they can be, so that DuckDB still sees a plain comparison to hash on or
 * to push into a scan.
 */
public final class Comparisons extends Family {
    private static final String NAN_AS_NULL = "$NAN_AS_NULL";
    private static final String DISTINCT = "$DISTINCT";

    Comparisons() {
        super("Comparison operators");
    }

    @Override
    protected void declare() {
        equality(Operator.EQUAL, "=", "Equality");
        equality(Operator.NOT_EQUAL, "!=", "Inequality");
        ordering(Operator.LESS, "<", "Less than");
        ordering(Operator.LESS_OR_EQUAL, "<=", "Less than");
        ordering(Operator.GREATER, ">", "Greater than");
        ordering(Operator.GREATER_OR_EQUAL, ">=", "Greater than");
        operator(
                Operator.IS_DISTINCT_FROM,
                "IS DISTINCT FROM",
                test(takes(T, T), "IS DISTINCT FROM", Comparisons::hasEquality).sql("$1 IS DISTINCT FROM $2"));
        operator(
                Operator.BETWEEN,
                "BETWEEN",
                test(takes(T, T, T), "BETWEEN", Type::isOrderable).template(Comparisons::between));
        operator(
                Operator.IN,
                "IN",
                test(takes(T, T, T.repeated()), "IN", Comparisons::hasEquality).template(Comparisons::in));
        operator(
                Operator.IN_ARRAY,
                "IN UNNEST",
                test(takes(T, arrayOf(T)), "IN UNNEST", Comparisons::hasEquality)
                        .template(Comparisons::inArray)
                        .javaOverNulls(Comparisons::contains));
        scalar(DISTINCT, takes(arrayOf(T)).returns(arrayOf(T)).java(Comparisons::withoutRepeats));
        scalar(NAN_AS_NULL, takes(FLOAT64).returns(FLOAT64).sql("CASE WHEN NOT isnan($1) THEN $1 END"));
    }

    private void equality(Operator operator, String symbol, String name) {
        operator(
                operator,
                symbol,
                test(takes(T, T), name, Comparisons::hasEquality)
                        .template(call -> call.argumentType(0) instanceof StructType
                                ? Template.of(byField(operator, call.argument(0), call.argument(1)))
                                : compare(operator, symbol, call)));
    }

    private void ordering(Operator operator, String symbol, String name) {
        operator(
                operator,
                symbol,
                test(takes(T, T), name, Type::isOrderable).template(call -> compare(operator, symbol, call)));
    }

    private static <F> Overload<F> test(Overload<F> overload, String name, Predicate<Type> defined) {
        return overload.returns(BOOL).checking(requiring(name, defined));
    }

    /** Refuses a call unless its first argument's type passes the test. */
    static Consumer<BoundCall> requiring(String name, Predicate<Type> defined) {
        return call -> {
            if (!defined.test(call.argumentType(0))) {
                throw CoppiceException.invalidQuery(name + " is not defined for arguments of type "
                        + call.argumentType(0).sql());
            }
        };
    }

    static boolean hasEquality(Type type) {
        return type instanceof StructType struct
                ? struct.fields().stream().allMatch(field -> hasEquality(field.type()))
                : type.isOrderable();
    }

    private static Template compare(Operator operator, String symbol, BoundCall call) {
        Expr left = call.argument(0);
        Expr right = call.argument(1);
        boolean plain = switch (operator) {
            case LESS, LESS_OR_EQUAL -> !mayBeNaN(right);
            case GREATER, GREATER_OR_EQUAL -> !mayBeNaN(left);
            default -> !mayBeNaN(left) || !mayBeNaN(right);
        };
        if (plain) {
            return Template.of("$1 " + symbol + " $2");
        }
        boolean leftIsHigh = operator == Operator.GREATER || operator == Operator.GREATER_OR_EQUAL;
        if ((leftIsHigh ? right : left) instanceof Expr.Literal bound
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

    private static boolean mayBeNaN(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return literal.value() instanceof Double value && value.isNaN();
        }
        if (expr instanceof Expr.Cast cast && cast.operand().type() != ScalarType.STRING) {
            return mayBeNaN(cast.operand());
        }
        return expr.type() == ScalarType.FLOAT64
                && !(expr instanceof Expr.Call call && call.function().equals(NAN_AS_NULL));
    }

    /** Conditions that all hold exactly when this one does, in the form that serves a join best. */
    public static Stream<Expr> forFilter(Expr condition) {
        if (!(condition instanceof Expr.Call call) || call.arguments().size() != 2) {
            return Stream.of(condition);
        }
        Expr left = call.argument(0);
        Expr right = call.argument(1);
        if (call.is(Operator.EQUAL)
                && left.type() instanceof StructType
                && isPlainStruct(left)
                && isPlainStruct(right)) {
            return Conditions.conjuncts(byField(Operator.EQUAL, left, right)).stream()
                    .flatMap(Comparisons::forFilter);
        }
        if (left instanceof Expr.Literal || right instanceof Expr.Literal || !(mayBeNaN(left) || mayBeNaN(right))) {
            return Stream.of(condition);
        }
        if (call.is(Operator.GREATER) || call.is(Operator.GREATER_OR_EQUAL)) {
            left = withoutNaN(left);
        } else if (call.is(Operator.EQUAL) || call.is(Operator.LESS) || call.is(Operator.LESS_OR_EQUAL)) {
            right = withoutNaN(right);
        } else {
            return Stream.of(condition);
        }
        return Stream.of(new Expr.Call(call.function(), List.of(left, right), ScalarType.BOOL));
    }

    private static boolean isPlainStruct(Expr expr) {
        return expr instanceof PlanColumn || expr instanceof Expr.MakeStruct;
    }

    private static Expr withoutNaN(Expr expr) {
        return mayBeNaN(expr) ? new Expr.Call(NAN_AS_NULL, List.of(expr), ScalarType.FLOAT64) : expr;
    }

    /** The values in a struct and in the structs within it; any other value is its own leaf. */
    public static List<Expr> leaves(Expr expr) {
        if (!(expr.type() instanceof StructType struct)) {
            return List.of(expr);
        }
        return IntStream.range(0, struct.fields().size())
                .mapToObj(i ->
                        expr instanceof Expr.MakeStruct made ? made.fields().get(i) : new Expr.Field(expr, i))
                .flatMap(field -> leaves(field).stream())
                .toList();
    }

    private static Expr byField(Operator operator, Expr left, Expr right) {
        List<Expr> tests = Streams.<Expr, Expr, Expr>zip(leaves(left).stream(), leaves(right).stream(), operator::test)
                .toList();
        return operator == Operator.EQUAL ? Conditions.all(tests) : Conditions.any(tests);
    }

    private static Template between(BoundCall call) {
        Expr value = call.argument(0);
        Expr high = call.argument(2);
        if (value.type() != ScalarType.FLOAT64
                || (call.constant(2, Double.class).isPresent() && !mayBeNaN(high))) {
            return Template.of(testOnce(call, 0, "BETWEEN $2 AND $3"));
        }
        return Template.of(Operator.AND.test(
                Operator.GREATER_OR_EQUAL.test(value, call.argument(1)), Operator.LESS_OR_EQUAL.test(value, high)));
    }

    private static Template in(BoundCall call) {
        Expr value = call.argument(0);
        List<Expr> members = call.arguments().subList(1, call.arguments().size());
        if (value.type() instanceof StructType || members.stream().anyMatch(Comparisons::mayBeNaN)) {
            return Template.of(Conditions.any(members.stream()
                    .<Expr>map(member -> Operator.EQUAL.test(value, member))
                    .toList()));
        }
        return Template.of(testOnce(call, 0, "IN (" + call.marks(2, ", ") + ")"));
    }

    /** DuckDB copies the operand of IN and BETWEEN, which must neither repeat a RAND nor double at each nesting. */
    private static String testOnce(BoundCall call, int index, String test) {
        String operand = "$" + (index + 1);
        boolean copiesBadly = call.argument(index)
                .contains(node ->
                        Functions.isVolatile(node) || (node instanceof Expr.Call && node.type() == ScalarType.BOOL));
        return copiesBadly ? "invoke(lambda v: v " + test + ", " + operand + ")" : operand + " " + test;
    }

    private static Template inArray(BoundCall call) {
        Type type = call.argumentType(0);
        List<@Nullable Object> members =
                call.constant(1, Object.class).map(Values::parts).orElse(List.of());
        if (!members.isEmpty()) {
            Stream<Expr> literals = members.stream().map(member -> new Expr.Literal(type, member));
            return Template.of(Operator.IN.test(
                    Stream.concat(Stream.of(call.argument(0)), literals).toArray(Expr[]::new)));
        }
        if (type instanceof StructType) {
            return Template.JAVA;
        }
        return Template.of("CASE WHEN coalesce(len($2), 0) = 0 THEN false WHEN list_contains($2, $1)"
                + (type == ScalarType.FLOAT64 ? " AND NOT isnan($1)" : "")
                + " THEN true WHEN $1 IS NOT NULL AND list_position($2, NULL) IS NULL THEN false END");
    }

    /** The first of each set of elements that GROUP BY would take for the same, in their order. */
    public static Expr distinctElements(Expr array) {
        return new Expr.Call(DISTINCT, List.of(array), array.type());
    }

    private static Object withoutRepeats(List<@Nullable Object> elements) {
        Set<@Nullable Object> seen = new HashSet<>();
        return elements.stream()
                .filter(element -> seen.add(groupingKey(element)))
                .toList();
    }

    private static @Nullable Object groupingKey(@Nullable Object value) {
        if (value instanceof List<?> parts) {
            return parts.stream().map(Comparisons::groupingKey).toList();
        }
        if (value instanceof Double number) {
            return number + 0.0;
        }
        return value instanceof Interval interval ? interval.nominalMicros() : value;
    }

    private static @Nullable Boolean contains(Arguments row) {
        Object array = row.value(1);
        Boolean found = false;
        for (Object member : array == null ? List.of() : Values.parts(array)) {
            Boolean same = equal(row.type(0), row.value(0), member);
            if (same == null) {
                found = null;
            } else if (same) {
                return true;
            }
        }
        return found;
    }

    private static @Nullable Boolean equal(Type type, @Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        if (!(type instanceof StructType struct)) {
            return !left.equals(Double.NaN) && Values.compare((ScalarType) type, left, right) == 0;
        }
        Boolean all = true;
        for (int i = 0; i < struct.fields().size(); i++) {
            Boolean same = equal(
                    struct.typeAt(i),
                    Values.parts(left).get(i),
                    Values.parts(right).get(i));
            if (same == null) {
                all = null;
            } else if (!same) {
                return false;
            }
        }
        return all;
    }
}
