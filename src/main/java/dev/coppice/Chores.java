package dev.coppice;

import dev.coppice.common.Threads;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Small tasks that repeat in the background. One that fails is logged, and runs again in its turn. */
final class Chores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("chores", 0));

    void every(Duration pause, Runnable chore) {
        Runnable logged = () -> {
            try {
                chore.run();
            } catch (RuntimeException e) {
                LOG.warn("A background task failed", e);
            }
        };
        timer.scheduleWithFixedDelay(logged, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        Threads.drain(timer);
    }
}
