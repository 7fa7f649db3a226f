package dev.coppice.catalog.stream;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.StreamId;

/** Says why a write stream refuses something. */
public final class StreamException extends CoppiceException {
    /** Each has the name of BigQuery's error code. */
    public enum Kind {
        STREAM_NOT_FOUND(Reason.NOT_FOUND),
        STREAM_FINALIZED(Reason.INVALID),
        STREAM_ALREADY_COMMITTED(Reason.INVALID),
        INVALID_STREAM_TYPE(Reason.INVALID),
        INVALID_STREAM_STATE(Reason.INVALID),
        OFFSET_ALREADY_EXISTS(Reason.DUPLICATE),
        OFFSET_OUT_OF_RANGE(Reason.INVALID);

        private final Reason reason;

        Kind(Reason reason) {
            this.reason = reason;
        }
    }

    private final Kind kind;
    private final transient StreamId stream;

    public StreamException(Kind kind, StreamId stream, String text) {
        super(kind.reason, text + " Entity: " + stream);
        this.kind = kind;
        this.stream = stream;
    }

    public static StreamException notFound(StreamId stream) {
        return new StreamException(
                Kind.STREAM_NOT_FOUND,
                stream,
                "Stream is not found. It has expired, or its table was dropped, replaced, renamed or retyped.");
    }

    public Kind kind() {
        return kind;
    }

    public StreamId stream() {
        return stream;
    }
}
