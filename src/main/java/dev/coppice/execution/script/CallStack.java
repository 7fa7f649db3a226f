package dev.coppice.execution.script;

import dev.coppice.history.ScriptPlace;
import dev.coppice.history.ScriptPlace.StackFrame;
import dev.coppice.sql.parse.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a script into CALL and EXECUTE IMMEDIATE, so that each child job can say how it was reached. */
final class CallStack {
    private final Deque<StackFrame> callers = new ArrayDeque<>();
    private @Nullable String procedure;

    /** @param callee the procedure whose body the work runs, if it is one */
    void within(Span call, @Nullable String callee, Runnable work) {
        callers.push(frame(call));
        procedure = callee;
        try {
            work.run();
        } finally {
            procedure = callers.pop().procedure();
        }
    }

    ScriptPlace place(ScriptPlace.Kind kind, Span span) {
        return new ScriptPlace(
                kind, Stream.concat(Stream.of(frame(span)), callers.stream()).toList());
    }

    private StackFrame frame(Span span) {
        return new StackFrame(span.position(), span.endPosition(), procedure, span.text());
    }
}
