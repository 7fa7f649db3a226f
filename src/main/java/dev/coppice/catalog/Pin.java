package dev.coppice.catalog;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Keeps some files on disk until it is closed, the disk runs short, or the past is erased. Unlike a lease it delays no others, so it may last. */
public final class Pin implements AutoCloseable {
    private final BooleanSupplier broken;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    Pin(BooleanSupplier broken, Runnable release) {
        this.broken = broken;
        this.release = release;
    }

    public boolean holds() {
        return !closed.get() && !broken.getAsBoolean();
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            release.run();
        }
    }
}
