package dev.coppice.session;

import dev.coppice.metadata.Routine;
import dev.coppice.sql.function.UndeclaredParameters;
import dev.coppice.sql.plan.Expr.Literal;
import java.util.Optional;

/** Resolves the names that a statement can use besides the catalog's. By default there are none. */
public interface LocalNames {
    LocalNames NONE = new LocalNames() {};

    default Optional<Literal> variable(String name) {
        return Optional.empty();
    }

    default Optional<Literal> systemVariable(String name) {
        return Optional.empty();
    }

    default Optional<Literal> parameter(String name) {
        return Optional.empty();
    }

    default Optional<Literal> parameter(int index) {
        return Optional.empty();
    }

    default Optional<UndeclaredParameters> undeclaredParameters() {
        return Optional.empty();
    }

    default Optional<Routine> temporaryRoutine(String name) {
        return Optional.empty();
    }
}
