package dev.coppice.job;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.Reason;
import dev.coppice.common.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs so many tasks at once, and keeps so many waiting. Unlike a fixed pool it takes the thread that was idle last,
 * whose stack and native buffers are still warm, which matters to a query of a few milliseconds.
 */
final class JobQueue {
    private final int maxRunning;
    private final int maxWaiting;
    private final ExecutorService threads;
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private final Deque<CompletableFuture<Void>> resuming = new ArrayDeque<>();
    private int running;
    private int idle;

    JobQueue(int maxRunning, int maxWaiting, ThreadFactory factory) {
        this.maxRunning = maxRunning;
        this.maxWaiting = maxWaiting;
        this.threads = Executors.newCachedThreadPool(factory);
    }

    /** False if there is no room, or no more is taken. */
    synchronized boolean offer(Runnable task) {
        if (threads.isShutdown() || waiting.size() == maxWaiting) {
            return false;
        }
        if (running < maxRunning) {
            threads.execute(() -> runFrom(task));
            running++;
        } else {
            waiting.add(task);
        }
        return true;
    }

    synchronized boolean isWaiting(Runnable task) {
        return waiting.contains(task);
    }

    /** Whether it was still waiting. */
    synchronized boolean remove(Runnable task) {
        return waiting.remove(task);
    }

    /**
     * For a running task that must wait for another. Its slot serves others meanwhile, and then it is first in line. One
     * that is stopped goes on without a slot, since it only has to fail.
     */
    void idle(Runnable wait, Progress progress) {
        leave();
        try {
            wait.run();
        } finally {
            CompletableFuture<Void> slot = new CompletableFuture<>();
            Progress.Registration stop = progress.onStop(() -> force(slot));
            try (stop) {
                resume(slot, progress.isStopped());
                slot.join();
            }
        }
    }

    private synchronized void leave() {
        if (idle == maxWaiting || threads.isShutdown()) {
            throw full();
        }
        idle++;
        Runnable task = next();
        if (task != null) {
            threads.execute(() -> runFrom(task));
        }
    }

    private synchronized void resume(CompletableFuture<Void> slot, boolean isStopped) {
        idle--;
        if (isStopped || running < maxRunning) {
            force(slot);
        } else if (!slot.isDone()) {
            resuming.add(slot);
        }
    }

    private synchronized void force(CompletableFuture<Void> slot) {
        resuming.remove(slot);
        if (slot.complete(null)) {
            running++;
        }
    }

    CoppiceException full() {
        return new CoppiceException(
                Reason.RATE_LIMIT_EXCEEDED,
                "Exceeded rate limits: too many jobs are waiting. The limit is " + maxWaiting + ".");
    }

    synchronized void refuseMore() {
        threads.shutdown();
    }

    void drain() {
        Threads.drain(threads);
    }

    private void runFrom(Runnable first) {
        for (Runnable task = first; task != null; task = next()) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LoggerFactory.getLogger(JobQueue.class).error("A job could not be recorded", e);
            }
        }
    }

    /** Passes a slot on. Returns the task that gets it, if that needs a thread. */
    private synchronized @Nullable Runnable next() {
        running--;
        if (running >= maxRunning) {
            return null;
        }
        if (!resuming.isEmpty()) {
            force(resuming.element());
            return null;
        }
        Runnable task = waiting.poll();
        if (task != null) {
            running++;
        }
        return task;
    }
}
