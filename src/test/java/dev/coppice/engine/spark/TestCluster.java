package dev.coppice.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestWarehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.springframework.util.FileSystemUtils;

/**
 * The real cluster that all tests share. It starts when first asked for and stops with the JVM. To keep one running
 * between runs, start it with the script and pass its folder as {@code -Dspark.cluster}.
 */
public final class TestCluster {
    private static final String KEPT = System.getProperty("spark.cluster", "");
    private static final Path FOLDER = KEPT.isEmpty() ? TestWarehouse.temporaryFolder() : Path.of(KEPT);

    private static String remote;
    private static TestWarehouse shared;

    private TestCluster() {}

    public static synchronized String remote() {
        if (remote == null) {
            if (KEPT.isEmpty()) {
                Runtime.getRuntime().addShutdownHook(new Thread(TestCluster::stop));
            }
            remote = script("start", FOLDER.toString(), KEPT.isEmpty() ? String.valueOf(freePort()) : "");
        }
        return remote;
    }

    /** The warehouse that tests share, which prefers Spark, with only an empty {@code d}. Do not close it. */
    public static synchronized TestWarehouse warehouse() {
        if (shared == null) {
            shared = new TestWarehouse(0, TestWarehouse.preferring(remote()));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        shared.reset();
        return shared;
    }

    /** A new session, whose workers have the product's classes and the tests'. */
    public static SparkSession session() {
        return Connection.open(new Address(remote()), Duration.ofMinutes(5)).session();
    }

    /** "master", "connect", "worker-1" or "worker-2", and a worker's executor too. */
    static List<ProcessHandle> processesOf(String name) throws IOException {
        long id = Long.parseLong(Files.readString(FOLDER.resolve(name + ".pid")).strip());
        return ProcessHandle.of(id).stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .toList();
    }

    static void kill(String name) throws IOException {
        processesOf(name).forEach(ProcessHandle::destroyForcibly);
    }

    /** Starts again whatever was killed. */
    static void revive() {
        script("start", FOLDER.toString(), remote().substring(remote().lastIndexOf(':') + 1));
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void stop() {
        script("stop", FOLDER.toString(), "");
        FileSystemUtils.deleteRecursively(FOLDER.toFile());
    }

    private static String script(String verb, String folder, String port) {
        try {
            Process script = new ProcessBuilder("src/test/spark/cluster", verb, folder, port)
                    .redirectErrorStream(true)
                    .start();
            String output = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
            assertThat(script.onExit().join().exitValue()).as(output).isZero();
            return output.substring(output.lastIndexOf('\n') + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
