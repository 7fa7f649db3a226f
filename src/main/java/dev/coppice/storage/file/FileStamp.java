package dev.coppice.storage.file;

import java.time.Instant;

/**
 * Holds what moves when a file is changed through the file system.
 *
 * @param changed which, unlike the modification time, no program can set back; where there is none, that again
 */
public record FileStamp(long size, Instant modified, Instant changed) {
    /** The change time alone also moves for a new link, owner or mode, or when a backup sets the access time back. */
    public boolean showsWriteSince(FileStamp earlier) {
        return size != earlier.size || !modified.equals(earlier.modified);
    }
}
