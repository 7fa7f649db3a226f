package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsRequest.MissingValueInterpretation;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse.AppendResult;
import com.google.common.collect.Maps;
import com.google.protobuf.Int64Value;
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
import java.util.Optional;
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
        AppendRowsResponse.Builder response = AppendRowsResponse.newBuilder().setWriteStream(stream);
        Allowance allowance = pool.open((long) LIKELY_GROWTH * message.size());
        try {
            return new Answer(
                    submit(user, message, allowance, response).handle((appended, failure) -> {
                        allowance.close();
                        return failure == null ? accepted(response, appended) : refused(response, failure);
                    }),
                    allowance.spent());
        } catch (RuntimeException | Error e) {
            allowance.close();
            AppendRowsResponse refusal = refused(response, e);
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

    private CompletableFuture<WriteStreams.Appended> submit(
            User user, AppendMessage message, Allowance allowance, AppendRowsResponse.Builder response) {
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
        return streams.append(user, id, offset, (schema, defaults) -> {
            Schema before = known.put(id, schema);
            if (before != null && !before.equals(schema)) {
                response.setUpdatedSchema(TableSchemas.of(schema));
            }
            DecodedRows rows = writer.decode(message, schema, allowance);
            return values.fill(
                    rows, schema, column -> defaults.of(column, rows.batch().size()), allowance);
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

    private static AppendRowsResponse accepted(AppendRowsResponse.Builder response, WriteStreams.Appended appended) {
        AppendResult.Builder result = response.getAppendResultBuilder();
        Optional.ofNullable(appended.offset()).map(Int64Value::of).ifPresent(result::setOffset);
        return response.build();
    }

    private static AppendRowsResponse refused(AppendRowsResponse.Builder response, Throwable thrown) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (failure instanceof BadRows.Found found) {
            response.addAllRowErrors(StorageErrors.ofRows(found));
        }
        return response.setError(StorageErrors.status(failure, response.getWriteStream()))
                .build();
    }
}
