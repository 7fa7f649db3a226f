package dev.coppice.common;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ResourceId;
import org.jspecify.annotations.Nullable;

/** Reports a failure with a {@link Reason} and a message meant for the user, in BigQuery's words where it has some. */
public class CoppiceException extends RuntimeException {
    private final Reason reason;
    private final String text;
    private final @Nullable Position position;
    private final transient @Nullable ResourceId missing;

    public CoppiceException(Reason reason, String text) {
        this(reason, text, null, null);
    }

    public CoppiceException(Reason reason, String text, @Nullable Position position, @Nullable Throwable cause) {
        this(reason, DatasetId.withSessionAliases(text), position, cause, null);
    }

    private CoppiceException(
            Reason reason,
            String text,
            @Nullable Position position,
            @Nullable Throwable cause,
            @Nullable ResourceId missing) {
        super(position == null ? text : text + " at " + position, cause, true, reason == Reason.INTERNAL_ERROR);
        this.reason = reason;
        this.text = text;
        this.position = position;
        this.missing = missing;
    }

    public static CoppiceException invalidQuery(String text) {
        return new CoppiceException(Reason.INVALID_QUERY, text);
    }

    /** A fault in Coppice itself, which the caller logs. */
    public static CoppiceException unexpected(Throwable cause) {
        return new CoppiceException(
                Reason.INTERNAL_ERROR, "Coppice failed unexpectedly. The server's log has the details.", null, cause);
    }

    public static CoppiceException invalid(String text) {
        return new CoppiceException(Reason.INVALID, text);
    }

    /** For a part of BigQuery that Coppice lacks, such as "The GEOGRAPHY type". */
    public static CoppiceException notSupported(String feature) {
        return invalidQuery(feature + " is not supported");
    }

    public static CoppiceException notFound(ResourceId id) {
        return new CoppiceException(
                Reason.NOT_FOUND, DatasetId.withSessionAliases("Not found: " + id.describe()), null, null, id);
    }

    public static CoppiceException alreadyExists(ResourceId id) {
        return new CoppiceException(Reason.DUPLICATE, "Already Exists: " + id.describe());
    }

    /** This failure at a place in the SQL text, unless it has a more exact one already. */
    public CoppiceException at(Position place) {
        return position == null ? new CoppiceException(reason, text, place, getCause(), missing) : this;
    }

    /** This refusal by a rule that requests share, as a statement reports it. */
    public CoppiceException inStatement() {
        return reason == Reason.INVALID ? new CoppiceException(Reason.INVALID_QUERY, text, position, getCause()) : this;
    }

    public Reason reason() {
        return reason;
    }

    /** The message without its position. */
    public String text() {
        return text;
    }

    public @Nullable Position position() {
        return position;
    }

    /** The resource that {@link #notFound} was given. Null for any other failure. */
    public @Nullable ResourceId missing() {
        return missing;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
