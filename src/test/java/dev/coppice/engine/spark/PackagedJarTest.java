package dev.coppice.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** In the jar, the code for the workers lies in nested archives. {@code -Dcoppice.java} names another JDK's launcher. */
@EnabledIfSystemProperty(named = "coppice.jar", matches = ".+")
class PackagedJarTest {
    private static final String READY = "Coppice is ready at ";

    @Test
    void theJarSendsItsCodeToTheWorkers(@TempDir Path folder) throws Exception {
        Process server = new ProcessBuilder(
                        System.getProperty("coppice.java", "java"),
                        "-jar",
                        System.getProperty("coppice.jar"),
                        "--server.port=0",
                        "--coppice.data-dir=" + folder,
                        "--coppice.sample.scale=0",
                        "--coppice.spark.remote=" + TestCluster.remote(),
                        "--coppice.spark.preferred=true")
                .redirectErrorStream(true)
                .start();
        try {
            String project = addressOf(server) + TestServer.PROJECT;
            JsonNode reply = send(HttpRequest.newBuilder(URI.create(project + "/queries"))
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared()
                            .writeValueAsString(Map.of(
                                    "query",
                                    "SELECT TO_JSON_STRING(PARSE_JSON(s)) FROM UNNEST(['[1, 2.5]']) AS s",
                                    "timeoutMs",
                                    200_000)))));
            assertThat(reply.at("/rows/0/f/0/v").asString())
                    .as(reply.toString())
                    .isEqualTo("[1,2.5]");

            String job = project + "/jobs/" + reply.at("/jobReference/jobId").asString();
            assertThat(send(HttpRequest.newBuilder(URI.create(job)))
                            .at("/statistics/query/coppice/engine")
                            .asString())
                    .isEqualTo("SPARK");
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    private static String addressOf(Process server) throws IOException {
        BufferedReader output = server.inputReader(UTF_8);
        StringBuilder log = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(READY)) {
                return line.substring(READY.length());
            }
            log.append(line).append('\n');
        }
        throw new AssertionError(log);
    }

    private static JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return JsonMapper.shared()
                .readTree(HttpClient.newHttpClient()
                        .send(request.build(), HttpResponse.BodyHandlers.ofString())
                        .body());
    }
}
