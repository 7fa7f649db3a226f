package dev.coppice.execution.stream;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import dev.coppice.common.id.StreamId;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Lets appends share commits. Each lane has one commit under way, and all that arrives meanwhile goes into its next. So a
 * lone append waits for nothing, and a thousand make a few files and not a thousand.
 *
 * <p>Clients that wait for their answers would fall into two halves, which take turns. So after a commit a lane waits
 * briefly, until it has as many appends as were lately under way at once.
 */
final class GroupCommit implements AutoCloseable {
    private static final int THREADS = 8;
    private static final long LONGEST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Consumer<List<Append>> commit;
    private final ExecutorService threads;

    private final Map<StreamId, Lane> busy = new HashMap<>();

    private boolean closed;

    /** What the appends of one commit have in common. */
    private record Likeness(User user, Schema schema) {}

    private static final class Lane {
        final List<Append> waiting = new ArrayList<>();
        CompletableFuture<Boolean> gathered = new CompletableFuture<>();
        int expected;
        int unanswered;
        int mostUnanswered;

        void checkGathered() {
            if (waiting.size() >= expected) {
                gathered.complete(true);
            }
        }
    }

    /** @param commit completes each of the appends, or else throws and completes none */
    GroupCommit(Consumer<List<Append>> commit, long stackBytes) {
        this.commit = commit;
        this.threads = Executors.newFixedThreadPool(THREADS, Threads.named("append", stackBytes));
    }

    /** @param id the stream that stages the rows, or the default one if they go straight to the table */
    synchronized CompletableFuture<Long> submit(StreamId id, Append append) {
        if (closed) {
            throw stopped();
        }
        boolean idle = !busy.containsKey(id);
        Lane lane = busy.computeIfAbsent(id, absent -> new Lane());
        lane.waiting.add(append);
        lane.mostUnanswered = Math.max(lane.mostUnanswered, ++lane.unanswered);
        lane.checkGathered();
        if (idle) {
            threads.execute(() -> serve(id, lane));
        }
        return append.landed().whenComplete((offset, failure) -> answered(lane));
    }

    private synchronized void answered(Lane lane) {
        lane.unanswered--;
    }

    private void serve(StreamId id, Lane lane) {
        List<Append> taken = take(id, lane);
        if (taken.isEmpty()) {
            return;
        }
        long start = System.nanoTime();
        try {
            grouped(taken).forEach(this::commit);
        } finally {
            gather(id, lane, Math.min(System.nanoTime() - start, LONGEST_WAIT_NANOS));
        }
    }

    /** An append joins the last group of its like, unless it would then overtake an earlier one of its stream. */
    static List<List<Append>> grouped(List<Append> appends) {
        List<List<Append>> groups = new ArrayList<>();
        Map<Likeness, Integer> lastOfLike = new HashMap<>();
        Map<StreamId, Integer> lastOfStream = new HashMap<>();
        for (Append append : appends) {
            Likeness like = new Likeness(append.user(), append.schema());
            int place = lastOfLike.getOrDefault(like, -1);
            if (place < lastOfStream.getOrDefault(append.stream(), 0)) {
                place = groups.size();
                groups.add(new ArrayList<>());
                lastOfLike.put(like, place);
            }
            groups.get(place).add(append);
            if (!append.stream().isDefault()) {
                lastOfStream.put(append.stream(), place);
            }
        }
        return groups;
    }

    private synchronized List<Append> take(StreamId id, Lane lane) {
        List<Append> taken = List.copyOf(lane.waiting);
        lane.waiting.clear();
        lane.mostUnanswered = taken.size();
        if (taken.isEmpty()) {
            busy.remove(id);
        }
        return taken;
    }

    /** It holds no thread meanwhile, and then goes to the back of the line, so that other lanes get their turn. */
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only after the close, which answers those that wait.
    private synchronized void gather(StreamId id, Lane lane, long nanos) {
        lane.expected = lane.mostUnanswered;
        lane.gathered = new CompletableFuture<>();
        lane.checkGathered();
        lane.gathered
                .completeOnTimeout(false, nanos, TimeUnit.NANOSECONDS)
                .thenRunAsync(() -> serve(id, lane), threads);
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
        List<Append> refused = new ArrayList<>();
        synchronized (this) {
            closed = true;
            for (Lane lane : busy.values()) {
                refused.addAll(lane.waiting);
                lane.waiting.clear();
            }
        }
        refused.forEach(append -> append.landed().completeExceptionally(stopped()));
        Threads.drain(threads);
    }
}
