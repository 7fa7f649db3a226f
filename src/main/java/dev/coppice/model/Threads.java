package dev.coppice.model;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;

public final class Threads {

    private Threads() {}

    /** Lets its tasks end, without an interrupt, which would close any file that H2 is using. */
    public static void drain(ExecutorService executor) {
        executor.shutdown();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(executor, Duration.ofSeconds(20))) {
            LoggerFactory.getLogger(Threads.class).warn("Some work did not stop in time");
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
