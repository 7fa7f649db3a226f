package dev.coppice.common;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * Lays out the folder that holds everything Coppice keeps: the catalog, tables, buckets and scratch files.
 *
 * @param ephemeral whether it goes when the server stops, so that nothing in it need reach the disk
 */
public record DataDirectory(Path root, boolean ephemeral) {

    public DataDirectory(Path root) {
        this(root, false);
    }

    /** Makes the folders that are missing. A new root is closed to the machine's other users. */
    public static DataDirectory create(Path root) {
        try {
            if (Files.notExists(root)
                    && root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(root), PosixFilePermissions.fromString("rwx------"));
            }
            DataDirectory directory =
                    new DataDirectory(Files.createDirectories(root).toRealPath());
            for (Path folder :
                    List.of(directory.catalog(), directory.tables(), directory.buckets(), directory.scratch())) {
                Files.createDirectories(folder);
            }
            return directory;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path catalog() {
        return root.resolve("catalog");
    }

    public Path tables() {
        return root.resolve("tables");
    }

    /** {@code gs://bucket/path} is the file {@code bucket/path} in here. */
    public Path buckets() {
        return root.resolve("buckets");
    }

    /** The scan cache, which makes the folder when it needs it. Any of it may be deleted. */
    public Path cache() {
        return root.resolve("cache");
    }

    /** Slices, spills, uploads and results. It is emptied at every start. */
    public Path scratch() {
        return root.resolve("scratch");
    }
}
