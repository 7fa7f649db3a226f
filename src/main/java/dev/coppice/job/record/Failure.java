package dev.coppice.job.record;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.Position;
import dev.coppice.model.Reason;
import org.jspecify.annotations.Nullable;

/** Why a job failed. The text is without the position. */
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
