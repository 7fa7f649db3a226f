package dev.coppice.storage.file;

import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;

/** Pairs the file system that holds tables' files and buckets with the disk that it is on. */
public record FileIO(FileSystem fileSystem, LocalDisk disk) {
    public static final FileIO LOCAL = new FileIO(new LeanLocalFileSystem(), new LocalDisk());

    public Location locate(Path local) {
        return new Location(this, HadoopPaths.of(local));
    }
}
