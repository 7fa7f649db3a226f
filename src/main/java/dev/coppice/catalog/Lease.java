package dev.coppice.catalog;

import dev.coppice.catalog.snapshot.Snapshot;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps a snapshot's files on disk until it is closed. */
public final class Lease implements AutoCloseable {
    private final Snapshot snapshot;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    Lease(Snapshot snapshot, Runnable release) {
        this.snapshot = snapshot;
        this.release = release;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            release.run();
        }
    }
}
