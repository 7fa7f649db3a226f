package dev.coppice.catalog.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.h2.store.fs.disk.FilePathDisk;

/**
 * Gives H2 a file system through which it reaches a {@link CheckedFile}, under a made-up name. A real path cannot go in H2's
 * URL, where a semicolon ends it and a backslash becomes a slash.
 */
public final class CatalogPath extends FilePathWrapper {
    private static final String SCHEME = "coppice";
    private static final Map<String, CheckedFile> MOUNTED = new ConcurrentHashMap<>();

    static {
        FilePath.register(new CatalogPath());
    }

    /** Returns the name of the database, whose folder stands for the file's. */
    static String mount(CheckedFile file) {
        String folder = SCHEME + ":/" + UUID.randomUUID();
        MOUNTED.put(folder, file);
        return folder + "/catalog";
    }

    static void unmount(CheckedFile file) {
        MOUNTED.values().remove(file);
    }

    private static String folderOf(String path) {
        int end = path.indexOf('/', SCHEME.length() + 2);
        return end < 0 ? path : path.substring(0, end);
    }

    private static CheckedFile fileOf(String path) {
        return Objects.requireNonNull(MOUNTED.get(folderOf(path)), "The catalog is closed");
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    protected FilePath unwrap(String path) {
        FilePath real = new FilePathDisk();
        real.name =
                fileOf(path).path().getParent() + path.substring(folderOf(path).length());
        return real;
    }

    @Override
    public FilePath toRealPath() {
        return this;
    }

    @Override
    public FilePath getParent() {
        return getPath(folderOf(name));
    }

    /** Or H2 would go read-only for good, and not even take a {@link CopyOnWriteFile}. */
    @Override
    public boolean canWrite() {
        return true;
    }

    /** H2 looks here only for temporary files to delete, and makes none. */
    @Override
    public List<FilePath> newDirectoryStream() {
        return List.of();
    }

    @Override
    public FileChannel open(String mode) throws IOException {
        return fileOf(name).open();
    }
}
