package dev.coppice.engine.duckdb;

import dev.coppice.engine.ValueSizes;
import dev.coppice.sql.function.Body;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** DuckDB's parser takes kilobytes for each literal, so very many of them stay in Java, as do very large ones. */
final class LongLists {
    private static final int MOST_WRITTEN = 20_000;

    /** How many times larger an array is in DuckDB's plan. */
    private static final int PLANNED_ARRAY = 12;

    private LongLists() {}

    /** Empty unless it is a large literal, a long array of literals, or an IN with a long list of them. */
    static Optional<String> sql(Expr expr, JavaCalls calls, Function<Expr, String> writer) {
        if (expr instanceof Expr.Literal literal && ValueSizes.bytes(literal.value()) > MOST_WRITTEN * Long.BYTES) {
            return Optional.of(constant(expr, literal.value(), calls));
        }
        if (expr instanceof Expr.MakeArray array && isLong(array.elements())) {
            return Optional.of(constant(expr, valuesOf(array.elements()), calls));
        }
        if (expr instanceof Expr.Call call
                && call.is(Operator.IN)
                && call.argument(0).type() instanceof ScalarType type
                && type.isOrderable()
                && isLong(membersOf(call))) {
            Body search = search(type, valuesOf(membersOf(call)));
            JavaBody body = new JavaBody(List.of(type), ScalarType.BOOL, search, false, false);
            return Optional.of(calls.sql(body, List.of(writer.apply(call.argument(0)))));
        }
        return Optional.empty();
    }

    private static String constant(Expr expr, @Nullable Object value, JavaCalls calls) {
        calls.hold(ValueSizes.bytes(value) * (value instanceof List ? PLANNED_ARRAY : 1));
        return calls.sql(new JavaBody(List.of(), expr.type(), row -> value, false, false), List.of());
    }

    private static Body search(ScalarType type, List<@Nullable Object> members) {
        Set<Object> set = new TreeSet<>((left, right) -> Values.compare(type, left, right));
        for (Object member : members) {
            if (member != null && !(member instanceof Double real && real.isNaN())) {
                set.add(member);
            }
        }
        Boolean ifAbsent = members.contains(null) ? null : Boolean.FALSE;
        return row -> {
            Object sought = row.value(0);
            if (sought == null) {
                return null;
            }
            return set.contains(sought) ? Boolean.TRUE : ifAbsent;
        };
    }

    private static List<Expr> membersOf(Expr.Call in) {
        return in.arguments().subList(1, in.arguments().size());
    }

    private static boolean isLong(List<Expr> items) {
        return items.size() > MOST_WRITTEN && items.stream().allMatch(Expr.Literal.class::isInstance);
    }

    private static List<@Nullable Object> valuesOf(List<Expr> literals) {
        List<@Nullable Object> values = new ArrayList<>();
        literals.forEach(each -> values.add(((Expr.Literal) each).value()));
        return values;
    }
}
