package dev.coppice.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileBlocks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each file's footer once, and sees to it that nothing is believed of a file that has changed. */
final class Footers {
    static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

    /** Opening a file takes about as long as reading this much of it. */
    private static final int LEAST_COST = 128 << 10;

    private final Folders folders;
    private final Clock clock;
    private final Cache<String, Integrity> cache;
    private final Cache<String, Outline> outlines;

    private record Doubt(DataFile file, Integrity entry, Instant checked) {}

    Footers(Folders folders, Clock clock, long memoryBytes) {
        this.folders = folders;
        this.clock = clock;
        this.cache = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Integrity entry) -> entry.footer().memoryBytes())
                .executor(Runnable::run)
                .build();
        this.outlines = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Outline outline) -> outline.memoryBytes())
                .executor(Runnable::run)
                .build();
    }

    Outline outline(DataFile file) {
        Outline known = outlines.getIfPresent(file.path());
        return known != null ? known : outlines.get(file.path(), path -> new Outline(file, this));
    }

    Footer of(DataFile file) {
        return entry(file).footer();
    }

    /** Blocks that are about to be read. DuckDB ignores page checksums, so a file that may have changed is checked here. */
    Piece piece(FileBlocks some) {
        DataFile file = some.file();
        Integrity entry = entry(file);
        Path path = folders.resolve(file.path());
        try {
            if (!Integrity.Stamp.of(path).equals(entry.intactAt())) {
                check(file);
            }
            return new Piece(file, path, entry, some.blocks());
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, path, e);
        }
    }

    void check(DataFile file) {
        entry(file).check(file, folders.resolve(file.path()), clock.instant());
    }

    List<DamagedFileException> checkSome(long bytes) {
        List<DamagedFileException> faults = new ArrayList<>();
        long left = bytes;
        for (Iterator<Doubt> doubts = doubts().iterator(); doubts.hasNext() && left > 0; ) {
            Doubt doubt = doubts.next();
            left -= Math.max(doubt.file.physicalBytes(), LEAST_COST);
            try {
                doubt.entry.check(doubt.file, folders.resolve(doubt.file.path()), clock.instant());
            } catch (DamagedFileException e) {
                // One that was deleted meanwhile is no fault.
                if (cache.asMap().containsKey(doubt.file.path())) {
                    faults.add(e);
                }
            }
        }
        return faults;
    }

    /** The files that were read unchecked and have not been checked of late, the longest ago first. */
    private List<Doubt> doubts() {
        Instant due = clock.instant().minus(TRUSTED_FOR);
        return cache.asMap().values().stream()
                .flatMap(entry ->
                        Stream.ofNullable(entry.trusted()).map(file -> new Doubt(file, entry, entry.checked())))
                .filter(doubt -> !doubt.checked.isAfter(due))
                .sorted(Comparator.comparing(Doubt::checked))
                .toList();
    }

    /** Remembers a file that was just written. */
    void add(String path, Footer footer) throws IOException {
        Integrity entry = new Integrity(footer);
        entry.setIntactAt(Integrity.Stamp.of(folders.resolve(path)));
        cache.put(path, entry);
    }

    /** The file's stamp when it was last checked, if it has been. */
    Integrity.@Nullable Stamp intactAt(DataFile file) {
        return entry(file).intactAt();
    }

    /** Takes another process's word that it has checked the file. */
    void setIntactAt(DataFile file, Integrity.@Nullable Stamp stamp) {
        entry(file).setIntactAt(stamp);
    }

    void forget(DataFile file) {
        cache.invalidate(file.path());
        outlines.invalidate(file.path());
    }

    private Integrity entry(DataFile file) {
        Integrity known = cache.getIfPresent(file.path());
        return known != null
                ? known
                : cache.get(
                        file.path(),
                        path -> new Integrity(
                                new Footer(Seal.of(file).readTail(file, folders.resolve(path)), file.physicalBytes())));
    }
}
