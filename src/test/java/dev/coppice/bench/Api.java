package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Coppice as a client sees it: over loopback HTTP, on one kept-alive connection. */
final class Api {
    private final String url;

    Api(String url) {
        this.url = url;
    }

    /** With the result cache off. The time ends with the reply's last byte. */
    Race.Runner runner() {
        return sql -> {
            byte[] reply = post(sql.forCoppice(), false, false);
            return () -> rowsOf(reply);
        };
    }

    JsonNode run(String sql) {
        JsonNode reply = JsonMapper.shared().readTree(post(sql, false, false));
        while (!reply.get("jobComplete").asBoolean()) {
            String job = reply.at("/jobReference/jobId").asString();
            reply = JsonMapper.shared().readTree(send(TestServer.PROJECT + "/queries/" + job, null));
        }
        return reply;
    }

    JsonNode table(String name) {
        return JsonMapper.shared().readTree(send(TestServer.PROJECT + "/datasets/bench/tables/" + name, null));
    }

    /** Loads this client's classes, so that a new server's first query is not charged for them. */
    Api warmedUp() {
        request("", false, false);
        send("/actuator/health", null);
        return this;
    }

    byte[] post(String sql, boolean useCache, boolean dryRun) {
        return send(TestServer.PROJECT + "/queries", request(sql, useCache, dryRun));
    }

    private static byte[] request(String sql, boolean useCache, boolean dryRun) {
        Object body = Map.of(
                "query",
                sql,
                "useQueryCache",
                useCache,
                "dryRun",
                dryRun,
                "timeoutMs",
                200_000,
                "defaultDataset",
                Map.of("datasetId", "bench"),
                "formatOptions",
                Map.of("useInt64Timestamp", true));
        return JsonMapper.shared().writeValueAsBytes(body);
    }

    byte[] send(String path, byte[] body) {
        try {
            HttpURLConnection connection =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            if (body != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                connection.getOutputStream().write(body);
            }
            boolean failed = connection.getResponseCode() >= 400;
            try (InputStream reply = failed ? connection.getErrorStream() : connection.getInputStream()) {
                byte[] bytes = reply.readAllBytes();
                if (failed) {
                    throw new IllegalStateException(new String(bytes, StandardCharsets.UTF_8));
                }
                return bytes;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<List<String>> rowsOf(byte[] bytes) {
        JsonNode reply = JsonMapper.shared().readTree(bytes);
        assertThat(reply.get("jobComplete").asBoolean()).isTrue();
        assertThat(reply.has("pageToken")).isFalse();
        return reply.path("rows")
                .valueStream()
                .map(row -> row.get("f")
                        .valueStream()
                        .map(cell ->
                                cell.get("v").isNull() ? "null" : cell.get("v").asString())
                        .toList())
                .toList();
    }
}
