package dev.coppice.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.model.DataFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads each file's footer once, and sees to it that nothing is believed of a file that has changed. */
final class Footers {
    private static final int READ_SIZE = 1 << 16;

    private final Folders folders;
    private final Cache<String, Entry> cache;

    private static final class Entry {
        final Footer footer;

        /** The file's modification time when all its bytes were last known to be right. */
        volatile @Nullable FileTime intactAt;

        Entry(Footer footer) {
            this.footer = footer;
        }
    }

    Footers(Folders folders, long memoryBytes) {
        this.folders = folders;
        this.cache = Caffeine.newBuilder()
                .maximumWeight(memoryBytes)
                .weigher((String path, Entry entry) -> entry.footer.memoryBytes())
                .executor(Runnable::run)
                .build();
    }

    Footer of(DataFile file) {
        return entry(file).footer;
    }

    /**
     * The footer of a file whose pages are about to be read. DuckDB ignores page checksums, and they would not cover
     * the pages' headers, so the whole file is checked here, once for each modification time.
     */
    Footer ofIntact(DataFile file) {
        Entry entry = entry(file);
        Path path = folders.resolve(file.path());
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            checkLength(file, now.size());
            if (!now.lastModifiedTime().equals(entry.intactAt)) {
                checkBody(file, path, entry.footer);
                readTail(file);
                entry.intactAt = now.lastModifiedTime();
            }
            return entry.footer;
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, path, e);
        }
    }

    /** Remembers a file that was just written. */
    void add(String path, Footer footer) throws IOException {
        Entry entry = new Entry(footer);
        entry.intactAt = Files.getLastModifiedTime(folders.resolve(path));
        cache.put(path, entry);
    }

    /** The file's modification time when it was last checked, if it has been. */
    @Nullable
    Instant intactAt(DataFile file) {
        FileTime time = entry(file).intactAt;
        return time == null ? null : time.toInstant();
    }

    /** Takes another process's word that it has checked the file. */
    void setIntactAt(DataFile file, @Nullable Instant time) {
        entry(file).intactAt = time == null ? null : FileTime.from(time);
    }

    void forget(DataFile file) {
        cache.invalidate(file.path());
    }

    private Entry entry(DataFile file) {
        Entry known = cache.getIfPresent(file.path());
        return known != null
                ? known
                : cache.get(file.path(), path -> new Entry(new Footer(readTail(file), file.physicalBytes())));
    }

    private byte[] readTail(DataFile file) {
        Seal seal = Seal.of(file);
        Path path = folders.resolve(file.path());
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            checkLength(file, in.length());
            byte[] tail = new byte[seal.tailLength()];
            in.seek(file.physicalBytes() - tail.length);
            in.readFully(tail);
            checkUnaltered(file, Seal.of(tail).equals(seal));
            return tail;
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, path, e);
        }
    }

    private static void checkBody(DataFile file, Path path, Footer footer) throws IOException {
        CRC32C checksum = new CRC32C();
        byte[] buffer = new byte[READ_SIZE];
        try (RandomAccessFile in = new RandomAccessFile(path.toFile(), "r")) {
            for (long left = footer.bodyLength(); left > 0; left -= READ_SIZE) {
                int length = (int) Math.min(left, READ_SIZE);
                in.readFully(buffer, 0, length);
                checksum.update(buffer, 0, length);
            }
        }
        checkUnaltered(file, checksum.getValue() == footer.bodyChecksum());
    }

    private static void checkLength(DataFile file, long length) {
        if (length != file.physicalBytes()) {
            throw new DamagedFileException(file, "has " + length + " bytes instead of " + file.physicalBytes());
        }
    }

    private static void checkUnaltered(DataFile file, boolean checksumMatches) {
        if (!checksumMatches) {
            throw new DamagedFileException(file, "does not match its checksum");
        }
    }
}
