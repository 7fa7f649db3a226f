package dev.coppice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A real Spark cluster, run by {@code src/test/spark/cluster}. Its processes are master, connect, worker-1 and worker-2. */
public final class LoopbackCluster implements AutoCloseable {
    private static final int USUAL_PORT = 15002;

    private final Path folder;
    private final int port;
    private final Map<String, String> environment;
    private final String remote;

    private LoopbackCluster(Path folder, int port, Map<String, String> environment) {
        this.folder = folder;
        this.port = port;
        this.environment = environment;
        this.remote = script("start");
    }

    /** With JVMs that start quickly. */
    public static LoopbackCluster forTests() {
        return new LoopbackCluster(TestWarehouse.temporaryFolder(), freePort(), Map.of());
    }

    public static LoopbackCluster withUsualJvms() {
        return new LoopbackCluster(TestWarehouse.temporaryFolder(), freePort(), Map.of("SPARK_JVM", ""));
    }

    /** One that the script may have started already. */
    public static LoopbackCluster in(Path folder) {
        return new LoopbackCluster(folder, USUAL_PORT, Map.of());
    }

    public String remote() {
        return remote;
    }

    /** A worker's include its executor. */
    public List<ProcessHandle> processesOf(String name) throws IOException {
        long id = Long.parseLong(Files.readString(folder.resolve(name + ".pid")).strip());
        return ProcessHandle.of(id).stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .toList();
    }

    public void kill(String name) throws IOException {
        processesOf(name).forEach(ProcessHandle::destroyForcibly);
    }

    /** Starts again whatever was killed. */
    public void revive() {
        script("start");
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns its last line. */
    private String script(String verb) {
        ProcessBuilder command = new ProcessBuilder(
                        "src/test/spark/cluster", verb, folder.toString(), String.valueOf(port))
                .redirectErrorStream(true);
        command.environment().putAll(environment);
        try {
            Process script = command.start();
            String output = new String(script.getInputStream().readAllBytes(), UTF_8).strip();
            assertThat(script.onExit().join().exitValue()).as(output).isZero();
            return output.substring(output.lastIndexOf('\n') + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        script("stop");
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
