package dev.coppice.server.deployment;

import dev.coppice.testing.TestServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Coppice serves TLS itself. */
class TlsTest extends OverTls {
    private static SelfSigned keys;

    @AutoClose
    private static TestServer coppice;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        keys = SelfSigned.in(folder);
        // The manual's paths are relative too.
        Path relative = Path.of("").toAbsolutePath().relativize(folder);
        Stream<String> settings = Manual.section("TLS").settings().stream()
                .map(setting -> setting.endsWith(".pem") ? setting.replace("=", "=" + relative + "/") : setting);
        coppice = new TestServer(Stream.concat(Stream.of(ACCOUNTS), settings).toArray(String[]::new));
    }

    @Override
    protected TestServer server() {
        return coppice;
    }

    @Override
    String address() {
        return coppice.url();
    }

    @Override
    SelfSigned keys() {
        return keys;
    }
}
