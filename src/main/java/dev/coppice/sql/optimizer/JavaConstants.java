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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out a constant whose every step has a Java body, which saves the milliseconds of a round trip to an engine. */
final class JavaConstants {

    /** A result may be as large as the product of its arguments, and only an engine counts its memory. */
    private static final int LARGEST_ARGUMENT = 1000;

    private JavaConstants() {}

    /** Empty if it takes an engine, or fails. */
    static Optional<Literal> evaluate(Expr constant) {
        if (constant instanceof Literal literal) {
            return Optional.of(literal);
        }
        Expr step = constant instanceof Expr.Cast cast ? Casts.asCall(cast) : constant;
        if (!(step instanceof Expr.Call call) || !(call.type() instanceof ScalarType)) {
            return Optional.empty();
        }
        BoundCall bound = Functions.bind(call);
        if (!bound.hasWholeBody()) {
            return Optional.empty();
        }
        List<Type> types = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (Expr argument : bound.arguments()) {
            Optional<Literal> value =
                    evaluate(argument).filter(each -> ConstantFolding.sizeOf(each.value()) <= LARGEST_ARGUMENT);
            if (value.isEmpty()) {
                return value;
            }
            types.add(argument.type());
            values.add(value.get().value());
        }
        try {
            return Optional.of(new Literal(call.type(), bound.body().apply(new Arguments(types, values, call.type()))));
        } catch (CoppiceException failed) {
            return Optional.empty();
        }
    }
}
