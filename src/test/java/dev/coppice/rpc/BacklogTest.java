package dev.coppice.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.AppendRowsRequest;
import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.cloud.bigquery.storage.v1.WriteStream;
import dev.coppice.testing.StorageClients;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.BlockingClientCall;
import io.grpc.stub.StreamObserver;
import java.net.InetSocketAddress;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BacklogTest {
    private static final String TWO_FIFTHS = "x".repeat(400_000);

    private final Semaphore arrived = new Semaphore(0);
    private final Semaphore mayAnswer = new Semaphore(0);

    private final class Service extends BigQueryWriteGrpc.BigQueryWriteImplBase {
        @Override
        public void getWriteStream(GetWriteStreamRequest request, StreamObserver<WriteStream> response) {
            arrived.release();
            mayAnswer.acquireUninterruptibly();
            response.onNext(WriteStream.getDefaultInstance());
            response.onCompleted();
        }

        @Override
        public StreamObserver<AppendRowsRequest> appendRows(StreamObserver<AppendRowsResponse> responses) {
            return new StreamObserver<>() {
                @Override
                public void onNext(AppendRowsRequest request) {
                    responses.onNext(AppendRowsResponse.getDefaultInstance());
                }

                @Override
                public void onError(Throwable cause) {}

                @Override
                public void onCompleted() {}
            };
        }
    }

    @Test
    void endsOnlyTheCallThatPassesTheBoundAndCountsNothingThatIsOver() throws Exception {
        Backlog backlog = new Backlog(1_000_000);
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addStreamTracerFactory(backlog)
                .intercept(backlog)
                .addService(new Service())
                .build()
                .start();
        try (StorageClients clients = new StorageClients("127.0.0.1:" + server.getPort(), null)) {
            GetWriteStreamRequest get =
                    GetWriteStreamRequest.newBuilder().setName(TWO_FIFTHS).build();
            var stub = BigQueryWriteGrpc.newFutureStub(clients.channel());
            var waiting = stub.getWriteStream(get);
            arrived.acquire();
            assertThatThrownBy(stub.getWriteStream(
                            get.toBuilder().setName(TWO_FIFTHS.repeat(2)).build())::get)
                    .hasMessageContaining("UNAVAILABLE: Too many large requests");

            BlockingClientCall<AppendRowsRequest, AppendRowsResponse> appends =
                    BigQueryWriteGrpc.newBlockingV2Stub(clients.channel()).appendRows();
            for (int sent = 0; sent < 10; sent++) {
                appends.write(AppendRowsRequest.newBuilder()
                        .setTraceId(TWO_FIFTHS.substring(150_000))
                        .build());
                assertThat(appends.read()).isNotNull();
            }
            mayAnswer.release();
            assertThat(waiting.get()).isNotNull();
        } finally {
            server.shutdownNow();
        }
    }
}
