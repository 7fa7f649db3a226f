package dev.coppice.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.common.DataDirectory;
import dev.coppice.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class CatalogHealthTest {
    @Test
    void whileTheCatalogsFileIsAwayHealthIsDownAndOnlyReadsWork() throws IOException {
        try (TestServer server = new TestServer()) {
            Path file = server.get(DataDirectory.class).catalog().resolve("catalog.mv.db");
            Path away = Files.move(file, file.resolveSibling("away"));
            TestServer.Reply health = server.call("GET", "/actuator/health", "");
            assertThat(health.status()).isEqualTo(503);
            assertThat(health.json().path("description").asString()).contains("catalog");
            assertThat(server.query("SELECT 3").status()).isEqualTo(200);
            assertThat(server.call("GET", TestServer.PROJECT + "/jobs", "").body())
                    .contains("DONE");
            assertThat(server.query("CREATE SCHEMA later").body()).contains("catalog's file");

            Files.move(away, file);
            assertThat(server.call("GET", "/actuator/health", "").status()).isEqualTo(200);
            assertThat(server.query("CREATE SCHEMA later").status()).isEqualTo(200);
        }
    }
}
