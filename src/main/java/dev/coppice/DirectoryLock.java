package dev.coppice;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second server out of a data directory. The system releases it however this one ends. */
final class DirectoryLock implements AutoCloseable {
    /** Closing any channel on a file drops the process's lock on it, so this process must not open one twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path root;
    private final FileChannel channel;

    static DirectoryLock acquire(DataDirectory directory) {
        try {
            return new DirectoryLock(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private DirectoryLock(DataDirectory directory) throws IOException {
        root = directory.root();
        if (!HELD.add(root)) {
            throw inUse();
        }
        channel = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            close();
            throw inUse();
        }
    }

    private CoppiceException inUse() {
        return new CoppiceException(
                Reason.RESOURCE_IN_USE,
                "Another Coppice is using " + root + ". Stop it, or pick another folder with --coppice.data-dir.");
    }

    @Override
    public void close() throws IOException {
        channel.close();
        HELD.remove(root);
    }
}
