package dev.coppice.sql.function;

import dev.coppice.sql.plan.Expr;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An overload is one signature of a function and its implementation: a Java body, a template for either engine, any mix
 * of those, or a rewrite. An engine with no template of its own runs the Java body, so a scalar function's body is the
 * whole function. It is filled in while its {@link Family} is declared, and never changes afterwards.
 *
 * @param <F> the lambda that fits its parameters
 */
public final class Overload<F> {
    final Signature signature;
    private final Function<F, Body> adapter;
    private @Nullable Parameter<?> result;
    private @Nullable Function<List<Expr>, Type> computedResult;
    String resultName = "";
    Consumer<BoundCall> check = call -> {};
    Function<BoundCall, Template> template = call -> Template.JAVA;

    @Nullable
    Function<BoundCall, Template> sparkTemplate;

    boolean keptFromSpark;

    @Nullable
    Body body;

    boolean bodyTakesNulls;

    @Nullable
    BiFunction<BoundCall, CallContext, Expr> rewrite;

    Overload(List<Parameter<?>> parameters, Function<F, Body> adapter) {
        this.signature = new Signature(parameters);
        this.adapter = adapter;
    }

    /** An exact type, a type variable or an array of one. */
    public Overload<F> returns(Parameter<?> type) {
        result = type;
        resultName = type.pattern.sql();
        return this;
    }

    /** A type computed from the coerced arguments, and how the manual names it. */
    public Overload<F> returns(String name, Function<List<Expr>, Type> computation) {
        computedResult = computation;
        resultName = name;
        return this;
    }

    /** A test at analysis, once this overload is chosen. It throws to refuse the call. */
    public Overload<F> checking(Consumer<BoundCall> test) {
        check = check.andThen(test);
        return this;
    }

    /** DuckDB SQL in the syntax of {@link Template}. */
    public Overload<F> sql(String text) {
        Template fixed = Template.of(text);
        return template(call -> fixed);
    }

    /** DuckDB SQL chosen from the call's types and constant arguments. */
    public Overload<F> sql(Function<BoundCall, String> choice) {
        return template(call -> Template.of(choice.apply(call)));
    }

    public Overload<F> template(Function<BoundCall, Template> choice) {
        template = choice;
        return this;
    }

    /** Spark SQL in the syntax of {@link Template}. */
    public Overload<F> spark(String text) {
        Template fixed = Template.of(text);
        return sparkTemplate(call -> fixed);
    }

    public Overload<F> spark(Function<BoundCall, String> choice) {
        return sparkTemplate(call -> Template.of(choice.apply(call)));
    }

    public Overload<F> sparkTemplate(Function<BoundCall, Template> choice) {
        sparkTemplate = choice;
        return this;
    }

    /** SQL that means the same to both engines. */
    public Overload<F> portable(String text) {
        return sql(text).spark(text);
    }

    public Overload<F> portable(Function<BoundCall, String> choice) {
        return sql(choice).spark(choice);
    }

    public Overload<F> portableTemplate(Function<BoundCall, Template> choice) {
        return template(choice).sparkTemplate(choice);
    }

    /** For the rare scalar function whose Java body is only a step of DuckDB's template. */
    public Overload<F> notOnSpark() {
        keptFromSpark = true;
        return this;
    }

    /** A Java body. Where any argument is NULL, the result is NULL. */
    public Overload<F> java(F lambda) {
        return javaOverArguments(adapter.apply(lambda));
    }

    /** The same, for a body that needs the call's types or has a varying number of arguments. */
    public Overload<F> javaOverArguments(Body lambda) {
        body = lambda;
        return this;
    }

    /** A Java body that sees NULL arguments. */
    public Overload<F> javaOverNulls(Body lambda) {
        bodyTakesNulls = true;
        return javaOverArguments(lambda);
    }

    /** Passes the Java body's results, other than NULL, through a conversion. */
    public Overload<F> converting(UnaryOperator<Object> conversion) {
        Body inner = Objects.requireNonNull(body);
        return javaOverArguments(row -> {
            Object value = inner.apply(row);
            return value == null ? null : conversion.apply(value);
        });
    }

    /** Replaces the call during analysis. Only a call that it gives back needs a template or a body. */
    public Overload<F> rewrite(BiFunction<BoundCall, CallContext, Expr> replacement) {
        rewrite = replacement;
        return this;
    }

    Type resultType(List<Expr> arguments, TypeBindings bindings) {
        if (computedResult != null) {
            return computedResult.apply(arguments);
        }
        if (result == null) {
            throw new IllegalStateException("The overload (" + signature + ") has no result type");
        }
        return bindings.typeOf(result.pattern);
    }

    /** Whether it only casts its arguments to STRING for another overload, and so goes unmentioned in errors. */
    boolean isFallback() {
        return signature.parameters().contains(Family.PRINTABLE);
    }

    /** Whether the result takes whatever type is wanted, because no argument says what it is. */
    boolean hasFreeResult() {
        return result != null && result.pattern instanceof TypePattern.Any;
    }
}
