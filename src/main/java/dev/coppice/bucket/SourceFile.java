package dev.coppice.bucket;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of the user's. {@code name} is what they call it: its {@code gs://} path, or the name of an upload. */
public record SourceFile(String name, Path path, long size) {

    public SourceFile(String name, Path path) {
        this(name, path, sizeOf(path));
    }

    private static long sizeOf(Path path) {
        try {
            return Files.size(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
