package dev.coppice.server.deployment;

import dev.coppice.testing.TestServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The manual's recipe puts nginx in front of Coppice. */
class NginxTest extends OverTls {
    private static SelfSigned keys;
    private static TestServer coppice;
    private static Nginx nginx;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Nginx.program();
        keys = SelfSigned.in(folder);
        Manual manual = Manual.section("Behind a reverse proxy");
        coppice = new TestServer(
                Stream.concat(Stream.of(ACCOUNTS), manual.settings().stream()).toArray(String[]::new));
        nginx = new Nginx(folder, keys, manual.code("nginx").replace("http://127.0.0.1:8080", coppice.url()));
    }

    @AfterAll
    static void stop() {
        if (nginx != null) {
            nginx.close();
        }
        if (coppice != null) {
            coppice.close();
        }
    }

    @Override
    protected TestServer server() {
        return coppice;
    }

    @Override
    String address() {
        return nginx.url();
    }

    @Override
    SelfSigned keys() {
        return keys;
    }
}
