package dev.coppice.storage;

import dev.coppice.model.DataFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one file's bytes. They are all checked whenever the file system says that the file has changed. A
 * failing disk does not say so, and so a slice's pages are checked as they are copied, and the rest again from time to time.
 */
final class Integrity {
    private final Footer footer;
    private volatile @Nullable Stamp intactAt;
    private volatile @Nullable PageChecksums pages;
    private volatile Instant checked = Instant.MIN;

    /** Set once some of it has been read unchecked. */
    private volatile @Nullable DataFile trusted;

    /** @param changed which, unlike the modification time, no program can set back; where there is none, that again */
    record Stamp(long size, Instant modified, Instant changed) implements Serializable {
        static Stamp of(Path path) throws IOException {
            if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
                BasicFileAttributes basic = Files.readAttributes(path, BasicFileAttributes.class);
                Instant modified = basic.lastModifiedTime().toInstant();
                return new Stamp(basic.size(), modified, modified);
            }
            Map<String, Object> unix = Files.readAttributes(path, "unix:size,lastModifiedTime,ctime");
            return new Stamp(
                    (Long) Objects.requireNonNull(unix.get("size")),
                    ((FileTime) Objects.requireNonNull(unix.get("lastModifiedTime"))).toInstant(),
                    ((FileTime) Objects.requireNonNull(unix.get("ctime"))).toInstant());
        }
    }

    Integrity(Footer footer) {
        this.footer = footer;
    }

    Footer footer() {
        return footer;
    }

    /** The file's stamp when all its bytes were last known to be right. */
    @Nullable
    Stamp intactAt() {
        return intactAt;
    }

    void setIntactAt(@Nullable Stamp stamp) {
        intactAt = stamp;
    }

    Instant checked() {
        return checked;
    }

    @Nullable
    DataFile trusted() {
        return trusted;
    }

    /** Notes that the file is read with no check of its pages. */
    void trust(DataFile file) {
        trusted = file;
    }

    /** Reads it all. If it is damaged, so it will be found at each use. */
    void check(DataFile file, Path path, Instant now) {
        trusted = null;
        try {
            Stamp stamp = Stamp.of(path);
            Seal.of(file).readTail(file, path);
            try (InputStream in = new FileInputStream(path.toFile())) {
                PageChecksums found = new PageChecksums(in, footer);
                DamagedFileException.checkUnaltered(file, found.body() == footer.bodyChecksum());
                pages = found;
            }
            checked = now;
            intactAt = stamp;
        } catch (IOException e) {
            intactAt = null;
            throw DamagedFileException.unreadable(file, path, e);
        } catch (DamagedFileException e) {
            intactAt = null;
            throw e;
        }
    }

    /** Of a file that was just written there are no checksums yet. */
    void checkPage(DataFile file, int leaf, int block, byte[] bytes, int from, int length) {
        PageChecksums known = pages;
        if (known == null) {
            trust(file);
        } else if (!known.matches(leaf, block, bytes, from, length)) {
            intactAt = null;
            DamagedFileException.checkUnaltered(file, false);
        }
    }
}
