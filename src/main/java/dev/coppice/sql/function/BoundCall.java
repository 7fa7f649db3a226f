package dev.coppice.sql.function;

import dev.coppice.model.DatePart;
import dev.coppice.model.Type;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call with its overload.
 *
 * @param arguments those of the call, then the defaults of any that it left out
 * @param aggregate the modifiers of an aggregate or analytic call, once it is in a plan
 */
public record BoundCall(
        SqlFunction function,
        Overload<?> overload,
        List<Expr> arguments,
        Type type,
        boolean safe,
        @Nullable AggregateCall aggregate) {

    public Expr argument(int index) {
        return arguments.get(index);
    }

    public Type argumentType(int index) {
        return argument(index).type();
    }

    /** The value of an argument that is a literal other than NULL. */
    public <V> Optional<V> constant(int index, Class<V> valueClass) {
        return index < arguments.size() && argument(index) instanceof Expr.Literal literal
                ? Optional.ofNullable(valueClass.cast(literal.value()))
                : Optional.empty();
    }

    public DatePart datePart(int index) {
        return DatePart.valueOf(constant(index, String.class).orElseThrow());
    }

    /** The template marks of the arguments from this one on, counting from 1. */
    public String marks(int first, String separator) {
        return IntStream.rangeClosed(first, arguments.size())
                .mapToObj(place -> "$" + place)
                .collect(Collectors.joining(separator));
    }

    public Template template() {
        return overload.template.apply(this);
    }

    /**
     * What {@code $java} stands for, with its handling of NULL. It depends on the overload alone, so calls of the same
     * function with the same types may share it. It does not apply {@code safe}.
     */
    public Body body() {
        Body body = Objects.requireNonNull(overload.body, function.name());
        boolean takesNulls = overload.bodyTakesNulls;
        return row -> {
            Object result = takesNulls || !row.hasNull() ? body.apply(row) : null;
            return result instanceof Integer small ? Long.valueOf(small.longValue()) : result;
        };
    }
}
