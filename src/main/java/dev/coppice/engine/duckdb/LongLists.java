package dev.coppice.engine.duckdb;

import com.google.common.collect.Lists;
import dev.coppice.engine.ValueSizes;
import dev.coppice.sql.optimizer.JavaConstants;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Values;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** DuckDB's parser takes kilobytes for each literal, so very many of them stay in Java, as do very large ones. */
final class LongLists {
    private static final int MOST_WRITTEN = 20_000;

    /** A struct or an array in an array takes a hundred times what a number does. */
    private static final int MOST_NESTED = 50;

    /** How many times larger an array is in DuckDB's plan. */
    private static final int PLANNED_ARRAY = 12;

    private LongLists() {}

    /** Empty unless it is a large literal, or a long array of constants. */
    static Optional<String> sql(Expr expr, JavaCalls calls) {
        boolean isLong =
                (expr instanceof Expr.Literal literal && ValueSizes.bytes(literal.value()) > MOST_WRITTEN * Long.BYTES)
                        || (expr.type() instanceof ArrayType array
                                && elements(expr).size()
                                        > (array.element() instanceof ScalarType ? MOST_WRITTEN : MOST_NESTED));
        return isLong ? JavaConstants.evaluate(expr).map(literal -> constant(literal, calls)) : Optional.empty();
    }

    private static String constant(Expr.Literal literal, JavaCalls calls) {
        Object value = literal.value();
        calls.hold(ValueSizes.bytes(value) * (value instanceof List ? PLANNED_ARRAY : 1));
        return calls.sql(new JavaBody(List.of(), literal.type(), row -> value, false, false), List.of());
    }

    /** What an IN or an IN UNNEST spells out. Any other call has none. */
    static List<Expr> members(Expr.Call call) {
        if (call.is(Operator.IN)) {
            return call.arguments().subList(1, call.arguments().size());
        }
        return call.is(Operator.IN_ARRAY) ? elements(call.argument(1)) : List.of();
    }

    /** Whether it is an IN whose members are few enough to write, and that DuckDB hashes where it stands alone. */
    static boolean isHashable(Expr.Call call) {
        List<Expr> members = members(call);
        return !members.isEmpty()
                && members.size() <= MOST_WRITTEN
                && members.get(0).type() instanceof ScalarType type
                && type != ScalarType.FLOAT64
                && members.stream().allMatch(Expr.Literal.class::isInstance);
    }

    /** Those that an array spells out. */
    static List<Expr> elements(Expr array) {
        if (array instanceof Expr.Literal literal
                && literal.value() != null
                && array.type() instanceof ArrayType type) {
            return Lists.<@Nullable Object, Expr>transform(
                    Values.parts(literal.value()), element -> new Expr.Literal(type.element(), element));
        }
        return array instanceof Expr.MakeArray list ? list.elements() : List.of();
    }
}
