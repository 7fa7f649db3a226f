package dev.coppice.storage;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.Reason;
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
class Disk {
    void createFolder(Path folder) throws IOException {
        Files.createDirectory(folder);
    }

    /** A stream rather than a channel, which would keep a native buffer of its largest write for each thread. */
    OutputStream create(Path file) throws IOException {
        return new FileOutputStream(file.toFile());
    }

    void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    void syncFile(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    void syncFolder(Path folder) throws IOException {
        // Windows cannot open a folder, and journals its entries anyway.
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    void delete(Path path) throws IOException {
        Files.deleteIfExists(path);
    }

    /** Clients retry an internal error, which would not help with a full disk. */
    static CoppiceException failure(IOException cause) {
        String why = cause instanceof FileSystemException fault && fault.getReason() != null
                ? fault.getReason()
                : cause.getMessage();
        return new CoppiceException(
                Reason.RESOURCES_EXCEEDED, "Could not write to the data directory: " + why, null, cause);
    }
}
