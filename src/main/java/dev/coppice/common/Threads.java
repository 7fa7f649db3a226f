package dev.coppice.common;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;

/** Makes pools of named daemon threads, and waits for their work to end. */
public final class Threads {

    private Threads() {}

    /** Lets its tasks end, without an interrupt, which would close any file that H2 is using. */
    public static void drain(ExecutorService executor) {
        executor.shutdown();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(executor, Duration.ofSeconds(20))) {
            LoggerFactory.getLogger(Threads.class).warn("Some work did not stop in time");
        }
    }

    /** Up to so many daemon threads, which end when they are idle. */
    public static Executor pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads, threads, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name, 0));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Waits, and throws what the work itself threw. */
    public static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException failed) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(failed.getCause()));
            throw failed;
        }
    }

    /** Daemon threads. A stack size of 0 is the JVM's default. */
    public static ThreadFactory named(String name, long stackBytes) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread = new Thread(null, task, name + "-" + count.incrementAndGet(), stackBytes);
            thread.setDaemon(true);
            // Or it inherits a request thread's, and Tomcat reports it as a leak at shutdown.
            thread.setContextClassLoader(Threads.class.getClassLoader());
            return thread;
        };
    }
}
