package dev.coppice.sql.function.library;

import com.google.common.collect.Streams;
import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.Family;
import dev.coppice.sql.function.Overload;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This family declares the comparison operators. The engines take NaN for the highest number and equal to itself, and
 * NULL fields for equal. The guards against that are left out wherever they can be, so that an engine still sees a
 * plain comparison to hash on or to push into a scan.
 */
public final class Comparisons extends Family {
    private static final String NAN_AS_NULL = "$NAN_AS_NULL";
    private static final String DISTINCT = "$DISTINCT";

    Comparisons() {
        super("Comparison operators");
    }

    @Override
    protected void declare() {
        comparison(Operator.EQUAL, "=", "Equality", Comparisons::hasEquality);
        comparison(Operator.NOT_EQUAL, "!=", "Inequality", Comparisons::hasEquality);
        comparison(Operator.LESS, "<", "Less than", Type::isOrderable);
        comparison(Operator.LESS_OR_EQUAL, "<=", "Less than", Type::isOrderable);
        comparison(Operator.GREATER, ">", "Greater than", Type::isOrderable);
        comparison(Operator.GREATER_OR_EQUAL, ">=", "Greater than", Type::isOrderable);
        operator(
                        Operator.IS_DISTINCT_FROM,
                        "IS DISTINCT FROM",
                        test(takes(T, T), "IS DISTINCT FROM", Comparisons::hasEquality)
                                .portable("$1 IS DISTINCT FROM $2"))
                .with(Trait.NEVER_FAILS);
        operator(
                        Operator.BETWEEN,
                        "BETWEEN",
                        test(takes(T, T, T), "BETWEEN", Type::isOrderable)
                                .template(ComparisonSql::between)
                                .sparkTemplate(ComparisonSql::betweenBounds))
                .with(Trait.NEVER_FAILS);
        operator(
                        Operator.IN,
                        "IN",
                        test(takes(T, T, T.repeated()), "IN", Comparisons::hasEquality)
                                .template(ComparisonSql::in)
                                .sparkTemplate(ComparisonSql::inOnSpark))
                .with(Trait.NEVER_FAILS);
        operator(
                        Operator.IN_ARRAY,
                        "IN UNNEST",
                        test(takes(T, arrayOf(T)), "IN UNNEST", Comparisons::hasEquality)
                                .template(ComparisonSql::inArray)
                                .sparkTemplate(ComparisonSql::inArrayOnSpark)
                                .javaOverNulls(Comparisons::contains))
                .with(Trait.NEVER_FAILS);
        scalar(
                DISTINCT,
                takes(arrayOf(T))
                        .returns(arrayOf(T))
                        .sql(Comparisons::firstOfEach)
                        .java(Comparisons::withoutRepeats));
        scalar(
                NAN_AS_NULL,
                takes(FLOAT64)
                        .returns(FLOAT64)
                        .sql("CASE WHEN NOT isnan($1) THEN $1 END")
                        .spark("nanvl($1, NULL::DOUBLE)"));
    }

    private void comparison(Operator operator, String symbol, String name, Predicate<Type> defined) {
        operator(
                        operator,
                        symbol,
                        test(takes(T, T), name, defined)
                                .template(call -> ComparisonSql.compare(operator, symbol, call))
                                .sparkTemplate(call -> ComparisonSql.compareOnSpark(operator, symbol, call)))
                .with(Trait.NEVER_FAILS, Trait.STRICT);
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

    static boolean mayBeNaN(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return literal.value() instanceof Double value && value.isNaN();
        }
        if (expr instanceof Expr.Cast cast && cast.operand().type() != ScalarType.STRING) {
            return cast.type() == ScalarType.FLOAT64 && mayBeNaN(cast.operand());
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

    static Expr byField(Operator operator, Expr left, Expr right) {
        List<Expr> tests = Streams.<Expr, Expr, Expr>zip(leaves(left).stream(), leaves(right).stream(), operator::test)
                .toList();
        return operator == Operator.EQUAL ? Conditions.all(tests) : Conditions.any(tests);
    }

    /** The first of each set of elements that GROUP BY would take for the same, in their order. */
    public static Expr distinctElements(Expr array) {
        return new Expr.Call(DISTINCT, List.of(array), array.type());
    }

    /** A search for each element is quick only in a short array. */
    private static String firstOfEach(BoundCall call) {
        Type element = ((ArrayType) call.type()).element();
        return element == ScalarType.INT64 || element == ScalarType.STRING || element == ScalarType.DATE
                ? "CASE WHEN len($1) > 32 THEN $java ELSE list_filter($1, lambda e, i: list_position($1, e) = i) END"
                : "$java";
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
