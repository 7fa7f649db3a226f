package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.common.Reason;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.script.Step;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Values;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An error on its way out of a script's statements, with the places that it has passed. A handler may catch it. */
final class ScriptFailure extends RuntimeException {
    private static final StructType PLACE = StructType.of(
            new StructType.Field("line", ScalarType.INT64),
            new StructType.Field("column", ScalarType.INT64),
            new StructType.Field("filename", ScalarType.STRING),
            new StructType.Field("location", ScalarType.STRING));

    private final CoppiceException error;
    private final String statement;
    private final transient List<Place> trace;

    /** @param routine the procedure, or "EXECUTE IMMEDIATE"; null in the job's own text */
    private record Place(Position position, @Nullable String routine) {
        @Override
        public String toString() {
            return routine == null ? position.toString() : routine + position;
        }
    }

    ScriptFailure(CoppiceException error, Step step) {
        this(
                error,
                step.span().text(),
                List.of(new Place(
                        Objects.requireNonNullElse(error.position(), step.span().position()), null)));
    }

    private ScriptFailure(CoppiceException error, String statement, List<Place> trace) {
        super(null, null, false, false);
        this.error = error;
        this.statement = statement;
        this.trace = trace;
    }

    /** This failure as it leaves other text for the step that ran it. */
    ScriptFailure leaving(String routine, Step caller) {
        List<Place> longer = new ArrayList<>(trace);
        longer.set(trace.size() - 1, new Place(trace.get(trace.size() - 1).position, routine));
        longer.add(new Place(caller.span().position(), null));
        return new ScriptFailure(error, statement, longer);
    }

    /** A script cannot handle its own cancellation, nor a limit that its job has reached. */
    boolean canBeHandled() {
        return !EnumSet.of(
                        Reason.STOPPED,
                        Reason.TIMEOUT,
                        Reason.BYTES_BILLED_LIMIT_EXCEEDED,
                        Reason.RESOURCES_EXCEEDED,
                        Reason.INTERNAL_ERROR)
                .contains(error.reason());
    }

    /** Placed in the job's own text, where the editor can underline it. */
    CoppiceException forUser() {
        if (error.reason() == Reason.STOPPED || error.reason() == Reason.TIMEOUT) {
            return error;
        }
        String text = error.text() + (trace.size() > 1 ? " at " + trace.get(0) + ", called" : "");
        return new CoppiceException(error.reason(), text, trace.get(trace.size() - 1).position, error.getCause());
    }

    /** The value of an {@code @@error} variable, if the name is one. */
    @Nullable
    Literal variable(String name) {
        return switch (name) {
            case "error.message" -> Literal.of(error.text());
            case "error.statement_text" -> Literal.of(statement);
            case "error.formatted_stack_trace" ->
                Literal.of(trace.stream().map(place -> "At " + place + "\n").collect(Collectors.joining()));
            case "error.stack_trace" ->
                new Literal(
                        new ArrayType(PLACE),
                        trace.stream()
                                .map(place -> Values.list(
                                        (long) place.position.line(),
                                        (long) place.position.column(),
                                        null,
                                        place.routine))
                                .toList());
            default -> null;
        };
    }
}
