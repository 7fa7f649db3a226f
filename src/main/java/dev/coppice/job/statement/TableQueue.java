package dev.coppice.job.statement;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.coppice.model.Progress;
import dev.coppice.model.TableId;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets the statements that change one table's rows run one after another, as BigQuery queues them. Side by side, all
 * but one would have to start again, and two MERGEs could each insert the same key.
 */
final class TableQueue {
    private static final long CHECK_INTERVAL_MILLIS = 50;

    private final LoadingCache<TableId, Lock> locks =
            Caffeine.newBuilder().weakValues().build(table -> new ReentrantLock(true));

    <T> T inTurn(TableId table, Progress progress, Supplier<T> work) {
        Lock lock = locks.get(table);
        while (!Uninterruptibles.tryLockUninterruptibly(lock, CHECK_INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
            progress.report("Waiting for another statement that changes " + table, () -> Double.NaN);
            progress.check();
        }
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }
}
