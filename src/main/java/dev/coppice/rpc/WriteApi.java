package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamResponse;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsResponse;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.cloud.bigquery.storage.v1.WriteStreamView;
import com.google.common.base.Enums;
import com.google.protobuf.Timestamp;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.catalog.stream.WriteStream.Kind;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Names;
import dev.coppice.execution.stream.WriteStreams;
import dev.coppice.format.append.Allowance;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.protobuf.StatusProto;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Serves {@code BigQueryWrite}. */
public final class WriteApi implements BindableService, BigQueryWriteGrpc.AsyncService {
    /** More than an append may have, so that one which is somewhat too large is told so, and keeps its connection. */
    public static final int MAX_MESSAGE_BYTES = 32 << 20;

    /** An append stays off the heap until there is room to parse it. */
    private static final MethodDescriptor.Marshaller<InputStream> UNPARSED = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(InputStream message) {
            return message;
        }

        @Override
        public InputStream parse(InputStream message) {
            return message;
        }
    };

    private final WriteStreams streams;
    private final HeapShare requests = new HeapShare("append requests", 16, Duration.ofMinutes(1));
    private final Allowance.Pool rows = new Allowance.Pool();

    public WriteApi(WriteStreams streams) {
        this.streams = streams;
    }

    @Override
    public ServerServiceDefinition bindService() {
        MethodDescriptor<AppendRowsRequest, AppendRowsResponse> append = BigQueryWriteGrpc.getAppendRowsMethod();
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(BigQueryWriteGrpc.SERVICE_NAME);
        BigQueryWriteGrpc.bindService(this).getMethods().stream()
                .filter(method -> !method.getMethodDescriptor().equals(append))
                .forEach(service::addMethod);
        return service.addMethod(
                        append.toBuilder(UNPARSED, append.getResponseMarshaller())
                                .build(),
                        ServerCalls.asyncBidiStreamingCall(responses -> new AppendCall(
                                (ServerCallStreamObserver<AppendRowsResponse>) responses,
                                Callers.caller(),
                                requests,
                                new Appender(streams, rows)::append)))
                .build();
    }

    @Override
    public void createWriteStream(CreateWriteStreamRequest request, StreamObserver<WriteStream> response) {
        answer(response, () -> {
            Kind kind = kindOf(request.getWriteStream().getType());
            return describe(streams.create(Callers.user(), Paths.table(request.getParent()), kind), true);
        });
    }

    private static Kind kindOf(WriteStream.Type type) {
        return Enums.getIfPresent(Kind.class, type.name())
                .toJavaUtil()
                .orElseThrow(() ->
                        CoppiceException.invalid("A write stream's type must be COMMITTED, PENDING or BUFFERED."));
    }

    @Override
    public void getWriteStream(GetWriteStreamRequest request, StreamObserver<WriteStream> response) {
        answer(
                response,
                () -> describe(
                        streams.get(Callers.user(), Paths.writeStream(request.getName())),
                        request.getView() == WriteStreamView.FULL));
    }

    private static WriteStream describe(WriteStreams.Description stream, boolean withSchema) {
        WriteStream.Builder described = WriteStream.newBuilder()
                .setName(stream.id().toString())
                .setType(WriteStream.Type.valueOf(stream.kind().name()))
                .setCreateTime(timestamp(stream.created()))
                .setWriteMode(WriteStream.WriteMode.INSERT)
                .setLocation(Names.fold(stream.location()));
        Optional.ofNullable(stream.committed()).map(WriteApi::timestamp).ifPresent(described::setCommitTime);
        if (withSchema) {
            described.setTableSchema(TableSchemas.of(stream.schema()));
        }
        return described.build();
    }

    @Override
    public void finalizeWriteStream(
            FinalizeWriteStreamRequest request, StreamObserver<FinalizeWriteStreamResponse> response) {
        answer(
                response,
                () -> FinalizeWriteStreamResponse.newBuilder()
                        .setRowCount(streams.finish(Callers.user(), Paths.writeStream(request.getName())))
                        .build());
    }

    @Override
    public void batchCommitWriteStreams(
            BatchCommitWriteStreamsRequest request, StreamObserver<BatchCommitWriteStreamsResponse> response) {
        answer(response, () -> {
            WriteStreams.BatchCommit commit = streams.commit(
                    Callers.user(),
                    Paths.table(request.getParent()),
                    request.getWriteStreamsList().stream()
                            .map(Paths::writeStream)
                            .toList());
            BatchCommitWriteStreamsResponse.Builder outcome = BatchCommitWriteStreamsResponse.newBuilder();
            Optional.ofNullable(commit.time()).map(WriteApi::timestamp).ifPresent(outcome::setCommitTime);
            commit.refusals().forEach(refusal -> outcome.addStreamErrors(StorageErrors.of(refusal)));
            return outcome.build();
        });
    }

    @Override
    public void flushRows(FlushRowsRequest request, StreamObserver<FlushRowsResponse> response) {
        answer(response, () -> {
            if (!request.hasOffset()) {
                throw CoppiceException.invalid("The offset of the last row to flush must be specified.");
            }
            long last = request.getOffset().getValue();
            streams.flush(Callers.user(), Paths.writeStream(request.getWriteStream()), last);
            return FlushRowsResponse.newBuilder().setOffset(last).build();
        });
    }

    private static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    private static <T> void answer(StreamObserver<T> response, Supplier<T> work) {
        try {
            response.onNext(work.get());
            response.onCompleted();
        } catch (StreamException refused) {
            response.onError(StatusProto.toStatusRuntimeException(
                    StorageErrors.status(refused, refused.stream().toString())));
        }
    }
}
