package dev.coppice.history;

import dev.coppice.catalog.commit.UnknownOutcomeException;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.io.UncheckedIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns anything that is thrown into words for a user. */
public final class Faults {
    private static final Logger LOG = LoggerFactory.getLogger(Faults.class);

    private Faults() {}

    public static CoppiceException explain(Throwable thrown) {
        if (thrown instanceof CoppiceException explained) {
            return explained;
        }
        if (thrown instanceof StackOverflowError) {
            return exceeded(
                    "Not enough resources for query planning - too many subqueries or query is too complex.", thrown);
        }
        LOG.error("Unexpected failure", thrown);
        if (thrown instanceof OutOfMemoryError) {
            return exceeded("The server ran out of memory.", thrown);
        }
        if (thrown instanceof UnknownOutcomeException) {
            return new CoppiceException(Reason.INTERNAL_ERROR, String.valueOf(thrown.getMessage()), null, thrown);
        }
        if (thrown instanceof UncheckedIOException failure && failure.getCause() != null) {
            String text =
                    "A file could not be read or written: " + failure.getCause().getMessage();
            return new CoppiceException(Reason.INTERNAL_ERROR, text, null, thrown);
        }
        return CoppiceException.unexpected(thrown);
    }

    private static CoppiceException exceeded(String cause, Throwable thrown) {
        return new CoppiceException(
                Reason.RESOURCES_EXCEEDED, "Resources exceeded during query execution: " + cause, null, thrown);
    }
}
