package dev.coppice.execution.stream;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.StreamId;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Lets appends share commits. Each lane has one commit under way, and all that arrives meanwhile goes into its next. So a
 * lone append waits for nothing, and a thousand make a few files and not a thousand.
 */
final class GroupCommit implements AutoCloseable {
    private static final int THREADS = 8;

    private final Consumer<List<Append>> commit;
    private final ExecutorService threads;

    /** A lane is here for as long as a thread works on it, or is to. */
    private final Map<StreamId, List<Append>> waiting = new HashMap<>();

    private boolean closed;

    /** What the appends of one commit have in common. */
    private record Likeness(User user, Schema schema) {}

    /** @param commit completes each of the appends, or else throws and completes none */
    GroupCommit(Consumer<List<Append>> commit, long stackBytes) {
        this.commit = commit;
        this.threads = Executors.newFixedThreadPool(THREADS, Threads.named("append", stackBytes));
    }

    /** @param lane the stream that stages the rows, or the default one if they go straight to the table */
    synchronized CompletableFuture<Long> submit(StreamId lane, Append append) {
        if (closed) {
            throw stopped();
        }
        if (!waiting.containsKey(lane)) {
            threads.execute(() -> serve(lane));
        }
        waiting.computeIfAbsent(lane, absent -> new ArrayList<>()).add(append);
        return append.landed();
    }

    private void serve(StreamId lane) {
        try {
            take(lane).stream()
                    .collect(Collectors.groupingBy(
                            append -> new Likeness(append.user(), append.schema()),
                            LinkedHashMap::new,
                            Collectors.toList()))
                    .values()
                    .forEach(this::commit);
        } finally {
            moveOn(lane);
        }
    }

    private synchronized List<Append> take(StreamId lane) {
        return Objects.requireNonNull(waiting.put(lane, new ArrayList<>()));
    }

    /** A busy lane goes to the back of the line, so that others get their turn. */
    private synchronized void moveOn(StreamId lane) {
        List<Append> next = waiting.getOrDefault(lane, List.of());
        if (next.isEmpty() || closed) {
            waiting.remove(lane);
            next.forEach(append -> append.landed().completeExceptionally(stopped()));
        } else {
            threads.execute(() -> serve(lane));
        }
    }

    /** A group that is refused is halved until the append at fault stands alone. No other failure is safe to repeat. */
    private void commit(List<Append> group) {
        try {
            commit.accept(group);
        } catch (RuntimeException | Error e) {
            if (e instanceof CoppiceException && group.size() > 1) {
                commit(group.subList(0, group.size() / 2));
                commit(group.subList(group.size() / 2, group.size()));
            } else {
                group.forEach(append -> append.landed().completeExceptionally(e));
            }
        }
    }

    private static CoppiceException stopped() {
        return new CoppiceException(Reason.STOPPED, "Coppice is shutting down");
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Threads.drain(threads);
    }
}
