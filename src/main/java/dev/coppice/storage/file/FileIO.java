package dev.coppice.storage.file;

import dev.coppice.common.DataDirectory;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;

/** Pairs the file system that holds tables' files and buckets with the disk that it is on. */
public record FileIO(FileSystem fileSystem, LocalDisk disk) {
    public static final FileIO LOCAL = new FileIO(new LeanLocalFileSystem(), new LocalDisk());

    private static final FileIO UNSYNCED = new FileIO(LOCAL.fileSystem, new LocalDisk() {
        @Override
        public void syncFile(Location file) {}

        @Override
        public void syncFolder(Location folder) {}
    });

    public static FileIO of(DataDirectory directory) {
        return directory.ephemeral() ? UNSYNCED : LOCAL;
    }

    public Location locate(Path local) {
        return new Location(this, HadoopPaths.of(local));
    }
}
