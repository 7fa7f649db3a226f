package dev.coppice.crash;

import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;

/** What a server prints, read as it goes. */
final class Log {
    private static final String READY = "Coppice is ready at ";

    private static final String GRPC = "The Storage API (gRPC) is at ";

    private final CompletableFuture<String> grpcAddress = new CompletableFuture<>();
    private final StringBuffer text = new StringBuffer();
    private final CompletableFuture<String> address = new CompletableFuture<>();
    private final CompletableFuture<Void> end;
    private volatile boolean isReclustering;

    Log(Process process) {
        end = CompletableFuture.runAsync(
                () -> {
                    process.inputReader(StandardCharsets.UTF_8).lines().forEach(this::read);
                    address.completeExceptionally(new AssertionError("The server did not start:\n" + text));
                },
                task -> new Thread(task).start());
    }

    private void read(String line) {
        if (line.contains("Re-clustering ") || line.contains("Done with ")) {
            isReclustering = line.contains("Re-clustering ");
        } else if (line.startsWith(READY)) {
            address.complete(line.substring(READY.length()));
        } else if (line.startsWith(GRPC)) {
            grpcAddress.complete(line.substring(GRPC.length()));
        } else if (address.isDone()) {
            System.err.println(line);
        } else {
            text.append(line).append('\n');
        }
    }

    /** Once it is ready. */
    String address() {
        return address.join();
    }

    String grpcAddress() {
        return grpcAddress.join();
    }

    boolean isReclustering() {
        return isReclustering;
    }

    void awaitEnd() {
        end.join();
    }
}
