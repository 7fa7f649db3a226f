package dev.coppice.storage.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/**
 * What moves when a file is changed through the file system.
 *
 * @param changed which, unlike the modification time, no program can set back; where there is none, that again
 */
public record FileStamp(long size, Instant modified, Instant changed) {
    public static FileStamp of(Path path) throws IOException {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            BasicFileAttributes basic = Files.readAttributes(path, BasicFileAttributes.class);
            Instant modified = basic.lastModifiedTime().toInstant();
            return new FileStamp(basic.size(), modified, modified);
        }
        Map<String, Object> unix = Files.readAttributes(path, "unix:size,lastModifiedTime,ctime");
        return new FileStamp(
                (Long) Objects.requireNonNull(unix.get("size")),
                ((FileTime) Objects.requireNonNull(unix.get("lastModifiedTime"))).toInstant(),
                ((FileTime) Objects.requireNonNull(unix.get("ctime"))).toInstant());
    }

    /** The change time alone also moves for a new link, owner or mode, or when a backup sets the access time back. */
    public boolean showsWriteSince(FileStamp earlier) {
        return size != earlier.size || !modified.equals(earlier.modified);
    }
}
