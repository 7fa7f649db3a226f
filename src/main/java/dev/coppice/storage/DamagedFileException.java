package dev.coppice.storage;

import dev.coppice.model.DataFile;

/** A table's file is not as it was written. Whoever knows the table tells the user which it is. */
public final class DamagedFileException extends RuntimeException {
    private final transient DataFile file;

    DamagedFileException(DataFile file, String fault) {
        super("The file " + file.path() + " " + fault);
        this.file = file;
    }

    public DataFile file() {
        return file;
    }
}
