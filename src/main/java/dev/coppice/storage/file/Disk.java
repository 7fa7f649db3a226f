package dev.coppice.storage.file;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Every change that storage makes to the file system, so that a test can make any one of them fail. */
public class Disk {
    public void createFolder(Path folder) throws IOException {
        Files.createDirectory(folder);
    }

    /** A stream rather than a channel, which would keep a native buffer of its largest write for each thread. */
    public OutputStream create(Path file) throws IOException {
        return new FileOutputStream(file.toFile());
    }

    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    public void syncFile(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    public void syncFolder(Path folder) throws IOException {
        // Windows cannot open a folder, and journals its entries anyway.
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    public void delete(Path path) throws IOException {
        Files.deleteIfExists(path);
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
