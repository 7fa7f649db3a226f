package dev.coppice.metadata;

import dev.coppice.common.id.RoutineId;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Defines a stored function, table function or procedure by its parameters and its body in SQL.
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
        PROCEDURE
    }

    public enum Mode {
        IN,
        OUT,
        INOUT
    }

    /** A null type is ANY TYPE. */
    public record Parameter(String name, @Nullable Type type, Mode mode) {}

    public Routine {
        parameters = List.copyOf(parameters);
    }
}
