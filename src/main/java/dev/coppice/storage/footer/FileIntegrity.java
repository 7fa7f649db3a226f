package dev.coppice.storage.footer;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.FileStamp;
import dev.coppice.storage.file.Location;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Remembers which files are whole. All of a file's bytes are checked at its first use, and whenever the file system
 * says that it has changed. A failing disk does not say so, and so each reader checks its pages against the checksums
 * from that time.
 */
public final class FileIntegrity {
    private final Cache<String, Checked> intact;
    private final Set<String> damaged = ConcurrentHashMap.newKeySet();

    private record Checked(FileStamp stamp, PageChecksums pages) {}

    public FileIntegrity(long memoryBytes) {
        this.intact = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Checked checked) -> checked.pages.memoryBytes())
                .executor(Runnable::run)
                .build();
    }

    PageChecksums checksums(DataFile file, Location location, Footer footer, FileStamp now) {
        Checked known = intact.getIfPresent(file.path());
        return known != null && known.stamp.equals(now) ? known.pages : check(file, location, footer, now);
    }

    /** Reads it all. */
    PageChecksums check(DataFile file, Location location, Footer footer, FileStamp now) {
        PageChecksums pages = PageChecksums.of(file, location, footer);
        trust(file, now, pages);
        return pages;
    }

    public void trust(DataFile file, FileStamp stamp, PageChecksums pages) {
        intact.put(file.path(), new Checked(stamp, pages));
        damaged.remove(file.path());
    }

    /** Remembers any damage that the reading finds, until the file is found whole again. */
    public <T> T noting(Supplier<T> read) {
        try {
            return read.get();
        } catch (DamagedFileException e) {
            intact.invalidate(e.file().path());
            damaged.add(e.file().path());
            throw e;
        }
    }

    public boolean isAnyDamaged(Stream<DataFile> files) {
        return !damaged.isEmpty() && files.anyMatch(file -> damaged.contains(file.path()));
    }

    void forget(DataFile file) {
        intact.invalidate(file.path());
        damaged.remove(file.path());
    }
}
