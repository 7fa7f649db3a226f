package dev.coppice.storage;

import com.google.common.base.Suppliers;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.DataFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;

/**
 * A folder of the data directory in which other machines make files for one job. The server makes and deletes it, and
 * no table ever refers to anything inside.
 *
 * @param root of the data directory
 * @param now what the files get as their time of writing, whatever the workers' clocks say
 */
public record Workshop(String root, String folder, Instant now) implements Serializable {
    /** Most of a worker's heap is its engine's. */
    private static final Supplier<WriteResources> RESOURCES =
            Suppliers.memoize(() -> WriteResources.forHeap(Runtime.getRuntime().maxMemory() / 2));

    /** A worker reads all of a file once, and from then on checks only the pages that it needs. */
    private static final Supplier<Integrity> INTEGRITY =
            Suppliers.memoize(() -> new Integrity(Runtime.getRuntime().maxMemory() / 16));

    /** Has workers write in a workshop, and gives the files to keep, each partition's in the order of their rows. */
    public interface Work {
        List<DataFile> in(Workshop workshop);
    }

    static Workshop open(StorageContext context, boolean durable) {
        try {
            Folders folders = context.folders();
            return new Workshop(
                    folders.directory().root().toString(),
                    folders.createWorkshop(durable),
                    context.clock().instant());
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    void delete(StorageContext context) {
        context.folders().deleteWorkshop(folder);
    }

    public DataDirectory directory() {
        return new DataDirectory(Path.of(root));
    }

    /** On a worker: storage that reads every table's files, and writes only here. */
    public Storage storage() {
        Folders folders = new Folders(directory(), new Disk(), folder, () -> {});
        if (!Files.isDirectory(folders.resolve(folder))) {
            throw SharedFolders.fault(folders.rootOf(folder), SharedFolders.UNSEEN);
        }
        return new Storage(folders, INTEGRITY.get(), RESOURCES.get(), Clock.fixed(now, ZoneOffset.UTC));
    }
}
