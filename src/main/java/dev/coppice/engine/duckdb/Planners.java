package dev.coppice.engine.duckdb;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Threads;
import dev.coppice.engine.Execution;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Starts long statements on threads of their own. DuckDB heeds no interrupt for much of its planning, and this lets a
 * stopped job leave at once, while its statement ends as soon as it can. Nor does it count the memory of its
 * parser, so the longest take turns.
 */
final class Planners {
    /** Shorter SQL is planned in a moment. */
    static final int LONG_STATEMENT = 4000;

    private static final long STACK_BYTES = 64L << 20;
    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.named("planner", STACK_BYTES));

    private static final long BYTES_PER_EXPRESSION = 4 << 10;

    /** Enough for the widest table, however little the engine is given. */
    private static final long LEAST_MEMORY = 1L << 30;

    private final ValueMemory memory;

    Planners(long memoryLimit) {
        this.memory = new ValueMemory(Math.max(LEAST_MEMORY, memoryLimit));
    }

    Execution start(Request request, Supplier<Execution> planning, Progress progress) {
        return start(() -> plan(request, planning, progress), progress);
    }

    private Execution plan(Request request, Supplier<Execution> planning, Progress progress) {
        try (ValueMemory.Account account = memory.new Account(progress)) {
            try {
                reserve(account, BYTES_PER_EXPRESSION * expressionsIn(request.sql()));
            } catch (CoppiceException refused) {
                request.cleanUp().run();
                throw refused;
            }
            return planning.get();
        }
    }

    private void reserve(ValueMemory.Account account, long bytes) {
        if (bytes > memory.limit()) {
            throw DuckDbErrors.resourcesExceeded("The query is too complex to be planned in the allotted memory.");
        }
        account.new Holding().add(bytes);
    }

    private static long expressionsIn(String sql) {
        long count = 0;
        boolean quoted = false;
        for (int i = 0; i < sql.length(); i++) {
            char next = sql.charAt(i);
            quoted ^= next == '\'';
            count += !quoted && (next == ',' || next == '(') ? 1 : 0;
        }
        return count;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static Execution start(Supplier<Execution> planning, Progress progress) {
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
