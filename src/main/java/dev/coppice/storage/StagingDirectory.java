package dev.coppice.storage;

import com.google.common.base.Suppliers;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.LocalDisk;
import dev.coppice.storage.file.SharedFolders;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.footer.FileIntegrity;
import dev.coppice.storage.write.StorageContext;
import dev.coppice.storage.write.WriteResources;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;

/**
 * Names a folder in which other machines make files for one job. The server makes and deletes it, and
 * no table ever refers to anything inside.
 *
 * @param root of the data directory
 * @param now what the files get as their time of writing, whatever the workers' clocks say
 */
public record StagingDirectory(String root, String folder, Instant now) implements Serializable {
    /** Most of a worker's heap is its engine's. */
    private static final Supplier<WriteResources> RESOURCES =
            Suppliers.memoize(() -> WriteResources.forHeap(Runtime.getRuntime().maxMemory() / 2));

    /** A worker reads all of a file once, and from then on checks only the pages that it needs. */
    private static final Supplier<FileIntegrity> INTEGRITY =
            Suppliers.memoize(() -> new FileIntegrity(Runtime.getRuntime().maxMemory() / 16));

    /** Has workers write in a staging directory, and gives the files to keep, each partition's in the order of their rows. */
    public interface Work {
        List<DataFile> in(StagingDirectory staging);
    }

    static StagingDirectory open(StorageContext context, boolean durable) {
        try {
            StorageFolders folders = context.folders();
            return new StagingDirectory(
                    folders.directory().root().toString(),
                    folders.createStaging(durable),
                    context.clock().instant());
        } catch (IOException e) {
            throw LocalDisk.failure(e);
        }
    }

    void delete(StorageContext context) {
        context.folders().deleteStaging(folder);
    }

    public DataDirectory directory() {
        return new DataDirectory(Path.of(root));
    }

    /** On a worker: storage that reads every table's files, and writes only here. */
    public Storage storage() {
        StorageFolders folders = new StorageFolders(directory(), FileIO.LOCAL, folder, () -> {});
        if (!folders.resolve(folder).isFolder()) {
            throw SharedFolders.fault(folders.rootOf(folder).localPath(), SharedFolders.UNSEEN);
        }
        return new Storage(folders, INTEGRITY.get(), RESOURCES.get(), Clock.fixed(now, ZoneOffset.UTC));
    }
}
