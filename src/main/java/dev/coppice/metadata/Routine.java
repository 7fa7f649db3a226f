package dev.coppice.metadata;

import dev.coppice.common.id.RoutineId;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines a stored function of any kind, or a procedure, by its parameters and its body in SQL.
 *
 * @param returnType null where it is inferred; for a table function, a struct of its columns
 * @param body an expression, a query or a BEGIN … END block
 */
public record Routine(
        RoutineId id,
        Kind kind,
        List<Parameter> parameters,
        @Nullable Type returnType,
        String body,
        String description,
        Instant created,
        Instant modified) {

    public enum Kind {
        SCALAR_FUNCTION,
        TABLE_VALUED_FUNCTION,
        AGGREGATE_FUNCTION,
        PROCEDURE;

        /** Whether its body, and a call of it, is an expression. */
        public boolean isExpression() {
            return this == SCALAR_FUNCTION || this == AGGREGATE_FUNCTION;
        }
    }

    public enum Mode {
        IN,
        OUT,
        INOUT,
        /** Of an aggregate function: a constant, where its other parameters have a value for each row. */
        NOT_AGGREGATE
    }

    /** A null type is ANY TYPE. */
    public record Parameter(String name, @Nullable Type type, Mode mode) {}

    public Routine {
        parameters = List.copyOf(parameters);
    }
}
