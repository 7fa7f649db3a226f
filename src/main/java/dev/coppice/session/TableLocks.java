package dev.coppice.session;

import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Lets one statement or transaction at a time change the rows that a table has, in the order of their arrival. Side by
 * side, two MERGEs could each insert the same key. Readers and appends take no lock.
 */
public final class TableLocks {
    /** Each locked table, with those who wait for it. */
    private final Map<TableId, Deque<CompletableFuture<Void>>> locked = new HashMap<>();

    synchronized boolean tryLock(TableId table) {
        return locked.putIfAbsent(table, new ArrayDeque<>()) == null;
    }

    void lock(TableId table, Progress progress) {
        CompletableFuture<Void> turn = new CompletableFuture<>();
        synchronized (this) {
            Deque<CompletableFuture<Void>> waiting = locked.putIfAbsent(table, new ArrayDeque<>());
            if (waiting == null) {
                return;
            }
            waiting.add(turn);
        }
        try {
            progress.report("Waiting for another job that changes " + table, () -> Double.NaN);
            progress.await(turn);
        } catch (RuntimeException e) {
            // The turn may have come just as the job was stopped.
            if (!turn.cancel(false)) {
                unlock(table);
            }
            throw e;
        }
    }

    synchronized void unlock(TableId table) {
        Deque<CompletableFuture<Void>> waiting = locked.getOrDefault(table, new ArrayDeque<>());
        while (!waiting.isEmpty()) {
            if (waiting.remove().complete(null)) {
                return;
            }
        }
        locked.remove(table);
    }
}
