package dev.coppice.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.Coppice;
import dev.coppice.common.DataDirectory;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.StorageClients;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The real server in a process of its own, on a free loopback port. Closing it kills it. */
record Server(Process process, String url, StorageClients storage, DataDirectory directory, Log log)
        implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** @param temporary for the native libraries that it unpacks, which a killed process leaves behind */
    static Server start(DataDirectory directory, Path temporary) throws IOException {
        Process process = ChildJvm.start(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + temporary),
                Coppice.class,
                "--server.port=0",
                "--coppice.grpc.port=0",
                "--logging.level.dev.coppice.maintenance=DEBUG",
                "--coppice.sample.scale=0",
                "--coppice.data-dir=" + directory.root());
        Log log = new Log(process);
        return new Server(process, log.address(), new StorageClients(log.grpcAddress(), null), directory, log);
    }

    void query(String sql) throws IOException {
        assertThat(post("/queries", Map.of("query", sql, "useLegacySql", false, "timeoutMs", 200_000)))
                .contains("\"jobComplete\":true");
    }

    String post(String path, Object body) throws IOException {
        return call("POST", path, body);
    }

    /** Throws {@link IOException} only if there is no reply. */
    String call(String method, String path, Object body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + TestServer.PROJECT + path))
                .header("Content-Type", "application/json")
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body)))
                .build();
        try {
            HttpResponse<String> reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
            return reply.body();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
        log.awaitEnd();
        storage.channel().shutdown();
    }
}
