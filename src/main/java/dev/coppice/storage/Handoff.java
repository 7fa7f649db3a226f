package dev.coppice.storage;

import dev.coppice.model.FileGroup;
import java.util.List;

/** What an engine reads for one scan. */
public final class Handoff implements AutoCloseable {
    public List<FileGroup> groups() {
        return List.of();
    }

    public long bytesRead() {
        return 0;
    }

    @Override
    public void close() {}
}
