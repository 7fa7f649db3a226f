package dev.coppice.history;

import dev.coppice.common.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which part of its script a child job evaluated.
 *
 * @param frames that part, then each CALL or EXECUTE IMMEDIATE that led to it, with the script's own last
 */
public record ScriptPlace(Kind kind, List<StackFrame> frames) {

    public enum Kind {
        STATEMENT,
        EXPRESSION
    }

    /**
     * @param end just after its last character
     * @param procedure the one whose body holds it, if any
     */
    public record StackFrame(
            Position start, Position end, @Nullable String procedure, String text) {}

    public String text() {
        return frames.get(0).text;
    }

    ScriptPlace withoutText() {
        return new ScriptPlace(
                kind,
                frames.stream()
                        .map(frame -> new StackFrame(frame.start, frame.end, frame.procedure, ""))
                        .toList());
    }
}
