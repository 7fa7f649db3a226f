package dev.coppice.sql.optimizer;

import dev.coppice.common.CoppiceException;
import dev.coppice.sql.function.Arguments;
import dev.coppice.sql.function.BoundCall;
import dev.coppice.sql.function.library.Casts;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.ScalarType;
import dev.coppice.type.Type;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out a constant whose every step has a Java body, which saves the milliseconds of a round trip to an engine. */
public final class JavaConstants {

    /** A result may be as large as the product of its arguments, and only an engine counts its memory. */
    private static final int LARGEST_ARGUMENT = 1000;

    private JavaConstants() {}

    /** Empty if it varies, takes an engine, or fails. */
    public static Optional<Literal> evaluate(Expr constant) {
        if (constant instanceof Literal literal) {
            return Optional.of(literal);
        }
        if (constant instanceof Expr.MakeArray || constant instanceof Expr.MakeStruct) {
            return evaluateAll(constant.children()).map(parts -> new Literal(constant.type(), parts));
        }
        if (constant instanceof Expr.Cast cast && cast.operand().type().isEquivalentTo(cast.type())) {
            return evaluate(cast.operand()).map(same -> new Literal(cast.type(), same.value()));
        }
        if (constant instanceof Expr.Field field) {
            return evaluate(field.struct())
                    .map(struct -> new Literal(
                            field.type(),
                            struct.value() == null
                                    ? null
                                    : Values.parts(struct.value()).get(field.index())));
        }
        Expr step = constant instanceof Expr.Cast cast ? Casts.asCall(cast) : constant;
        if (!(step instanceof Expr.Call call) || !(call.type() instanceof ScalarType) || Functions.isVolatile(call)) {
            return Optional.empty();
        }
        BoundCall bound = Functions.bind(call);
        if (!bound.hasWholeBody()) {
            return Optional.empty();
        }
        List<@Nullable Object> values = evaluateAll(bound.arguments()).orElse(null);
        if (values == null || values.stream().anyMatch(value -> ConstantFolding.sizeOf(value) > LARGEST_ARGUMENT)) {
            return Optional.empty();
        }
        List<Type> types = bound.arguments().stream().map(Expr::type).toList();
        try {
            return Optional.of(new Literal(call.type(), bound.body().apply(new Arguments(types, values, call.type()))));
        } catch (CoppiceException failed) {
            return Optional.empty();
        }
    }

    /** Empty unless each can be worked out, and none comes out large. */
    public static Optional<List<@Nullable Object>> evaluateAll(List<Expr> constants) {
        List<@Nullable Object> values = new ArrayList<>(constants.size());
        for (Expr constant : constants) {
            Optional<Literal> value = evaluate(constant);
            boolean isMade = !(constant instanceof Literal) && constant.type() instanceof ScalarType;
            if (value.isEmpty() || (isMade && ConstantFolding.sizeOf(value.get().value()) > LARGEST_ARGUMENT)) {
                return Optional.empty();
            }
            values.add(value.get().value());
        }
        return Optional.of(values);
    }
}
