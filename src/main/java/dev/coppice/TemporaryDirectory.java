package dev.coppice;

import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.springframework.util.FileSystemUtils;

/** Makes an ephemeral server's data directory, which is always a new one, and deletes it when closed. */
final class TemporaryDirectory implements AutoCloseable {
    private final DataDirectory directory;

    TemporaryDirectory() {
        try {
            directory = new DataDirectory(
                    DataDirectory.create(Files.createTempDirectory("coppice-ephemeral-"))
                            .root(),
                    true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    DataDirectory directory() {
        return directory;
    }

    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(directory.root());
    }
}
