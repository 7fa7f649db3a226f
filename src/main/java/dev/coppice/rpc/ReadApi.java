package dev.coppice.rpc;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions;
import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadSession.TableReadOptions;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamRequest;
import com.google.cloud.bigquery.storage.v1.SplitReadStreamResponse;
import com.google.protobuf.Timestamp;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.execution.read.BlockRange;
import dev.coppice.execution.read.OpenRead;
import dev.coppice.execution.read.ReadRequest;
import dev.coppice.execution.read.ReadSessions;
import dev.coppice.execution.read.WireFormat;
import dev.coppice.format.arrow.BufferCodec;
import dev.coppice.metadata.User;
import dev.coppice.session.Sessions;
import io.grpc.Context;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves {@code BigQueryRead}. */
public final class ReadApi extends BigQueryReadGrpc.BigQueryReadImplBase {
    private static final String PROJECTS = "projects/";
    private static final long LAST_SECOND =
            Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

    private final ReadSessions reads;
    private final Sessions sessions;

    public ReadApi(ReadSessions reads, Sessions sessions) {
        this.reads = reads;
        this.sessions = sessions;
    }

    @Override
    public void createReadSession(CreateReadSessionRequest request, StreamObserver<ReadSession> out) {
        int fewest = request.getPreferredMinStreamCount();
        int most = request.getMaxStreamCount();
        if (fewest < 0 || most < 0 || (most > 0 && most < fewest)) {
            throw CoppiceException.invalid(
                    "Neither count of streams can be negative, nor max_stream_count less than preferred_min_stream_count");
        }
        User user = Callers.user();
        Progress progress = new Progress();
        Context.current()
                .addListener(
                        call -> progress.stop(new CoppiceException(Reason.STOPPED, "The call was cancelled")),
                        Runnable::run);
        ReadSession asked = request.getReadSession();
        OpenRead session = reads.create(user, requestOf(user, request), formatOf(asked), progress);
        ReadSession.Builder reply = asked.toBuilder()
                .setName(ReadStreamName.of(session))
                .setExpireTime(Timestamp.newBuilder()
                        .setSeconds(session.expires().getEpochSecond())
                        .setNanos(session.expires().getNano()))
                .setEstimatedRowCount(session.rowsScanned())
                .setEstimatedTotalBytesScanned(session.bytesScanned())
                .clearStreams();
        new RowMessages(session).describe(reply);
        session.streams(fewest, most).forEach(blocks -> reply.addStreams(streamOf(session, blocks)));
        out.onNext(reply.build());
        out.onCompleted();
    }

    @Override
    public void readRows(ReadRowsRequest request, StreamObserver<ReadRowsResponse> out) {
        if (request.hasArrowSerializationOptions()) {
            throw CoppiceException.notSupported("Setting arrow_serialization_options in ReadRows");
        }
        ReadStreamName name = ReadStreamName.parse(request.getReadStream());
        OpenRead session = reads.get(Callers.user(), name.session());
        new RowPump(
                        reads.read(Callers.caller(), session, name.blocks(), request.getOffset()),
                        new RowMessages(session),
                        (ServerCallStreamObserver<ReadRowsResponse>) out,
                        reads.workers())
                .start();
    }

    @Override
    public void splitReadStream(SplitReadStreamRequest request, StreamObserver<SplitReadStreamResponse> out) {
        ReadStreamName name = ReadStreamName.parse(request.getName());
        OpenRead session = reads.get(Callers.user(), name.session());
        List<BlockRange> parts = session.split(name.blocks(), request.getFraction() == 0 ? 0.5 : request.getFraction());
        SplitReadStreamResponse.Builder reply = SplitReadStreamResponse.newBuilder();
        if (!parts.isEmpty()) {
            reply.setPrimaryStream(streamOf(session, parts.get(0))).setRemainderStream(streamOf(session, parts.get(1)));
        }
        out.onNext(reply.build());
        out.onCompleted();
    }

    private static ReadStream streamOf(OpenRead session, BlockRange blocks) {
        return ReadStream.newBuilder()
                .setName(ReadStreamName.of(session, blocks))
                .build();
    }

    private ReadRequest requestOf(User user, CreateReadSessionRequest request) {
        if (!request.getParent().matches(PROJECTS + "[^/]+")) {
            throw CoppiceException.invalid(
                    "A session's parent must be projects/{project}, not: " + request.getParent());
        }
        ReadSession asked = request.getReadSession();
        TableReadOptions options = asked.getReadOptions();
        return new ReadRequest(
                new ProjectId(request.getParent().substring(PROJECTS.length())),
                sessions.resolve(user, Paths.table(asked.getTable())),
                momentOf(asked.getTableModifiers().getSnapshotTime()),
                options.getSelectedFieldsList(),
                options.getRowRestriction(),
                options.hasSamplePercentage() ? options.getSamplePercentage() : 100);
    }

    /** Some clients send zero for none. */
    private static @Nullable Instant momentOf(Timestamp time) {
        if (time.getSeconds() < 0 || time.getSeconds() > LAST_SECOND) {
            throw CoppiceException.invalid("snapshot_time is out of range");
        }
        Instant moment = Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
        return moment.equals(Instant.EPOCH) ? null : moment.truncatedTo(ChronoUnit.MICROS);
    }

    private static WireFormat formatOf(ReadSession asked) {
        TableReadOptions options = asked.getReadOptions();
        boolean inLz4 = switch (options.getResponseCompressionCodec()) {
            case RESPONSE_COMPRESSION_CODEC_UNSPECIFIED -> false;
            case RESPONSE_COMPRESSION_CODEC_LZ4 -> true;
            case UNRECOGNIZED -> throw CoppiceException.notSupported("That response_compression_codec");
        };
        BufferCodec buffers = codecOf(options.getArrowSerializationOptions());
        if (inLz4 && buffers != null) {
            throw CoppiceException.invalid(
                    "A session cannot have both buffer_compression and response_compression_codec");
        }
        return switch (asked.getDataFormat()) {
            case ARROW -> new WireFormat.Arrow(buffers, inLz4);
            case AVRO ->
                new WireFormat.Avro(options.getAvroSerializationOptions().getEnableDisplayNameAttribute(), inLz4);
            case DATA_FORMAT_UNSPECIFIED, UNRECOGNIZED ->
                throw CoppiceException.invalid("data_format must be ARROW or AVRO");
        };
    }

    private static @Nullable BufferCodec codecOf(ArrowSerializationOptions options) {
        return switch (options.getBufferCompression()) {
            case COMPRESSION_UNSPECIFIED -> null;
            case LZ4_FRAME -> BufferCodec.LZ4_FRAME;
            case ZSTD -> BufferCodec.ZSTD;
            case UNRECOGNIZED -> throw CoppiceException.notSupported("That buffer_compression");
        };
    }
}
