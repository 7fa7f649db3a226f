package dev.coppice.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileBlocks;
import java.io.IOException;
import java.nio.file.Path;

/** Reads each file's footer once, and sees to it that nothing is believed of a file that has changed. */
final class Footers {
    private final Folders folders;
    private final Integrity integrity;
    private final Cache<String, Footer> cache;
    private final Cache<String, Outline> outlines;

    Footers(Folders folders, Integrity integrity, long memoryBytes) {
        this.folders = folders;
        this.integrity = integrity;
        this.cache = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Footer footer) -> footer.memoryBytes())
                .executor(Runnable::run)
                .build();
        this.outlines = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Outline outline) -> outline.memoryBytes())
                .executor(Runnable::run)
                .build();
    }

    Integrity integrity() {
        return integrity;
    }

    Outline outline(DataFile file) {
        Outline known = outlines.getIfPresent(file.path());
        return known != null ? known : outlines.get(file.path(), path -> new Outline(file, this));
    }

    Footer of(DataFile file) {
        Footer known = cache.getIfPresent(file.path());
        return known != null ? known : integrity.noting(() -> cache.get(file.path(), path -> read(file)));
    }

    private Footer read(DataFile file) {
        return new Footer(Seal.of(file).readTail(file, pathOf(file)), file.physicalBytes());
    }

    /** Blocks that are about to be read. */
    Piece piece(FileBlocks some) {
        DataFile file = some.file();
        Footer footer = of(file);
        Path path = pathOf(file);
        Stamp stamp = stamp(file);
        PageChecksums checksums = integrity.noting(() -> integrity.checksums(file, path, footer, stamp));
        return new Piece(file, path, footer, stamp, checksums, some.blocks());
    }

    /** Reads all its bytes. */
    void check(DataFile file) {
        integrity.noting(() -> integrity.check(file, pathOf(file), of(file), stamp(file)));
    }

    Stamp stamp(DataFile file) {
        return integrity.noting(() -> {
            try {
                return Stamp.of(pathOf(file));
            } catch (IOException e) {
                throw DamagedFileException.unreadable(file, pathOf(file), e);
            }
        });
    }

    /** Remembers a file that was just written. */
    void add(String path, Footer footer) {
        cache.put(path, footer);
    }

    void forget(DataFile file) {
        cache.invalidate(file.path());
        outlines.invalidate(file.path());
        integrity.forget(file);
    }

    private Path pathOf(DataFile file) {
        return folders.resolve(file.path());
    }
}
