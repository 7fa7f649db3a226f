package dev.coppice.storage.footer;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.FileStamp;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.parquet.FooterChecksum;
import java.io.IOException;

/** Reads each file's footer once, and sees to it that nothing is believed of a file that has changed. */
public final class FooterStore {
    private final StorageFolders folders;
    private final FileIntegrity integrity;
    private final Cache<String, Footer> cache;
    private final Cache<String, FileSummary> summaries;

    public FooterStore(StorageFolders folders, FileIntegrity integrity, long memoryBytes) {
        this.folders = folders;
        this.integrity = integrity;
        this.cache = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Footer footer) -> footer.memoryBytes())
                .executor(Runnable::run)
                .build();
        this.summaries = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, FileSummary summary) -> summary.memoryBytes())
                .executor(Runnable::run)
                .build();
    }

    public FileIntegrity integrity() {
        return integrity;
    }

    public FileSummary summary(DataFile file) {
        FileSummary known = summaries.getIfPresent(file.path());
        return known != null ? known : summaries.get(file.path(), path -> new FileSummary(file, this));
    }

    public Footer of(DataFile file) {
        Footer known = cache.getIfPresent(file.path());
        return known != null ? known : integrity.noting(() -> cache.get(file.path(), path -> read(file)));
    }

    private Footer read(DataFile file) {
        return new Footer(FooterChecksum.of(file).readTail(file, locate(file)), file.physicalBytes());
    }

    /** Blocks that are about to be read. */
    public FileSplit split(FileBlocks some) {
        DataFile file = some.file();
        Footer footer = of(file);
        Location location = locate(file);
        FileStamp stamp = stamp(file, location);
        PageChecksums checksums = integrity.noting(() -> integrity.checksums(file, location, footer, stamp));
        return new FileSplit(file, location, footer, stamp, checksums, some.blocks());
    }

    /** Reads all its bytes. */
    public void check(DataFile file) {
        integrity.noting(() -> integrity.check(file, locate(file), of(file), stamp(file)));
    }

    public FileStamp stamp(DataFile file) {
        return stamp(file, locate(file));
    }

    private FileStamp stamp(DataFile file, Location location) {
        return integrity.noting(() -> {
            try {
                return folders.disk().stamp(location);
            } catch (IOException e) {
                throw DamagedFileException.unreadable(file, location, e);
            }
        });
    }

    /** Remembers a file that was just written. */
    public void add(String path, Footer footer) {
        cache.put(path, footer);
    }

    public void forget(DataFile file) {
        cache.invalidate(file.path());
        summaries.invalidate(file.path());
        integrity.forget(file);
    }

    private Location locate(DataFile file) {
        return folders.resolve(file.path());
    }
}
