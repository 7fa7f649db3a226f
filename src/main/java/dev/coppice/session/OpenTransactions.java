package dev.coppice.session;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/**
 * Tells open transactions whose rows have changed since they began, and keeps background work from swapping files under
 * them. A single statement can run again on the new files, but a transaction could only fail.
 */
public final class OpenTransactions {
    private static final int ALL = Integer.MAX_VALUE;
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final Semaphore permits = new Semaphore(ALL);
    private final Set<Entry> entries = ConcurrentHashMap.newKeySet();

    /** One transaction's place among them. */
    final class Entry {
        private final Set<TableId> mutated = ConcurrentHashMap.newKeySet();
        private boolean holdsPermit;

        /** Keeps background work out. */
        void hold() {
            permits.acquireUninterruptibly();
            holdsPermit = true;
        }

        /** Lets background work in, and goes on hearing of changes. */
        void letGo() {
            if (holdsPermit) {
                holdsPermit = false;
                permits.release();
            }
        }

        boolean missed(TableId table) {
            return mutated.contains(table);
        }

        void close() {
            entries.remove(this);
            letGo();
        }
    }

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

    /** Call it before taking the transaction's snapshot. */
    Entry enter() {
        Entry entry = new Entry();
        entry.hold();
        entries.add(entry);
        return entry;
    }

    /** Call it after the commit, and before the table is unlocked. */
    void mutated(TableId table) {
        entries.forEach(entry -> entry.mutated.add(table));
    }
}
