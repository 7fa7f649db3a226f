package dev.coppice.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BatchCommitWriteStreamsRequest;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.CreateWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FinalizeWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.FlushRowsRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.Int64Value;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.util.List;

/** A workload's steps through the Storage Write API. Each adds 30 rows to the table, and one stream outlives every kill. */
final class StreamSteps {
    private static final int ROWS = 30;
    private static final DescriptorProto ROW = DescriptorProto.newBuilder()
            .setName("Row")
            .addField(field("step", 1))
            .addField(field("n", 2))
            .build();

    private final String table;
    private BigQueryWriteGrpc.BigQueryWriteBlockingV2Stub api;
    private String lasting;

    interface Calls {
        void make(StreamSteps steps, int number) throws StatusException, InterruptedException;
    }

    private StreamSteps(String table) {
        this.table = "projects/my-project/datasets/d/tables/" + table;
    }

    static Workload.Step of(String table, Calls calls) {
        StreamSteps steps = new StreamSteps(table);
        return (number, server) -> {
            steps.api = BigQueryWriteGrpc.newBlockingV2Stub(server.storage().channel());
            try {
                calls.make(steps, number);
            } catch (StatusException | InterruptedException e) {
                assertThat(Status.fromThrowable(e).getCode()).as("%s", e).isEqualTo(Status.Code.UNAVAILABLE);
                throw new IOException(e);
            }
        };
    }

    /** It first sends the last step again, as a client does that has had no answer. */
    void committed(int number) throws StatusException, InterruptedException {
        lasting = lasting == null ? create(WriteStream.Type.COMMITTED) : lasting;
        if (number > 1) {
            assertThat(append(lasting, offsetOf(number - 1), number - 1, 0, ROWS))
                    .isEqualTo(Status.Code.ALREADY_EXISTS);
        }
        assertThat(append(lasting, offsetOf(number), number, 0, ROWS)).isEqualTo(Status.Code.OK);
    }

    void pending(int number) throws StatusException, InterruptedException {
        List<String> halves = List.of(create(WriteStream.Type.PENDING), create(WriteStream.Type.PENDING));
        for (int half = 0; half < 2; half++) {
            assertThat(append(halves.get(half), 0, number, half * ROWS / 2, ROWS / 2))
                    .isEqualTo(Status.Code.OK);
            api.finalizeWriteStream(FinalizeWriteStreamRequest.newBuilder()
                    .setName(halves.get(half))
                    .build());
        }
        BatchCommitWriteStreamsRequest commit = BatchCommitWriteStreamsRequest.newBuilder()
                .setParent(table)
                .addAllWriteStreams(halves)
                .build();
        assertThat(api.batchCommitWriteStreams(commit).hasCommitTime()).isTrue();
    }

    /** It flushes what the step before it appended, so staged rows are there at every kill. */
    void buffered(int number) throws StatusException, InterruptedException {
        if (lasting == null) {
            lasting = create(WriteStream.Type.BUFFERED);
            append(lasting, 0, 1, 0, ROWS);
        }
        assertThat(append(lasting, offsetOf(number + 1), number + 1, 0, ROWS))
                .isIn(Status.Code.OK, Status.Code.ALREADY_EXISTS);
        api.flushRows(FlushRowsRequest.newBuilder()
                .setWriteStream(lasting)
                .setOffset(Int64Value.of(offsetOf(number + 1) - 1))
                .build());
    }

    private static long offsetOf(int step) {
        return (step - 1L) * ROWS;
    }

    private String create(WriteStream.Type type) throws StatusException {
        return api.createWriteStream(CreateWriteStreamRequest.newBuilder()
                        .setParent(table)
                        .setWriteStream(WriteStream.newBuilder().setType(type))
                        .build())
                .getName();
    }

    private Status.Code append(String stream, long offset, int step, int first, int count)
            throws StatusException, InterruptedException {
        AppendRowsRequest.Builder request =
                AppendRowsRequest.newBuilder().setWriteStream(stream).setOffset(Int64Value.of(offset));
        request.getProtoRowsBuilder().getWriterSchemaBuilder().setProtoDescriptor(ROW);
        for (int n = first; n < first + count; n++) {
            request.getProtoRowsBuilder().getRowsBuilder().addSerializedRows(row(step, n));
        }
        BlockingClientCall<AppendRowsRequest, AppendRowsResponse> call = api.appendRows();
        call.write(request.build());
        call.halfClose();
        return Status.fromCodeValue(call.read().getError().getCode()).getCode();
    }

    private static ByteString row(int step, int n) {
        return UnknownFieldSet.newBuilder()
                .mergeVarintField(1, step)
                .mergeVarintField(2, n)
                .build()
                .toByteString();
    }

    private static FieldDescriptorProto field(String name, int number) {
        return FieldDescriptorProto.newBuilder()
                .setName(name)
                .setNumber(number)
                .setType(FieldDescriptorProto.Type.TYPE_INT64)
                .build();
    }
}
