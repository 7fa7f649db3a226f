package dev.coppice.storage.file;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;

/** Does what Hadoop's {@code FileSystem} has no call for, because only a local disk has it. */
public class LocalDisk {
    /** Fails if the parent is gone, where {@code mkdirs} would bring it back. */
    public void createFolder(Location folder) throws IOException {
        Files.createDirectory(folder.localPath());
    }

    /** Unlike {@code hsync}, it takes a closed file, so that the thread which wrote it need not wait. */
    public void syncFile(Location file) throws IOException {
        try (FileChannel channel = FileChannel.open(file.localPath(), StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    public void syncFolder(Location folder) throws IOException {
        Path path = folder.localPath();
        // Windows cannot open a folder, and journals its entries anyway.
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    public FileStamp stamp(Location file) throws IOException {
        Path path = file.localPath();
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

    /** Whether a file is, or once made would be, in a folder whose own path has no links. Links are followed. */
    public boolean staysInside(Location file, Location folder) {
        try {
            Path existing = file.localPath();
            while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
                existing = existing.getParent();
            }
            return existing != null && existing.toRealPath().startsWith(folder.localPath());
        } catch (IOException brokenLink) {
            return false;
        }
    }

    /** Clients retry an internal error, which would not help with a full disk. */
    public static CoppiceException failure(IOException cause) {
        String why = cause instanceof FileSystemException fault && fault.getReason() != null
                ? fault.getReason()
                : cause.getMessage();
        return new CoppiceException(
                Reason.RESOURCES_EXCEEDED, "Could not write to the data directory: " + why, null, cause);
    }
}
