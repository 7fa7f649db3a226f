package dev.coppice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's resident memory: the heap and native memory together. */
public final class Resident {
    private static final Path STATUS = Path.of("/proc/self/status");

    private Resident() {}

    /** Zero where the system does not tell. */
    public static long kilobytes() {
        try {
            return Files.exists(STATUS)
                    ? Long.parseLong(
                            Files.readString(STATUS).split("VmRSS:\\s*")[1].split(" ")[0])
                    : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
