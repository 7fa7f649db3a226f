package dev.coppice.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the folder of a seed. */
public final class SeedFiles {
    private SeedFiles() {}

    /** The files come as path, text, path, text. */
    public static Path write(Path folder, String... files) throws IOException {
        for (int i = 0; i < files.length; i += 2) {
            Path file = folder.resolve(files[i]);
            Files.createDirectories(file.getParent());
            Files.writeString(file, files[i + 1]);
        }
        return folder;
    }
}
