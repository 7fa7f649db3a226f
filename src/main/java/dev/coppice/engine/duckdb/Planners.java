package dev.coppice.engine.duckdb;

import dev.coppice.engine.Execution;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Progress;
import dev.coppice.model.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Starts long statements on threads of their own. DuckDB heeds no interrupt for much of its planning, and this lets a
 * stopped job leave at once, while its statement ends as soon as it can.
 */
final class Planners {
    /** Shorter SQL is planned in a moment. */
    static final int LONG_STATEMENT = 4000;

    private static final long STACK_BYTES = 64L << 20;
    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.named("planner", STACK_BYTES));

    private Planners() {}

    @SuppressWarnings("FutureReturnValueIgnored")
    static Execution start(Supplier<Execution> planning, Progress progress) {
        CompletableFuture<Execution> started = CompletableFuture.supplyAsync(planning, THREADS);
        CompletableFuture<Boolean> stopped = new CompletableFuture<>();
        Progress.Registration stopping = progress.onStop(() -> stopped.complete(true));
        try (stopping) {
            progress.check();
            Threads.join(CompletableFuture.anyOf(started, stopped));
            progress.check();
            return started.join();
        } catch (CoppiceException stop) {
            started.thenAccept(Execution::close);
            throw stop;
        }
    }
}
