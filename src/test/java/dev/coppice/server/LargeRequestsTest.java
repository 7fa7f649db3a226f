package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteStreams;
import dev.coppice.common.Threads;
import dev.coppice.common.id.ProjectId;
import dev.coppice.console.Links;
import dev.coppice.testing.ChildJvm;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Many large requests and replies at once, in a JVM that ends if its small heap runs out. */
class LargeRequestsTest {
    private static final int CLIENTS = 16;
    private static final int ROWS = 10_000;
    private static final String TABLE = TestServer.PROJECT + "/datasets/d/tables/t";
    private static final Executor THREADS = Threads.pool("client", CLIENTS);

    private interface Client {
        int status(int number) throws IOException;
    }

    @Test
    void theyTakeTurnsAndLoseNothing(@TempDir Path folder) throws IOException, InterruptedException {
        Process process = ChildJvm.start(
                List.of(
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Djava.io.tmpdir=" + folder,
                        "-XX:TieredStopAtLevel=1"),
                LargeRequestsTest.class);
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void main(String[] arguments) throws IOException {
        try (TestServer server = new TestServer()) {
            server.query("CREATE SCHEMA d; CREATE TABLE d.t (i INT64, s STRING)")
                    .ok();
            insertsWaitForEachOtherButNotForSlowClients(server);
            theJobsOfUploadsTakeTurns(server);
            formsDoNotWaitForSlowClients(server);
            pagesEndEarlyAndLeaveNoRowOut(server);
            aRowLargerThanAPageArrivesWhole(server);
            theConsoleKeepsOnlyWhatItShows(server);
        }
    }

    private static void insertsWaitForEachOtherButNotForSlowClients(TestServer server) throws IOException {
        byte[] body = IntStream.range(0, ROWS)
                .mapToObj(i -> "{\"json\":{\"i\":" + i + ",\"s\":\"" + "x".repeat(700) + "\"}}")
                .collect(Collectors.joining(",", "{\"rows\":[", "]}"))
                .getBytes(StandardCharsets.UTF_8);
        HttpURLConnection slow = post(server);
        slow.setFixedLengthStreamingMode(body.length);
        OutputStream stalled = slow.getOutputStream();
        stalled.write(body, 0, body.length - 1);
        stalled.flush();
        atOnce(200, number -> {
            HttpURLConnection insert = post(server);
            insert.setChunkedStreamingMode(0);
            boolean zips = number % 2 == 0;
            insert.setRequestProperty("Content-Encoding", zips ? "gzip" : "identity");
            try (OutputStream out = zips ? new GZIPOutputStream(insert.getOutputStream()) : insert.getOutputStream()) {
                out.write(body);
            }
            return insert.getResponseCode();
        });
        slow.disconnect();
        assertThat(server.query("SELECT COUNT(*) FROM d.t")
                        .ok()
                        .at("/rows/0/f/0/v")
                        .asLong())
                .isEqualTo(CLIENTS * ROWS);
    }

    private static void theJobsOfUploadsTakeTurns(TestServer server) {
        byte[] body = ("--b\r\n\r\n{\"unknown\":[" + "{},".repeat(500_000) + "{}]}\r\n--b\r\n\r\n1\r\n--b--")
                .getBytes(StandardCharsets.UTF_8);
        atOnce(400, number -> {
            HttpURLConnection upload = open(server, "/upload" + TestServer.PROJECT + "/jobs?uploadType=multipart");
            upload.setDoOutput(true);
            upload.setRequestProperty("Content-Type", "multipart/related; boundary=b");
            upload.getOutputStream().write(body);
            return upload.getResponseCode();
        });
    }

    private static void formsDoNotWaitForSlowClients(TestServer server) throws IOException {
        byte[] body = ("sql=" + "x".repeat(5 << 20)).getBytes(StandardCharsets.UTF_8);
        HttpURLConnection slow = form(server, body);
        assertThat(form(server, body).getResponseCode()).isNotEqualTo(429).isEqualTo(slow.getResponseCode());
    }

    /** It is sent but for its end, which follows when the reply is asked for. */
    private static HttpURLConnection form(TestServer server, byte[] body) throws IOException {
        HttpURLConnection form = open(server, "/");
        form.setDoOutput(true);
        form.setChunkedStreamingMode(0);
        form.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
        form.getOutputStream().write(body);
        form.getOutputStream().flush();
        return form;
    }

    private static void pagesEndEarlyAndLeaveNoRowOut(TestServer server) {
        server.query("CREATE TABLE d.wide AS SELECT i, LPAD('', 500, 'x') AS s FROM UNNEST(GENERATE_ARRAY(1, 22000)) i")
                .ok();
        atOnce(200, number -> {
            HttpURLConnection page = open(server, TestServer.PROJECT + "/datasets/d/tables/wide/data");
            try (InputStream in = page.getInputStream()) {
                ByteStreams.exhaust(in);
            }
            return page.getResponseCode();
        });
        long sum = 0;
        for (String token = "0"; !token.isEmpty(); ) {
            JsonNode page = server.call(
                            "GET", TestServer.PROJECT + "/datasets/d/tables/wide/data?pageToken=" + token, null)
                    .ok();
            sum += page.path("rows")
                    .valueStream()
                    .mapToLong(row -> row.at("/f/0/v").asLong())
                    .sum();
            token = page.path("pageToken").asString("");
        }
        assertThat(sum).isEqualTo(22_000L * 22_001 / 2);
    }

    private static void aRowLargerThanAPageArrivesWhole(TestServer server) {
        String reply = server.query("SELECT GENERATE_ARRAY(1, 1100000)").body();
        assertThat(reply.substring(reply.length() - 40)).endsWith("{\"v\":\"1100000\"}]}]}]}");
    }

    private static void theConsoleKeepsOnlyWhatItShows(TestServer server) {
        server.query("CREATE TABLE d.huge AS SELECT CONCAT(m, m, m, m, m, m, i) AS s"
                        + " FROM UNNEST(GENERATE_ARRAY(1, 50)) i, (SELECT REPEAT('a', 1000000) AS m)")
                .ok();
        TestServer.Reply preview = server.call(
                "GET",
                Links.of(new ProjectId("my-project").dataset("d").table("huge")) + "/rows",
                null,
                "HX-Request",
                "true");
        assertThat(preview.status()).isEqualTo(200);
        assertThat(preview.body()).contains("a".repeat(9000));
    }

    /** Each client asks again for as long as it is told to, as Google's do. */
    private static void atOnce(int status, Client client) {
        List<CompletableFuture<Integer>> statuses = IntStream.range(0, CLIENTS)
                .mapToObj(number -> CompletableFuture.supplyAsync(() -> retrying(client, number), THREADS))
                .toList();
        assertThat(statuses.stream().map(CompletableFuture::join)).containsOnly(status);
    }

    private static int retrying(Client client, int number) {
        try {
            int status = 429;
            for (int tries = 0; status == 429 && tries < 4; tries++) {
                status = client.status(number);
            }
            return status;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpURLConnection post(TestServer server) throws IOException {
        HttpURLConnection connection = open(server, TABLE + "/insertAll");
        connection.setDoOutput(true);
        connection.setRequestProperty("Content-Type", "application/json");
        return connection;
    }

    private static HttpURLConnection open(TestServer server, String path) throws IOException {
        return (HttpURLConnection) URI.create(server.url() + path).toURL().openConnection();
    }
}
