package dev.coppice.storage.file;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where files lie, and when they go. The files of one {@code PendingWrite#add} have a folder to themselves, which holds a
 * marker for as long as they may be missing from the catalog.
 */
public final class StorageFolders {
    private static final Logger LOG = LoggerFactory.getLogger(StorageFolders.class);
    private static final String MARKER = "pending";
    private static final String SCRATCH = "scratch/";
    private static final String STAGING = ".workshop";

    private final DataDirectory directory;
    private final Disk disk;
    private final @Nullable String staging;
    private final Runnable makeRoom;

    public StorageFolders(DataDirectory directory, Disk disk) {
        this(directory, disk, null, () -> {});
    }

    /**
     * @param staging the folder of a {@code StagingDirectory}, in which all new files must then lie
     * @param makeRoom called before anything is put in the scratch folder
     */
    public StorageFolders(DataDirectory directory, Disk disk, @Nullable String staging, Runnable makeRoom) {
        this.makeRoom = makeRoom;
        this.directory = directory;
        this.disk = disk;
        this.staging = staging;
    }

    public DataDirectory directory() {
        return directory;
    }

    public Disk disk() {
        return disk;
    }

    /** What a {@link DataFile#path()} is relative to. */
    public Path rootOf(String path) {
        return path.startsWith(SCRATCH) ? directory.root() : directory.tables();
    }

    public Path resolve(String path) {
        return rootOf(path).resolve(path);
    }

    /** A name that is never used again, since an engine may cache what it has read by name. */
    public Path temporaryFile(String extension) {
        makeRoom.run();
        return (staging == null ? directory.scratch() : resolve(staging)).resolve(UUID.randomUUID() + "." + extension);
    }

    public String newFolder(boolean durable) {
        String parent = durable ? "" : SCRATCH;
        return (staging == null ? parent : staging + "/") + UUID.randomUUID();
    }

    public String createStaging(boolean durable) throws IOException {
        String folder = newFolder(durable) + STAGING;
        disk.createFolder(resolve(folder));
        return folder;
    }

    /** It is renamed first, so that a task which is still running can add nothing to it. */
    public void deleteStaging(String folder) {
        Path closed = resolve(folder + STAGING);
        tidy(() -> {
            disk.rename(resolve(folder), closed);
            MoreFiles.deleteRecursively(closed, RecursiveDeleteOption.ALLOW_INSECURE);
        });
    }

    public static boolean isDurable(String folder) {
        return !folder.startsWith(SCRATCH);
    }

    public void create(String folder) throws IOException {
        if (!isDurable(folder)) {
            makeRoom.run();
        }
        disk.createFolder(resolve(folder));
        disk.create(resolve(folder).resolve(MARKER)).close();
    }

    public void sync(String folder) throws IOException {
        disk.syncFolder(resolve(folder));
        disk.syncFolder(rootOf(folder));
    }

    public void unmark(String folder) {
        tidy(() -> disk.delete(resolve(folder).resolve(MARKER)));
        removeIfEmpty(resolve(folder));
    }

    /** Deletes a marked folder's files but those named. The marker goes last, so that this can be taken up again. */
    public void discard(String folder, Set<String> spared) {
        tidy(() -> {
            for (String name : namesIn(resolve(folder))) {
                if (!name.equals(MARKER) && !spared.contains(folder + "/" + name)) {
                    disk.delete(resolve(folder).resolve(name));
                }
            }
            unmark(folder);
        });
    }

    public void delete(Collection<Path> files) {
        files.forEach(this::delete);
        files.stream().map(Path::getParent).distinct().forEach(this::removeIfEmpty);
    }

    public void delete(Path file) {
        tidy(() -> disk.delete(file));
    }

    public void recover(Set<String> referencedPaths) {
        tidy(() -> MoreFiles.deleteDirectoryContents(directory.scratch(), RecursiveDeleteOption.ALLOW_INSECURE));
        tidy(() -> {
            for (String folder : namesIn(directory.tables())) {
                if (folder.endsWith(STAGING)) {
                    deleteStaging(folder);
                } else if (Files.exists(resolve(folder).resolve(MARKER))) {
                    discard(folder, referencedPaths);
                } else {
                    removeIfEmpty(resolve(folder));
                }
            }
        });
    }

    private void removeIfEmpty(Path folder) {
        tidy(() -> {
            if (Files.isDirectory(folder) && isEmpty(folder)) {
                disk.delete(folder);
            }
        });
    }

    private static boolean isEmpty(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.findAny().isEmpty();
        }
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    /** A file left behind costs only space, so it fails nobody's statement. */
    private static void tidy(Step step) {
        try {
            step.run();
        } catch (NoSuchFileException e) {
            LOG.debug("Already gone: {}", e.getFile());
        } catch (IOException e) {
            LOG.warn("Could not delete what is no longer needed: {}", e.toString());
        }
    }
}
