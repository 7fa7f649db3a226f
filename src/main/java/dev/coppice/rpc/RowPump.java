package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.protobuf.Any;
import com.google.protobuf.Duration;
import com.google.rpc.RetryInfo;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.execution.read.StreamReader;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Sends a stream's next piece each time that the client has taken the one before. It holds no thread in between. */
final class RowPump {
    private static final RetryInfo RETRY = RetryInfo.newBuilder()
            .setRetryDelay(Duration.newBuilder().setSeconds(1))
            .build();

    private final StreamReader reader;
    private final RowMessages messages;
    private final ServerCallStreamObserver<ReadRowsResponse> out;
    private final Executor workers;
    private final Progress progress = new Progress();
    private boolean described;
    private boolean busy;
    private boolean ended;

    RowPump(
            StreamReader reader,
            RowMessages messages,
            ServerCallStreamObserver<ReadRowsResponse> out,
            Executor workers) {
        this.reader = reader;
        this.messages = messages;
        this.out = out;
        this.workers = workers;
    }

    /** Within the call's method. */
    void start() {
        out.setOnReadyHandler(this::wake);
        out.setOnCancelHandler(this::stop);
        // It comes once the last message has left.
        out.setOnCloseHandler(this::stop);
        wake();
    }

    private void stop() {
        progress.stop(new CoppiceException(Reason.STOPPED, "The call was cancelled"));
        wake();
    }

    private synchronized void wake() {
        if (busy) {
            return;
        }
        if (progress.isStopped()) {
            reader.close();
        } else if (!ended && out.isReady()) {
            workers.execute(this::step);
            busy = true;
        }
    }

    private void step() {
        boolean more = false;
        try {
            more = sendPiece();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError e) {
            out.onError(withRetryDelay(Statuses.of(e)));
        } finally {
            rest(more);
        }
    }

    private synchronized void rest(boolean more) {
        busy = false;
        ended = !more;
        wake();
    }

    private boolean sendPiece() {
        Function<StreamReader.Parcel, ReadRowsResponse.Builder> writer = messages.writer();
        boolean more = reader.advance(progress, parcel -> send(writer.apply(parcel)));
        if (!more) {
            out.onCompleted();
        }
        return more;
    }

    private void send(ReadRowsResponse.Builder message) {
        if (!described) {
            messages.describe(message);
            described = true;
        }
        out.onNext(message.build());
    }

    /** Only with one do clients resume after a rate limit. Java's looks in one trailer, and Python's in another. */
    private static StatusRuntimeException withRetryDelay(StatusRuntimeException failure) {
        Status status = failure.getStatus();
        if (status.getCode() != Status.Code.RESOURCE_EXHAUSTED) {
            return failure;
        }
        Metadata trailers = new Metadata();
        trailers.put(ProtoUtils.keyForProto(RETRY), RETRY);
        return StatusProto.toStatusRuntimeException(
                StatusProto.fromStatusAndTrailers(status, null).toBuilder()
                        .addDetails(Any.pack(RETRY))
                        .build(),
                trailers);
    }
}
