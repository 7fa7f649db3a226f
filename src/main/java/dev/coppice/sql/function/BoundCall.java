package dev.coppice.sql.function;

import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.DatePart;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A bound call is a call with its overload.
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

    private static final int LONGEST_CHAIN = 8;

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

    /** For each argument, whether it may depend on a column. */
    public List<Boolean> mayVary() {
        return overload.signature.mayVary(arguments.size());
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

    /** All the marks, joined by an associative operator in halves, since a long chain makes each of its beginnings. */
    public String joinedBy(String operator) {
        return joinedBy(operator, 1, arguments.size() + 1);
    }

    private static String joinedBy(String operator, int start, int end) {
        if (end - start <= LONGEST_CHAIN) {
            return IntStream.range(start, end).mapToObj(place -> "$" + place).collect(Collectors.joining(operator));
        }
        int middle = (start + end) >>> 1;
        return "(" + joinedBy(operator, start, middle) + ")" + operator + "(" + joinedBy(operator, middle, end) + ")";
    }

    /** At most how many strings {@link #joinedBy} makes that hold the argument at this index. */
    public static int copiesWhenJoined(int index, int arguments) {
        return arguments <= LONGEST_CHAIN
                ? arguments - Math.max(1, index)
                : 1 + copiesWhenJoined(0, (arguments + 1) / 2);
    }

    public Template template() {
        return overload.template.apply(this);
    }

    /** Empty where Spark has no exact way to work it out. */
    public Optional<Template> sparkTemplate() {
        if (overload.sparkTemplate != null) {
            return Optional.of(overload.sparkTemplate.apply(this));
        }
        return hasWholeBody() ? Optional.of(Template.JAVA) : Optional.empty();
    }

    /** Whether {@code $java} alone gives the result, whatever the arguments are. */
    public boolean hasWholeBody() {
        return overload.body != null && function.kind() == SqlFunction.Kind.SCALAR && !overload.keptFromSpark;
    }

    /** With its function's name, this finds the overload in another process. */
    public int overloadNumber() {
        return function.numberOf(overload);
    }

    /**
     * What {@code $java} stands for, with its handling of NULL. It depends on the overload alone, so calls of the same
     * function with the same types may share it. It does not apply {@code safe}.
     */
    public Body body() {
        return function.bodyOf(overloadNumber());
    }
}
