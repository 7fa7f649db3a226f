package dev.coppice.bucket;

import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.Location;
import java.nio.file.Path;

/** Stands for a file of the user's. {@code name} is what they call it: its {@code gs://} path, or an upload's name. */
public record SourceFile(String name, Location location, long size) {

    public SourceFile(String name, Path local, long size) {
        this(name, FileIO.LOCAL.locate(local), size);
    }

    /** For DuckDB, which opens it by itself. */
    public Path path() {
        return location.localPath();
    }
}
