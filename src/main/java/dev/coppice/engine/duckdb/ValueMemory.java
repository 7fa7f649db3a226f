package dev.coppice.engine.duckdb;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the values that expressions hold at once, on all threads of all statements. DuckDB leaves them out of its own
 * limit, and heeds no interrupt while it makes a chunk of them, so they are counted before they are made.
 */
final class ValueMemory {
    /** A statement may always have this much, so that small ones go on whatever the others hold. */
    private static final long ALLOWANCE = 16 << 20;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final long limit;

    /** The statements that hold more than their allowance. */
    private final Set<Account> large = new HashSet<>();

    ValueMemory(long limit) {
        this.limit = limit;
    }

    long limit() {
        return limit;
    }

    /** One statement's values. */
    final class Account implements AutoCloseable {
        private final Progress progress;
        private long total;
        private int waitingThreads;
        private boolean closed;
        private volatile @Nullable CoppiceException refusal;

        Account(Progress progress) {
            this.progress = progress;
        }

        Progress progress() {
            return progress;
        }

        /** Throws if the statement was ever refused memory, which SAFE and IFERROR would turn into a value. */
        void check() {
            CoppiceException refused = refusal;
            if (refused != null) {
                throw refused;
            }
        }

        CoppiceException refuse(CoppiceException reason) {
            refusal = reason;
            return reason;
        }

        /** Waits for other statements to end, if it would fit without them. */
        private void grow(long bytes) {
            long start = System.nanoTime();
            while (!tryToGrow(bytes)) {
                countWaiting(1);
                Uninterruptibles.sleepUninterruptibly(PAUSE);
                countWaiting(-1);
                progress.check();
                if (System.nanoTime() - start > LONGEST_WAIT.toNanos()) {
                    throw refuse(crowdedOut());
                }
            }
        }

        private void countWaiting(int change) {
            synchronized (ValueMemory.this) {
                waitingThreads += change;
            }
        }

        private boolean tryToGrow(long bytes) {
            synchronized (ValueMemory.this) {
                check();
                long wanted = total + bytes;
                if (wanted > limit) {
                    throw refuse(DuckDbErrors.valuesTooLarge(limit));
                }
                boolean isLarge = wanted > ALLOWANCE && !closed;
                if (isLarge && bytes > 0 && !fitsBesideOthers(bytes)) {
                    return false;
                }
                total = wanted;
                if (isLarge) {
                    large.add(this);
                } else {
                    large.remove(this);
                }
                return true;
            }
        }

        /** Where all that hold memory wait for more, the last to ask gives way. */
        private boolean fitsBesideOthers(long bytes) {
            long held = total;
            boolean allWait = true;
            for (Account other : large) {
                if (other != this) {
                    held += other.total;
                    allWait &= other.waitingThreads > 0 && other.refusal == null;
                }
            }
            if (held + bytes > limit && allWait && large.contains(this)) {
                throw refuse(crowdedOut());
            }
            return held + bytes <= limit;
        }

        private CoppiceException crowdedOut() {
            return DuckDbErrors.resourcesExceeded("The query could not be executed in the allotted memory. Its strings"
                    + " and arrays do not fit beside those of other queries in the limit of " + (limit >> 20)
                    + " MB. Run it again when they have ended.");
        }

        @Override
        public void close() {
            synchronized (ValueMemory.this) {
                closed = true;
                large.remove(this);
            }
        }

        /** One expression's values. Those of a thread last until it is given its next chunk of rows. */
        final class Holding {
            private final Map<Integer, Long> byThread = new HashMap<>();
            private int latest;

            /** Throws if they would not fit. */
            void replace(int thread, long bytes) {
                long held = Math.min(bytes, limit + 1);
                long before;
                synchronized (this) {
                    before = byThread.getOrDefault(thread, 0L);
                    byThread.put(thread, held);
                    latest = thread;
                }
                grow(held - before);
            }

            /** To the latest chunk's. */
            void add(long bytes) {
                long added = Math.min(bytes, limit + 1);
                synchronized (this) {
                    byThread.merge(latest, added, Long::sum);
                }
                grow(added);
            }
        }
    }
}
