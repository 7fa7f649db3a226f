package dev.coppice.catalog;

import dev.coppice.metadata.DataFile;
import java.util.List;
import java.util.function.Consumer;

/**
 * Keeps some files on disk until it is closed, the disk runs short, or the past is erased. Unlike a lease it delays no
 * others, so it may last.
 */
public final class Pin implements AutoCloseable {
    private final List<DataFile> files;
    private final Pins pins;
    private final Consumer<List<DataFile>> free;

    Pin(List<DataFile> files, Pins pins, Consumer<List<DataFile>> free) {
        this.files = files;
        this.pins = pins;
        this.free = free;
    }

    List<DataFile> files() {
        return files;
    }

    public boolean holds() {
        return pins.has(this);
    }

    @Override
    public void close() {
        free.accept(pins.remove(this));
    }
}
