package dev.coppice.storage.file;

import dev.coppice.metadata.DataFile;
import java.io.IOException;

/** Says that a table's file is not as it was written. Whoever knows the table tells the user which it is. */
public final class DamagedFileException extends RuntimeException {
    private final DataFile file;

    public DamagedFileException(DataFile file, String fault) {
        super("The file " + file.path() + " " + fault);
        this.file = file;
    }

    public static DamagedFileException unreadable(DataFile file, Location location, IOException cause) {
        return new DamagedFileException(
                file, location.isMissing() ? "is missing" : "cannot be read: " + cause.getMessage());
    }

    public static void checkUnaltered(DataFile file, boolean checksumMatches) {
        if (!checksumMatches) {
            throw new DamagedFileException(file, "does not match its checksum");
        }
    }

    public DataFile file() {
        return file;
    }
}
