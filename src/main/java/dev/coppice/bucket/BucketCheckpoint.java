package dev.coppice.bucket;

import dev.coppice.common.DataDirectory;
import dev.coppice.common.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Keeps the buckets as they are now, by hard links. That is enough, as a bucket's file is replaced but never changed. */
public final class BucketCheckpoint {
    private static final Executor DELETER = Threads.pool("old-buckets", 1);

    private final DataDirectory directory;
    private final Path kept;

    public BucketCheckpoint(DataDirectory directory) {
        this.directory = directory;
        this.kept = directory.scratch().resolve("buckets-" + UUID.randomUUID());
        try {
            link(directory.buckets(), kept);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What the buckets hold now is moved aside, since deleting large files takes long. */
    public void restore() {
        try (Stream<Path> buckets = Files.list(directory.buckets())) {
            for (Path bucket : buckets.toList()) {
                Path old = Files.move(bucket, directory.scratch().resolve("bucket-" + UUID.randomUUID()));
                DELETER.execute(() -> FileSystemUtils.deleteRecursively(old.toFile()));
            }
            link(kept, directory.buckets());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void link(Path from, Path to) throws IOException {
        try (Stream<Path> contents = Files.walk(from)) {
            for (Path path : contents.toList()) {
                Path twin = to.resolve(from.relativize(path));
                if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createDirectories(twin);
                } else {
                    Files.createLink(twin, path);
                }
            }
        }
    }
}
