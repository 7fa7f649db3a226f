package dev.coppice.sql.function;

import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.Type;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A parameter is one place in a signature. {@link Family} has the plain ones, and the methods here refine them.
 *
 * @param <J> what a Java body receives for it
 */
public final class Parameter<J> {

    enum Occurrence {
        REQUIRED,
        OPTIONAL,
        REPEATED,
        NAMED_ONLY
    }

    final TypePattern pattern;
    final Function<Object, J> reader;
    final Occurrence occurrence;
    final String name;
    final @Nullable Literal fallback;
    final boolean constant;

    Parameter(TypePattern pattern, Function<Object, J> reader) {
        this(pattern, reader, Occurrence.REQUIRED, "", null, false);
    }

    private Parameter(
            TypePattern pattern,
            Function<Object, J> reader,
            Occurrence occurrence,
            String name,
            @Nullable Literal fallback,
            boolean constant) {
        this.pattern = pattern;
        this.reader = reader;
        this.occurrence = occurrence;
        this.name = name;
        this.fallback = fallback;
        this.constant = constant;
    }

    /** May be left out, and then the call has one argument fewer. */
    public Parameter<J> optional() {
        return new Parameter<>(pattern, reader, Occurrence.OPTIONAL, name, null, constant);
    }

    /** May be left out, and then templates and Java bodies see this value. The parameter has an exact type. */
    public Parameter<J> orElse(@Nullable Object value) {
        Literal literal = pattern instanceof TypePattern.Exact exact
                ? new Literal(exact.type(), value)
                : Literal.of(String.valueOf(value));
        return new Parameter<>(pattern, reader, Occurrence.OPTIONAL, name, literal, constant);
    }

    /** Occurs any number of times, or none. Neighbours that are repeated repeat as a group. */
    public Parameter<J> repeated() {
        return new Parameter<>(pattern, reader, Occurrence.REPEATED, name, null, constant);
    }

    /** May also be given as {@code name => value}. */
    public Parameter<J> named(String argumentName) {
        return new Parameter<>(pattern, reader, occurrence, argumentName, fallback, constant);
    }

    /** Is given as {@code name => value} or not at all. Such parameters come last. */
    public Parameter<J> option(String argumentName, @Nullable Object otherwise) {
        return new Parameter<>(
                pattern, reader, Occurrence.NAMED_ONLY, argumentName, orElse(otherwise).fallback, constant);
    }

    /** May not depend on a column. */
    public Parameter<J> constant() {
        return new Parameter<>(pattern, reader, occurrence, name, fallback, true);
    }

    /** Reaches a Java body in another form, such as a time zone for its name. */
    public <K> Parameter<K> as(Function<? super J, K> conversion) {
        return new Parameter<>(pattern, reader.andThen(conversion), occurrence, name, fallback, constant);
    }

    /** The type of a parameter that has an exact one. */
    public Type type() {
        return ((TypePattern.Exact) pattern).type();
    }

    @Override
    public String toString() {
        String text = (name.isEmpty() ? "" : name + " => ") + pattern.sql();
        return switch (occurrence) {
            case REQUIRED -> text;
            case OPTIONAL, NAMED_ONLY -> "[" + text + "]";
            case REPEATED -> "[" + text + ", ...]";
        };
    }
}
