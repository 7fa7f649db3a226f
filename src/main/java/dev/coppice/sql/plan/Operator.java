package dev.coppice.sql.plan;

import com.google.common.collect.Maps;
import dev.coppice.type.ScalarType;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Names the functions that SQL writes with symbols or keywords. NOT IN, IS NOT NULL and the like are NOT over these.
 */
public enum Operator {
    /** Two or more operands. */
    AND,
    /** Two or more operands. */
    OR,
    NOT,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    IS_DISTINCT_FROM,
    IS_NULL,
    IS_TRUE,
    IS_FALSE,
    /** The value, then the two bounds. */
    BETWEEN,
    /** The value, then the list's members. */
    IN,
    /** The value, then an array: {@code IN UNNEST}. */
    IN_ARRAY,
    LIKE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    NEGATE,
    CONCATENATE,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    BIT_NOT,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    /** An array and an index from 0. The call is safe for SAFE_OFFSET. */
    ARRAY_OFFSET,
    /** An array and an index from 1. The call is safe for SAFE_ORDINAL. */
    ARRAY_ORDINAL,
    /** JSON, and a key or an index. */
    JSON_SUBSCRIPT,
    /** A value, a {@code DatePart}, and perhaps a time zone. */
    EXTRACT,
    /** {@code INTERVAL n part}: an INT64 and a {@code DatePart}. */
    INTERVAL;

    private static final Map<String, Operator> BY_FUNCTION = Maps.uniqueIndex(List.of(values()), Operator::function);

    private static final Set<Operator> COMPARISONS =
            EnumSet.of(EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, BETWEEN);

    private final String function = "$" + name();

    /** The operator that a call applies, unless it is of a function with a name. */
    public static Optional<Operator> of(Expr.Call call) {
        return Optional.ofNullable(BY_FUNCTION.get(call.function()));
    }

    /** Whether the call is BETWEEN, or one of the six signs from {@code =} to {@code >=}. */
    public static boolean compares(Expr.Call call) {
        return of(call).filter(COMPARISONS::contains).isPresent();
    }

    /** The name under which it is declared. No user can write it. */
    public String function() {
        return function;
    }

    /** A call of an operator that gives BOOL, on operands that are coerced already. */
    public Expr.Call test(Expr... operands) {
        return new Expr.Call(function, List.of(operands), ScalarType.BOOL);
    }
}
