package dev.coppice.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.bigquery.storage.v1.AppendRowsResponse;
import com.google.common.collect.Iterables;
import dev.coppice.access.ApiTokens;
import dev.coppice.common.HeapShare;
import dev.coppice.metadata.User;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The flow of a connection, whose appends land only when a test says so. */
class AppendCallTest {
    private final Client client = new Client();
    private final List<CompletableFuture<AppendRowsResponse>> appends = new ArrayList<>();
    private long bytesEach;
    private boolean revoked;
    private final AppendCall call = new AppendCall(
            client,
            () -> {
                if (revoked) {
                    throw ApiTokens.missing();
                }
                return User.ADMIN;
            },
            new HeapShare("requests", 16, Duration.ZERO),
            (user, message) -> {
                appends.add(new CompletableFuture<>());
                return new Appender.Answer(Iterables.getLast(appends), bytesEach);
            });

    private static final class Client extends ServerCallStreamObserver<AppendRowsResponse> {
        final List<String> heard = new ArrayList<>();
        int asked;
        boolean ready = true;
        Runnable onReady;

        @Override
        public void request(int count) {
            asked += count;
        }

        @Override
        public boolean isReady() {
            return ready;
        }

        @Override
        public void setOnReadyHandler(Runnable handler) {
            onReady = handler;
        }

        @Override
        public void onNext(AppendRowsResponse response) {
            heard.add(response.getWriteStream());
        }

        @Override
        public void onError(Throwable cause) {
            heard.add(Status.fromThrowable(cause).getCode().name());
        }

        @Override
        public void onCompleted() {
            heard.add("end");
        }

        @Override
        public boolean isCancelled() {
            return false;
        }

        @Override
        public void setOnCancelHandler(Runnable handler) {}

        @Override
        public void setCompression(String name) {}

        @Override
        public void disableAutoRequest() {}

        @Override
        public void disableAutoInboundFlowControl() {}

        @Override
        public void setMessageCompression(boolean enabled) {}
    }

    /** Sends up to so many while the call asks for them, and returns how many it has taken in all. */
    private int send(int most) {
        client.onReady.run();
        for (int sent = 0; sent < most && client.asked > 0; sent++) {
            client.asked--;
            call.onNext(InputStream.nullInputStream());
        }
        return appends.size();
    }

    private void land(int place) {
        appends.get(place)
                .complete(AppendRowsResponse.newBuilder()
                        .setWriteStream("#" + place)
                        .build());
    }

    @Test
    void readsOnlySoManyRequestsAhead() {
        assertThat(send(5000)).isEqualTo(1000);
        land(0);
        assertThat(send(5000)).isEqualTo(1001);
    }

    @Test
    void readsOnlySoManyBytesAhead() {
        bytesEach = 10 << 20;
        assertThat(send(100)).isEqualTo(4);
        land(1);
        assertThat(send(100)).isEqualTo(4);
        land(0);
        assertThat(send(100)).isEqualTo(6);
        assertThat(client.heard).containsExactly("#0", "#1");
    }

    @Test
    void readsNothingWhileTheClientTakesNoAnswers() {
        client.ready = false;
        assertThat(send(3)).isZero();
        client.ready = true;
        assertThat(send(3)).isEqualTo(3);
    }

    @Test
    void answersWhatItTookBeforeItEnds() {
        send(1);
        revoked = true;
        assertThat(send(5)).isOne();
        call.onCompleted();
        assertThat(client.heard).isEmpty();
        land(0);
        assertThat(client.heard).containsExactly("#0", "UNAUTHENTICATED");
    }
}
