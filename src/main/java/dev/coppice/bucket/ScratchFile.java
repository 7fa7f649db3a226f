package dev.coppice.bucket;

import com.google.common.io.ByteStreams;
import dev.coppice.common.ByteSizes;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Holds an upload, or an export on its way to a bucket, on this machine. Closing deletes it, unless it has moved. */
public final class ScratchFile implements AutoCloseable {
    private static final long MAX_UPLOAD_BYTES = 100L << 30;

    private final Path path;

    public ScratchFile(DataDirectory directory) {
        try {
            this.path = Files.createFile(directory.scratch().resolve("transfer-" + UUID.randomUUID()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Content that turns out to be damaged leaves none of its bytes, so that it can be sent again. */
    public void append(InputStream content) throws IOException {
        try (FileChannel out = FileChannel.open(path, StandardOpenOption.APPEND)) {
            long before = out.size();
            try {
                ByteStreams.limit(content, MAX_UPLOAD_BYTES - before).transferTo(Channels.newOutputStream(out));
            } catch (CoppiceException damaged) {
                out.truncate(before);
                throw damaged;
            }
        }
        if (content.read() >= 0) {
            throw CoppiceException.invalid(
                    "The upload is larger than the limit of " + ByteSizes.format(MAX_UPLOAD_BYTES));
        }
    }

    public long size() {
        try {
            return Files.size(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path path() {
        return path;
    }

    public SourceFile named(String name) {
        return new SourceFile(name, path, size());
    }

    @Override
    public void close() {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
