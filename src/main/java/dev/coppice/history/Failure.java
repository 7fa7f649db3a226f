package dev.coppice.history;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import dev.coppice.common.Reason;
import org.jspecify.annotations.Nullable;

/** Records why a job failed, in a form that history can keep and throw again. The text is without the position. */
public record Failure(Reason reason, String text, @Nullable Position position) {

    public static Failure of(CoppiceException exception) {
        return new Failure(exception.reason(), exception.text(), exception.position());
    }

    public CoppiceException toException() {
        return new CoppiceException(reason, text, position, null);
    }

    public String message() {
        return toException().getMessage();
    }
}
