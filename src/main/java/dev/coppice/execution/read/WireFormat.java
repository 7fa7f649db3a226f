package dev.coppice.execution.read;

import dev.coppice.format.arrow.BufferCodec;
import org.jspecify.annotations.Nullable;

/** Says how a session's rows travel. */
public sealed interface WireFormat {
    /** Whether each message's rows are compressed as a whole. */
    boolean inLz4();

    record Arrow(@Nullable BufferCodec buffers, boolean inLz4) implements WireFormat {}

    record Avro(boolean displayNames, boolean inLz4) implements WireFormat {}
}
