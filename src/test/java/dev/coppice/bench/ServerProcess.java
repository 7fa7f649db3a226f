package dev.coppice.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server in a process of its own, followed by what it prints. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("http://127\\.0\\.0\\.1:\\d+");

    private final Process process;
    private final Scanner lines;
    private final StringBuilder log = new StringBuilder();

    ServerProcess(Process process) {
        this.process = process;
        lines = new Scanner(process.inputReader());
    }

    String awaitAddress() {
        return await(ADDRESS);
    }

    /** Waits for the server, and from then on passes on what it prints, so that it never blocks on a full pipe. */
    Api connect() {
        Api api = new Api(awaitAddress());
        Thread echo = new Thread(() -> lines.useDelimiter("\n").forEachRemaining(System.err::println));
        echo.setDaemon(true);
        echo.start();
        return api.warmedUp();
    }

    /** A small sample may be built before the server is ready, so the message may have come already. */
    String await(Pattern message) {
        Matcher found = message.matcher(log);
        while (!found.reset().find()) {
            if (!lines.hasNextLine()) {
                throw new IllegalStateException("The server ended:\n" + log);
            }
            log.append(lines.nextLine()).append('\n');
        }
        return found.group();
    }

    /** The most memory that it has had so far. Only Linux tells. */
    String peakMegabytes() {
        try (Scanner status = new Scanner(Path.of("/proc/" + process.pid() + "/status"))) {
            status.findWithinHorizon("VmHWM:", 0);
            return String.valueOf(status.nextLong() / 1024);
        } catch (IOException e) {
            return "unknown";
        }
    }

    @Override
    public void close() {
        process.destroy();
        // One that has run out of memory may never end by itself.
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
    }
}
