package dev.coppice.execution.stream;

import dev.coppice.common.id.StreamId;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.User;
import dev.coppice.vector.Batch;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Some rows that wait for their commit.
 *
 * @param offset where in the stream they must go; null for its end
 * @param landed gives the offset of the first, which is 0 in a default stream, once they are durable
 */
record Append(
        User user, StreamId stream, @Nullable Long offset, Schema schema, Batch rows, CompletableFuture<Long> landed) {

    Append(User user, StreamId stream, @Nullable Long offset, Schema schema, Batch rows) {
        this(user, stream, offset, schema, rows, new CompletableFuture<>());
    }
}
