package dev.coppice.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;

public final class Folders {

    private Folders() {}

    /** Of a file, or of all those in a folder. One that is deleted meanwhile counts as empty. */
    public static long size(Path path) {
        File[] children = path.toFile().listFiles();
        return children == null
                ? path.toFile().length()
                : Arrays.stream(children)
                        .mapToLong(child -> size(child.toPath()))
                        .sum();
    }
}
