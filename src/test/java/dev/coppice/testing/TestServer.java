package dev.coppice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.Coppice;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The whole application on a free loopback port, over a temporary folder. */
public final class TestServer implements AutoCloseable {
    public static final String PROJECT = "/bigquery/v2/projects/my-project";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static TestServer shared;

    private final Path folder = TestWarehouse.temporaryFolder();
    private final MovableClock clock = new MovableClock();
    private final List<String> arguments;
    private ConfigurableApplicationContext context;

    public record Reply(int status, String body, HttpHeaders headers) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        /** The body of a reply that must be a success. */
        public JsonNode ok() {
            assertThat(status).as(body).isBetween(200, 299);
            return json();
        }

        public String reason() {
            return json().at("/error/errors/0/reason").asString("");
        }
    }

    /** With no sample, unless an argument gives a scale. */
    public TestServer(String... arguments) {
        this.arguments = List.of(arguments);
        start(0);
    }

    /** The one that tests share: no accounts, and a small sample. Use datasets of your own, and do not close it. */
    public static synchronized TestServer shared() {
        if (shared == null) {
            shared = new TestServer("--coppice.sample.scale=0.01");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    public String url() {
        return Coppice.addressOf(context);
    }

    public <T> T get(Class<T> part) {
        return context.getBean(part);
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    public MovableClock clock() {
        return clock;
    }

    /** On the same port and data. */
    public void restart() {
        int port = URI.create(url()).getPort();
        context.close();
        start(port);
    }

    /** Sends JSON, or nothing if the body is null. Headers come as name, value, name, value. */
    public Reply call(String method, String path, String body, String... headers) {
        return send(method, path, body == null ? null : body.getBytes(StandardCharsets.UTF_8), headers);
    }

    public Reply send(String method, String path, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(path.startsWith("/") ? url() + path : path))
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Content-Type", "application/json");
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs SQL through {@code jobs.query}, to its end. */
    public Reply query(String sql, String... headers) {
        String body = JsonMapper.shared()
                .writeValueAsString(Map.of("query", sql, "useLegacySql", false, "timeoutMs", 200_000));
        return call("POST", PROJECT + "/queries", body, headers);
    }

    /** For a GET with a Host of its own, which the HTTP client would not send. */
    public String statusLineFor(String host, String path) throws IOException {
        URI address = URI.create(url());
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.getOutputStream()
                    .write(("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                            .getBytes(StandardCharsets.US_ASCII));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII))
                    .readLine();
        }
    }

    private void start(int port) {
        List<String> all = new ArrayList<>(arguments);
        all.addAll(List.of(
                "--server.port=" + port, "--coppice.data-dir=" + folder, "--spring.main.register-shutdown-hook=false"));
        if (all.stream().noneMatch(argument -> argument.startsWith("--coppice.sample.scale"))) {
            all.add("--coppice.sample.scale=0");
        }
        context = Coppice.start(clock, all.toArray(String[]::new));
    }

    @Override
    public void close() {
        context.close();
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
