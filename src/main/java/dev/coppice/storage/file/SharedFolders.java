package dev.coppice.storage.file;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** Proves that other machines have the server's own folders, and not merely some of the same name. */
public record SharedFolders(String root, String marker) implements Serializable {
    public static final String UNSEEN = "does not see the server's files in";

    /** Puts a marker in each folder for as long as the workers take to {@link #check} for it. */
    public static void prove(DataDirectory directory, Consumer<SharedFolders> onWorkers) {
        SharedFolders shared = new SharedFolders(directory.root().toString(), "." + UUID.randomUUID());
        try {
            for (Path folder : shared.folders()) {
                Files.createFile(folder.resolve(shared.marker));
            }
            onWorkers.accept(shared);
        } catch (IOException e) {
            throw LocalDisk.failure(e);
        } finally {
            shared.folders().stream()
                    .map(folder -> FileIO.LOCAL.locate(folder.resolve(shared.marker)))
                    .forEach(new StorageFolders(directory, FileIO.LOCAL)::delete);
        }
    }

    /** On a worker. */
    public void check() {
        for (Path folder : folders()) {
            try {
                Files.size(folder.resolve(marker));
            } catch (NoSuchFileException e) {
                throw fault(folder, UNSEEN);
            } catch (IOException e) {
                throw fault(folder, "cannot read");
            }
            if (!Files.isWritable(folder)) {
                throw fault(folder, "cannot write to");
            }
        }
    }

    private List<Path> folders() {
        DataDirectory directory = new DataDirectory(Path.of(root));
        return List.of(directory.tables(), directory.scratch(), directory.buckets());
    }

    public static CoppiceException fault(Path folder, String problem) {
        return CoppiceException.invalid("A Spark worker " + problem + " " + folder
                + ". Mount the data directory's tables, scratch and buckets folders on every worker, at the same"
                + " paths as on the server, and run the workers as the user that runs Coppice.");
    }
}
