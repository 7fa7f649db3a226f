package dev.coppice.job.session;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.model.Progress;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Keeps background work from swapping files under a transaction. A single statement can run again on the new files, but
 * a transaction could only fail.
 */
public final class OpenTransactions {
    private static final int ALL = Integer.MAX_VALUE;
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final Semaphore permits = new Semaphore(ALL);

    /** Runs a short piece of work once no transaction is open. While it waits, it keeps none from beginning. */
    public void whenThereAreNone(Progress progress, Runnable work) {
        while (!permits.tryAcquire(ALL)) {
            progress.check();
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        try {
            work.run();
        } finally {
            permits.release(ALL);
        }
    }

    void begin() {
        permits.acquireUninterruptibly();
    }

    void end() {
        permits.release();
    }
}
