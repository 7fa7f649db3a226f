package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.BigQueryWriteGrpc;
import com.google.cloud.bigquery.storage.v1.GetWriteStreamRequest;
import com.google.common.net.HostAndPort;
import dev.coppice.Coppice;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.web.server.PortInUseException;

class GrpcPortTest {
    private static final String LISTENS = "The Storage API (gRPC) is at ";

    @Test
    void aSecondServerTakesAFreePortAndLoadsNothingUntilAClientComes(@TempDir Path folder) throws IOException {
        String first = TestServer.shared().get(GrpcPort.class).address();
        Path classes = folder.resolve("classes");
        Process process = ChildJvm.start(
                List.of("-XX:TieredStopAtLevel=1", "-Xlog:class+load:file=" + classes, "-Djava.io.tmpdir=" + folder),
                Coppice.class,
                "--server.port=0",
                "--coppice.ephemeral");
        try {
            String second = process.inputReader()
                    .lines()
                    .filter(line -> line.startsWith(LISTENS))
                    .findFirst()
                    .orElseThrow()
                    .substring(LISTENS.length());
            assertThat(second).startsWith("127.0.0.1:").isNotEqualTo(first);
            assertThat(Files.readAllLines(classes))
                    .noneMatch(
                            line -> line.matches(".*] (io.grpc|com.google.protobuf|org.apache.(arrow|avro|orc))[.].*"));

            try (StorageClients clients = new StorageClients(second, null)) {
                assertThatThrownBy(() -> BigQueryWriteGrpc.newBlockingStub(clients.channel())
                                .getWriteStream(GetWriteStreamRequest.newBuilder()
                                        .setName("projects/my-project/datasets/d/tables/t/streams/_default")
                                        .build()))
                        .hasMessageStartingWith("NOT_FOUND");
            }
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    @Test
    void aPortThatWasAskedForIsNeverSwappedAndIsFreedAtTheEnd() throws IOException {
        int port;
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            port = taken.getLocalPort();
            assertThatThrownBy(() -> Coppice.start(
                            Clock.systemUTC(), "--server.port=0", "--coppice.ephemeral", "--coppice.grpc.port=" + port))
                    .hasCauseInstanceOf(PortInUseException.class);
        }
        try (TestServer server = new TestServer("--coppice.grpc.port=" + port)) {
            server.restart();
            assertThat(HostAndPort.fromString(server.get(GrpcPort.class).address())
                            .getPort())
                    .isEqualTo(port);
        }
    }
}
