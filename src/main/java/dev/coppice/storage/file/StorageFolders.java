package dev.coppice.storage.file;

import dev.coppice.common.DataDirectory;
import dev.coppice.common.Threads;
import dev.coppice.metadata.DataFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides where files lie, and when they go. The files of one {@code PendingWrite#add} have a folder to themselves,
 * which holds a marker for as long as they may be missing from the catalog.
 */
public final class StorageFolders {
    private static final Logger LOG = LoggerFactory.getLogger(StorageFolders.class);
    private static final String MARKER = "pending";
    private static final String SCRATCH = "scratch/";
    /** A start clears what has this suffix, which earlier releases leave too. */
    private static final String STAGING = ".workshop";

    /** Deleting a synced file mostly waits for the disk, which takes many such requests at once. */
    private static final Executor DELETERS = Threads.pool("delete", 8);

    private final DataDirectory directory;
    private final LocalDisk disk;
    private final Location root;
    private final Location tables;
    private final Location scratch;
    private final @Nullable String staging;
    private final Runnable makeRoom;

    public StorageFolders(DataDirectory directory, FileIO io) {
        this(directory, io, null, () -> {});
    }

    /**
     * @param staging the folder of a {@code StagingDirectory}, in which all new files must then lie
     * @param makeRoom called before anything is put in the scratch folder
     */
    public StorageFolders(DataDirectory directory, FileIO io, @Nullable String staging, Runnable makeRoom) {
        this.makeRoom = makeRoom;
        this.directory = directory;
        this.disk = io.disk();
        this.root = io.locate(directory.root());
        this.tables = io.locate(directory.tables());
        this.scratch = io.locate(directory.scratch());
        this.staging = staging;
    }

    public DataDirectory directory() {
        return directory;
    }

    public LocalDisk disk() {
        return disk;
    }

    /** What a {@link DataFile#path()} is relative to. */
    public Location rootOf(String path) {
        return path.startsWith(SCRATCH) ? root : tables;
    }

    public Location resolve(String path) {
        return rootOf(path).resolve(path);
    }

    /** A name that is never used again, since an engine may cache what it has read by name. */
    public Location temporaryFile(String extension) {
        makeRoom.run();
        return (staging == null ? scratch : resolve(staging)).resolve(UUID.randomUUID() + "." + extension);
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
        Location closed = resolve(folder + STAGING);
        tidy(() -> {
            resolve(folder).renameTo(closed);
            closed.delete();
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
        resolve(folder).resolve(MARKER).create().close();
    }

    public void sync(String folder) throws IOException {
        disk.syncFolder(resolve(folder));
        disk.syncFolder(rootOf(folder));
    }

    public void unmark(String folder) {
        tidy(resolve(folder).resolve(MARKER)::delete);
        removeIfEmpty(resolve(folder));
    }

    /** Deletes a marked folder's files but those named. The marker goes last, so that this can be taken up again. */
    public void discard(String folder, Set<String> spared) {
        tidy(() -> {
            for (String name : namesIn(resolve(folder))) {
                if (!name.equals(MARKER) && !spared.contains(folder + "/" + name)) {
                    resolve(folder).resolve(name).delete();
                }
            }
            unmark(folder);
        });
    }

    public void delete(Collection<Location> files) {
        if (files.size() == 1) {
            files.forEach(this::delete);
        } else {
            Threads.join(CompletableFuture.allOf(files.stream()
                    .map(file -> CompletableFuture.runAsync(() -> delete(file), DELETERS))
                    .toArray(CompletableFuture<?>[]::new)));
        }
        files.stream().map(Location::parent).distinct().forEach(this::removeIfEmpty);
    }

    public void delete(Location file) {
        tidy(file::delete);
    }

    public void recover(Set<String> referencedPaths) {
        tidy(() -> namesIn(scratch).forEach(name -> delete(scratch.resolve(name))));
        Set<String> inUse = referencedPaths.stream()
                .map(path -> path.substring(0, Math.max(0, path.indexOf('/'))))
                .collect(Collectors.toSet());
        // History keeps a folder for each commit of a week.
        tidy(() -> namesIn(tables).parallelStream().forEach(folder -> {
            if (folder.endsWith(STAGING)) {
                deleteStaging(folder);
            } else if (resolve(folder).resolve(MARKER).status().isPresent()) {
                discard(folder, referencedPaths);
            } else if (!inUse.contains(folder)) {
                removeIfEmpty(resolve(folder));
            }
        }));
    }

    private void removeIfEmpty(Location folder) {
        tidy(folder::deleteIfEmpty);
    }

    private static List<String> namesIn(Location folder) throws IOException {
        return folder.list().stream().map(entry -> entry.getPath().getName()).toList();
    }

    private interface Step {
        void run() throws IOException;
    }

    /** A file left behind costs only space, so it fails nobody's statement. */
    private static void tidy(Step step) {
        try {
            step.run();
        } catch (FileNotFoundException | NoSuchFileException e) {
            LOG.debug("Already gone: {}", e.getMessage());
        } catch (IOException e) {
            LOG.warn("Could not delete what is no longer needed: {}", e.toString());
        }
    }

    public boolean isEphemeral() {
        return directory.ephemeral();
    }
}
