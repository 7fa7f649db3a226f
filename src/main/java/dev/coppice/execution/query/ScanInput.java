package dev.coppice.execution.query;

import dev.coppice.metadata.FileGroup;
import dev.coppice.storage.scan.ScanFiles;
import java.util.List;

/**
 * Holds the files that the engine is handed for one scan, until they are released.
 *
 * @param bytesProcessed logical bytes that pruning could not count beforehand
 * @param confirm throws if the files changed while the engine read them
 * @param findFault throws if it finds why the engine could not read one of them
 * @param release deletes whatever was made for it
 */
public record ScanInput(
        List<FileGroup> groups,
        long bytesRead,
        long bytesProcessed,
        Runnable confirm,
        Runnable findFault,
        Runnable release) {
    /** Of files that Coppice wrote. */
    public ScanInput(List<FileGroup> groups, long bytesRead, long bytesProcessed, Runnable confirm, Runnable release) {
        this(groups, bytesRead, bytesProcessed, confirm, () -> {}, release);
    }

    public static ScanInput of(ScanFiles scanFiles) {
        return new ScanInput(scanFiles.groups(), scanFiles.bytesRead(), 0, scanFiles::confirm, scanFiles::close);
    }
}
