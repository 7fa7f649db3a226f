package dev.coppice.server.deployment;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Assumptions;

/** The real nginx, as one process that keeps to its own folder, and serves TLS on a free loopback port. */
final class Nginx implements AutoCloseable {
    private static final String CONFIGURATION = """
            daemon off;
            master_process off;
            pid nginx.pid;
            error_log stderr;
            events {}
            http {
              access_log off;
              client_body_temp_path body;
              proxy_temp_path proxy;
              fastcgi_temp_path fastcgi;
              scgi_temp_path scgi;
              uwsgi_temp_path uwsgi;
              server {
                listen 127.0.0.1:%s ssl;
                ssl_certificate "%s";
                ssl_certificate_key "%s";
                %s
              }
            }
            """;

    private final int port;
    private final Process process;

    Nginx(Path folder, SelfSigned keys, String location) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(
                folder.resolve("nginx.conf"), CONFIGURATION.formatted(port, keys.certificate(), keys.key(), location));
        Path log = folder.resolve("nginx.log");
        process = new ProcessBuilder(program().toString(), "-p", folder + "/", "-c", "nginx.conf")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        // It writes this file once it listens.
        while (!Files.exists(folder.resolve("nginx.pid"))) {
            if (!process.isAlive()) {
                throw new AssertionError(Files.readString(log));
            }
            LockSupport.parkNanos(10_000_000);
        }
    }

    /** Where there is none, this skips the test, unless {@code coppice.requireNginx} is set. */
    static Path program() {
        Optional<Path> found = Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                .map(folder -> Path.of(folder, "nginx"))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isEmpty() && !Boolean.getBoolean("coppice.requireNginx")) {
            System.out.println("Skipping the proxy's test: there is no nginx on the PATH.");
            Assumptions.abort("There is no nginx on the PATH");
        }
        return found.orElseThrow(() -> new AssertionError("There is no nginx on the PATH"));
    }

    String url() {
        return "https://127.0.0.1:" + port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
