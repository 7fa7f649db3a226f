package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.Coppice;
import dev.coppice.common.DataDirectory;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with no accounts. */
class LoopbackTest {
    private final TestServer server = TestServer.shared();

    @Test
    void answersOnlyToLoopbackNames() throws IOException {
        for (String host : List.of("localhost:1234", "127.0.0.1", "[::1]:8080")) {
            assertThat(server.statusLineFor(host, "/bigquery/v2/projects")).contains("200");
        }
        for (String host : List.of("other.example", "127.0.0.1.other.example", "localhost.other.example:8080")) {
            assertThat(server.statusLineFor(host, "/bigquery/v2/projects")).contains("403");
            assertThat(server.statusLineFor(host, "/")).contains("403");
        }
    }

    @Test
    void refusesOtherSitesPages() {
        assertThat(server.query("SELECT 1", "Origin", server.url()).status()).isEqualTo(200);
        for (String origin : List.of("https://other.example", "null", "http://127.0.0.1:1")) {
            assertThat(server.query("SELECT 1", "Origin", origin).status()).isEqualTo(403);
        }
    }

    @Test
    void aFormNeedsItsCsrfToken() {
        assertThat(server.call(
                                "POST",
                                "/projects",
                                "id=forged-project",
                                "Accept",
                                "text/html",
                                "Content-Type",
                                "application/x-www-form-urlencoded")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void willNotListenElsewhere(@TempDir Path folder) {
        assertThatThrownBy(() -> Coppice.start(
                        Clock.systemUTC(),
                        "--server.address=0.0.0.0",
                        "--server.port=0",
                        "--coppice.data-dir=" + folder,
                        "--coppice.sample.scale=0"))
                .hasMessageContaining("Set COPPICE_ADMIN_PASSWORD");
    }

    @Test
    void aSecondServerOnTheSameDataStopsWithOneLine() throws Exception {
        Path data = server.get(DataDirectory.class).root();
        Process second = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Coppice.class.getName(),
                        "--server.port=0",
                        "--coppice.data-dir=" + data)
                .redirectErrorStream(true)
                .start();
        assertThat(second.inputReader(StandardCharsets.UTF_8).lines())
                .containsExactly("Another Coppice is using " + data
                        + ". Stop it, or pick another folder with --coppice.data-dir.");
        assertThat(second.waitFor()).isEqualTo(1);
    }

    @Test
    void countsJobsInItsMetrics() {
        server.query("SELECT 1").ok();
        server.query("SELECT 2").ok();
        assertThat(server.call("GET", "/actuator/metrics/coppice.jobs", null)
                        .ok()
                        .at("/measurements/0/value")
                        .asInt())
                .isPositive();
    }

    @Test
    void aHeaderWithAMalformedNameIsRefused() throws IOException {
        assertThat(server.statusLineFor("localhost\r\nX-Note: 1", "/actuator/health"))
                .contains("200");
        assertThat(server.statusLineFor("localhost\r\nX-\u0001Note: 1", "/actuator/health"))
                .contains("400");
    }
}
