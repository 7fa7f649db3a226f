package dev.coppice.server.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.cloud.bigquery.storage.v1.BigQueryReadGrpc;
import com.google.cloud.bigquery.storage.v1.CreateReadSessionRequest;
import dev.coppice.server.GrpcPort;
import dev.coppice.testing.TestServer;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Coppice serves TLS itself. */
class TlsTest extends OverTls {
    private static SelfSigned keys;

    @AutoClose
    private static TestServer coppice;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        keys = SelfSigned.in(folder);
        // The manual's paths are relative too.
        Path relative = Path.of("").toAbsolutePath().relativize(folder);
        Stream<String> settings = Manual.section("TLS").settings().stream()
                .map(setting -> setting.endsWith(".pem") ? setting.replace("=", "=" + relative + "/") : setting);
        coppice = new TestServer(Stream.concat(Stream.of(ACCOUNTS), settings).toArray(String[]::new));
    }

    @Test
    void theStorageApiHasTheSameCertificateAndAsksForAToken() throws IOException {
        ChannelCredentials trust = TlsChannelCredentials.newBuilder()
                .trustManager(keys.certificate().toFile())
                .build();
        assertThat(statusOver(trust)).isEqualTo(Status.Code.UNAUTHENTICATED);
        assertThat(statusOver(InsecureChannelCredentials.create())).isEqualTo(Status.Code.UNAVAILABLE);
    }

    private static Status.Code statusOver(ChannelCredentials credentials) {
        ManagedChannel channel = Grpc.newChannelBuilder(
                        coppice.get(GrpcPort.class).address(), credentials)
                .build();
        Throwable refusal = catchThrowable(() -> BigQueryReadGrpc.newBlockingStub(channel)
                .createReadSession(CreateReadSessionRequest.getDefaultInstance()));
        channel.shutdownNow();
        return Status.fromThrowable(refusal).getCode();
    }

    @Override
    protected TestServer server() {
        return coppice;
    }

    @Override
    String address() {
        return coppice.url();
    }

    @Override
    SelfSigned keys() {
        return keys;
    }
}
