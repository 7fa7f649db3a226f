package dev.coppice.testing;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

public final class Zips {

    private Zips() {}

    /** Into a new temporary folder. */
    public static Path extract(Path zip) throws IOException {
        Path folder = TestWarehouse.temporaryFolder();
        try (FileSystem archive = FileSystems.newFileSystem(zip);
                Stream<Path> files = Files.walk(archive.getPath("/"))) {
            for (Path file : files.toList()) {
                Path target = folder.resolve(file.toString().substring(1));
                if (Files.isDirectory(file)) {
                    Files.createDirectories(target);
                } else {
                    Files.copy(file, target);
                }
            }
        }
        return folder;
    }
}
