package dev.coppice.catalog;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;

/**
 * Tracks the tables that are in the catalog, empty, while their rows are being generated, and lets readers wait for
 * them.
 */
public final class PendingTables {
    private final Map<TableId, Pending> pending = new ConcurrentHashMap<>();

    private record Pending(CompletableFuture<Void> ready, DoubleSupplier fraction) {}

    /** @param fraction how much of the wait is over, from 0 to 1 */
    public void add(TableId table, DoubleSupplier fraction) {
        pending.put(table, new Pending(new CompletableFuture<>(), fraction));
    }

    /** Call it after the table's rows are committed. */
    public void finish(TableId table) {
        Pending done = pending.remove(table);
        if (done != null) {
            done.ready.complete(null);
        }
    }

    /** Fails all who wait for the table, now or later, since it would look empty to them. */
    public void fail(TableId table, CoppiceException failure) {
        Pending failed = pending.get(table);
        if (failed != null) {
            failed.ready.completeExceptionally(failure);
        }
    }

    public boolean contains(TableId table) {
        return pending.containsKey(table);
    }

    public void awaitAll(Progress progress) {
        pending.keySet().forEach(table -> await(table, progress));
    }

    /** Returns once the table has its rows. */
    public void await(TableId table, Progress progress) {
        Pending awaited = pending.get(table);
        if (awaited == null) {
            return;
        }
        progress.report("Waiting for " + table.table() + " to be generated", awaited.fraction);
        progress.await(awaited.ready);
    }
}
