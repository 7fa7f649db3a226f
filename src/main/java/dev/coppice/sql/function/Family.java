package dev.coppice.sql.function;

import dev.coppice.sql.function.SqlFunction.Kind;
import dev.coppice.sql.plan.Operator;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Bytes;
import dev.coppice.type.DatePart;
import dev.coppice.type.Interval;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A family is a group of related functions, and gives the vocabulary in which they are declared:
 *
 * <pre>{@code
 * scalar("REVERSE",
 *         takes(STRING).returns(STRING).sql("reverse($1)"),
 *         takes(BYTES).returns(BYTES).java(bytes -> ...));
 * }</pre>
 */
public abstract class Family {
    protected static final Parameter<Boolean> BOOL = exact(ScalarType.BOOL, Boolean.class);
    protected static final Parameter<Long> INT64 = exact(ScalarType.INT64, Long.class);
    protected static final Parameter<BigDecimal> NUMERIC = exact(ScalarType.NUMERIC, BigDecimal.class);
    protected static final Parameter<BigDecimal> BIGNUMERIC = exact(ScalarType.BIGNUMERIC, BigDecimal.class);
    protected static final Parameter<Double> FLOAT64 = exact(ScalarType.FLOAT64, Double.class);
    protected static final Parameter<String> STRING = exact(ScalarType.STRING, String.class);
    protected static final Parameter<Bytes> BYTES = exact(ScalarType.BYTES, Bytes.class);
    protected static final Parameter<LocalDate> DATE = exact(ScalarType.DATE, LocalDate.class);
    protected static final Parameter<LocalTime> TIME = exact(ScalarType.TIME, LocalTime.class);
    protected static final Parameter<LocalDateTime> DATETIME = exact(ScalarType.DATETIME, LocalDateTime.class);
    protected static final Parameter<Instant> TIMESTAMP = exact(ScalarType.TIMESTAMP, Instant.class);
    protected static final Parameter<Interval> INTERVAL = exact(ScalarType.INTERVAL, Interval.class);
    protected static final Parameter<String> JSON = exact(ScalarType.JSON, String.class);

    /** A type variable: all the arguments that share it are coerced to their supertype. */
    protected static final Parameter<Object> T = new Parameter<>(new TypePattern.Variable("T1"), value -> value);

    /** Any type, unrelated to the other arguments. As a result, it is whatever type the caller wants. */
    protected static final Parameter<Object> ANY = any("ANY", type -> true);

    /** Any type that CAST turns into STRING, but BYTES. */
    protected static final Parameter<Object> PRINTABLE =
            any("ANY", type -> type != ScalarType.BYTES && Coercions.casts(type, ScalarType.STRING));

    private final String title;
    private final List<SqlFunction> functions = new ArrayList<>();

    /** The title heads the family's part of the manual. */
    protected Family(String title) {
        this.title = title;
    }

    protected abstract void declare();

    public final String title() {
        return title;
    }

    public final List<SqlFunction> functions() {
        if (functions.isEmpty()) {
            declare();
        }
        return List.copyOf(functions);
    }

    protected final SqlFunction scalar(String name, Overload<?>... overloads) {
        return add(name, Kind.SCALAR, overloads);
    }

    /** Several families may each declare some of an operator's overloads. */
    protected final SqlFunction operator(Operator operator, String symbol, Overload<?>... overloads) {
        return scalar(operator.function(), overloads).labelled("operator " + symbol);
    }

    protected final SqlFunction aggregate(String name, Overload<?>... overloads) {
        return add(name, Kind.AGGREGATE, overloads);
    }

    protected final SqlFunction analytic(String name, Overload<?>... overloads) {
        return add(name, Kind.ANALYTIC, overloads);
    }

    private SqlFunction add(String name, Kind kind, Overload<?>... overloads) {
        SqlFunction function = new SqlFunction(name, kind, Arrays.asList(overloads));
        functions.add(function);
        return function;
    }

    protected static <A> Overload<Body.Of1<A>> takes(Parameter<A> a) {
        return new Overload<>(List.of(a), body -> row -> body.apply(row.get(0, a)));
    }

    protected static <A, B> Overload<Body.Of2<A, B>> takes(Parameter<A> a, Parameter<B> b) {
        return new Overload<>(List.of(a, b), body -> row -> body.apply(row.get(0, a), row.get(1, b)));
    }

    protected static <A, B, C> Overload<Body.Of3<A, B, C>> takes(Parameter<A> a, Parameter<B> b, Parameter<C> c) {
        return new Overload<>(List.of(a, b, c), body -> row -> body.apply(row.get(0, a), row.get(1, b), row.get(2, c)));
    }

    protected static <A, B, C, D> Overload<Body.Of4<A, B, C, D>> takes(
            Parameter<A> a, Parameter<B> b, Parameter<C> c, Parameter<D> d) {
        return new Overload<>(
                List.of(a, b, c, d),
                body -> row -> body.apply(row.get(0, a), row.get(1, b), row.get(2, c), row.get(3, d)));
    }

    /** No parameters, or more than four. */
    protected static Overload<Body> takes(Parameter<?>... parameters) {
        return new Overload<>(Arrays.asList(parameters), body -> body);
    }

    protected static <J> Parameter<J> exact(Type type, Class<J> valueClass) {
        return new Parameter<>(new TypePattern.Exact(type), valueClass::cast);
    }

    /** An array of an exact type or of a type variable. */
    protected static Parameter<List<@Nullable Object>> arrayOf(Parameter<?> element) {
        TypePattern pattern = element.pattern instanceof TypePattern.Variable variable
                ? new TypePattern.ArrayOf(variable)
                : new TypePattern.Exact(new ArrayType(element.type()));
        return new Parameter<>(pattern, Values::parts);
    }

    /** Any type that passes the test, and what signatures call those types. */
    protected static Parameter<Object> any(String name, Predicate<Type> test) {
        return new Parameter<>(new TypePattern.Any(name, test), value -> value);
    }

    protected static Parameter<DatePart> datePart(Collection<DatePart> allowed) {
        return keyword("DATE_TIME_PART", "date part", allowed).as(DatePart::valueOf);
    }

    /** A bare word among those allowed. Signatures show the name, and errors use the noun. */
    protected static Parameter<String> keyword(String name, String noun, Collection<? extends Enum<?>> allowed) {
        List<String> words = allowed.stream().map(Enum::name).toList();
        return new Parameter<>(new TypePattern.Keyword(name, noun, words), String.class::cast);
    }
}
