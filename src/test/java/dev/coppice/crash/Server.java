package dev.coppice.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.Coppice;
import dev.coppice.model.DataDirectory;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** The real server in a process of its own, on a free loopback port. Closing it kills it. */
record Server(Process process, String url, DataDirectory directory) implements AutoCloseable {
    private static final String READY = "Coppice is ready at ";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** @param temporary for the native libraries that it unpacks, which a killed process leaves behind */
    static Server start(DataDirectory directory, Path temporary) throws IOException {
        Process process = ChildJvm.start(
                List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary),
                Coppice.class,
                "--server.port=0",
                "--coppice.sample.scale=0",
                "--coppice.data-dir=" + directory.root());
        BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
        StringBuilder log = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(READY)) {
                new Thread(() -> output.lines().forEach(System.err::println)).start();
                return new Server(process, line.substring(READY.length()), directory);
            }
            log.append(line).append('\n');
        }
        throw new AssertionError("The server did not start:\n" + log);
    }

    void query(String sql) throws IOException {
        assertThat(post("/queries", Map.of("query", sql, "useLegacySql", false, "timeoutMs", 200_000)))
                .contains("\"jobComplete\":true");
    }

    /** Throws {@link IOException} only if there is no reply. */
    String post(String path, Object body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + TestServer.PROJECT + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body)))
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
    }
}
