package dev.coppice.job;

import dev.coppice.model.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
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
    private int running;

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

    /** Whether it was still waiting. */
    synchronized boolean remove(Runnable task) {
        return waiting.remove(task);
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

    private synchronized @Nullable Runnable next() {
        Runnable task = waiting.poll();
        if (task == null) {
            running--;
        }
        return task;
    }
}
