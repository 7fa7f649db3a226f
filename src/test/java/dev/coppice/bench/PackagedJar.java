package dev.coppice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** What a test suite waits for: the jar's start, and its first tests through Python's client. */
final class PackagedJar {
    private static final int STARTS = 7;
    private static final int EARLY_TESTS = 20;
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String EPHEMERAL = " --coppice.ephemeral";

    private PackagedJar() {}

    static void run(Bench bench) {
        Path folder = bench.folder.resolve("jar");
        try {
            FileSystemUtils.deleteRecursively(folder);
            Files.copy(
                    Path.of("target/coppice.jar"), Files.createDirectory(folder).resolve("coppice.jar"));
            outputOf(java(folder, "-Djarmode=tools -jar coppice.jar extract --destination coppice"));
            outputOf(java(
                    folder,
                    "-XX:ArchiveClassesAtExit=coppice/coppice.jsa -Xlog:cds=off -Dspring.context.exit=onRefresh"
                            + " -jar coppice/coppice.jar" + EPHEMERAL));
            Report.heading(
                    "A test suite's server, in ms",
                    "Start",
                    "To the first answer",
                    "Slowest",
                    "The first test",
                    "Tests 2 to " + EARLY_TESTS,
                    "Slowest",
                    "Tests 101 to 200");
            measure("A stored directory", folder, "-jar coppice.jar --coppice.data-dir=data --coppice.sample.scale=0");
            measure("Ephemeral", folder, "-jar coppice.jar" + EPHEMERAL);
            measure(
                    "Ephemeral, with no optimizing compiler",
                    folder,
                    "-XX:TieredStopAtLevel=1 -jar coppice.jar" + EPHEMERAL);
            measure(
                    "Ephemeral, by the fast start",
                    folder,
                    "-XX:SharedArchiveFile=coppice/coppice.jsa -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
                            + " -jar coppice/coppice.jar" + EPHEMERAL);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void measure(String name, Path folder, String arguments) throws IOException {
        List<Double> starts = new ArrayList<>();
        List<Double> first = new ArrayList<>();
        List<Double> early = new ArrayList<>();
        List<Double> late = new ArrayList<>();
        for (int round = 0; round < STARTS; round++) {
            long start = System.nanoTime();
            try (ServerProcess server = new ServerProcess(java(folder, arguments + " --server.port=0"))) {
                String address = server.awaitAddress();
                new Api(address).run("SELECT 1");
                starts.add((System.nanoTime() - start) / 1e6);
                List<Double> tests = timeTests(address, 200);
                first.add(tests.get(0));
                early.addAll(tests.subList(1, EARLY_TESTS));
                late.addAll(tests.subList(100, 200));
            }
        }
        Report.row(
                name,
                median(starts),
                Collections.max(starts),
                median(first),
                median(early),
                Collections.max(early),
                median(late));
    }

    private static List<Double> timeTests(String address, int count) throws IOException {
        Process python = new ProcessBuilder("python3", "src/test/clients/time_tests.py", address, String.valueOf(count))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return outputOf(python).stream().map(Double::valueOf).toList();
    }

    private static Process java(Path folder, String arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA));
        command.addAll(List.of(arguments.split(" ")));
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
    }

    private static List<String> outputOf(Process process) {
        List<String> lines = process.inputReader().lines().toList();
        assertThat(process.onExit().join().exitValue()).as("%s", lines).isZero();
        return lines;
    }

    private static double median(List<Double> times) {
        return Quantiles.median().compute(times);
    }
}
