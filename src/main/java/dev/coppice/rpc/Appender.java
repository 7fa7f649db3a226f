package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse.AppendResult;
import com.google.common.collect.Maps;
import com.google.protobuf.Int64Value;
import com.google.rpc.Code;
import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.StreamId;
import dev.coppice.execution.stream.MissingValues;
import dev.coppice.execution.stream.WriteStreams;
import dev.coppice.format.append.Allowance;
import dev.coppice.format.append.BadRows;
import dev.coppice.format.append.DecodedRows;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.User;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Translates one connection's appends, in turn. A request may leave out what an earlier one has said. */
final class Appender {
    private static final int MAX_REQUEST_BYTES = 20 << 20;

    /** How much larger rows usually are in vectors than on the wire. */
    private static final int LIKELY_GROWTH = 2;

    /**
     * @param response has any failure as its error
     * @param bytes the heap that is held until it is sent
     */
    record Answer(CompletableFuture<AppendRowsResponse> response, long bytes) {}

    private final WriteStreams streams;
    private final Allowance.Pool pool;
    private final WriterSchema writer = new WriterSchema();

    /** The schema in which each stream's last rows were read. */
    private final Map<StreamId, Schema> known = new HashMap<>();

    private String stream = "";
    private @Nullable StreamId parsed;
    private MissingValueInterpretation missing = MissingValueInterpretation.NULL_VALUE;

    Appender(WriteStreams streams, Allowance.Pool pool) {
        this.streams = streams;
        this.pool = pool;
    }

    Answer append(User user, AppendMessage message) {
        remember(message.request());
        Reply reply = new Reply(message.rows().size());
        Allowance allowance = pool.open((long) LIKELY_GROWTH * message.size());
        try {
            return new Answer(
                    submit(user, message, allowance, reply).handle((offset, failure) -> {
                        allowance.close();
                        return failure == null ? reply.accepted(offset) : reply.refused(failure);
                    }),
                    allowance.spent());
        } catch (RuntimeException | Error e) {
            allowance.close();
            AppendRowsResponse refusal = reply.refused(e);
            return new Answer(CompletableFuture.completedFuture(refusal), refusal.getSerializedSize());
        }
    }

    /** Even if it is refused, since the client has sent the next ones already. */
    private void remember(AppendRowsRequest request) {
        if (!request.getWriteStream().isEmpty() && !request.getWriteStream().equals(stream)) {
            stream = request.getWriteStream();
            parsed = null;
        }
        if (request.getDefaultMissingValueInterpretationValue() != 0) {
            missing = request.getDefaultMissingValueInterpretation();
        }
        writer.update(request);
    }

    private CompletableFuture<Long> submit(User user, AppendMessage message, Allowance allowance, Reply reply) {
        AppendRowsRequest request = message.request();
        if (message.size() > MAX_REQUEST_BYTES) {
            throw CoppiceException.invalid("The request has " + message.size() + " bytes, and the limit is "
                    + ByteSizes.format(MAX_REQUEST_BYTES) + ". Send fewer rows in each.");
        }
        StreamId id = streamId();
        MissingValues values = new MissingValues(
                isDefault(missing),
                Map.copyOf(Maps.transformValues(request.getMissingValueInterpretationsMap(), Appender::isDefault)));
        Long offset = request.hasOffset() ? request.getOffset().getValue() : null;
        return streams.append(user, id, offset, (described, defaults) -> {
            reply.target = described;
            Schema schema = described.schema();
            Schema before = known.put(id, schema);
            if (before != null && !before.equals(schema)) {
                reply.response.setUpdatedSchema(TableSchemas.of(schema));
            }
            DecodedRows rows = writer.decode(message, schema, allowance);
            reply.rows = rows.batch().size();
            return values.fill(rows, schema, column -> defaults.of(column, reply.rows), allowance);
        });
    }

    private StreamId streamId() {
        if (parsed == null) {
            parsed = Paths.writeStream(stream);
        }
        return parsed;
    }

    private static boolean isDefault(MissingValueInterpretation meaning) {
        return switch (meaning) {
            case DEFAULT_VALUE -> true;
            case NULL_VALUE -> false;
            case MISSING_VALUE_INTERPRETATION_UNSPECIFIED, UNRECOGNIZED ->
                throw CoppiceException.invalid("A missing value interpretation must be NULL_VALUE or DEFAULT_VALUE.");
        };
    }

    /** What has been learned of one request, for its response and for the timeline. */
    private final class Reply {
        private final AppendRowsResponse.Builder response =
                AppendRowsResponse.newBuilder().setWriteStream(stream);
        private final int bytes;
        private WriteStreams.@Nullable Description target;
        private int rows;

        Reply(int bytes) {
            this.bytes = bytes;
        }

        AppendRowsResponse accepted(long offset) {
            AppendResult.Builder result = response.getAppendResultBuilder();
            if (target != null && !target.id().isDefault()) {
                result.setOffset(Int64Value.of(offset));
            }
            return tallied();
        }

        AppendRowsResponse refused(Throwable thrown) {
            Throwable failure =
                    thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
            if (failure instanceof BadRows.Found found) {
                response.addAllRowErrors(StorageErrors.ofRows(found));
            }
            response.setError(StorageErrors.status(failure, response.getWriteStream()));
            return tallied();
        }

        private AppendRowsResponse tallied() {
            if (target != null) {
                streams.tally(
                        target, Code.forNumber(response.getError().getCode()).name(), rows, bytes);
            }
            return response.build();
        }
    }
}
