package dev.coppice.storage;

import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.FileGroup;
import dev.coppice.storage.scan.ScanFiles;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** Makes some of a scan's {@link ScanFiles} on another machine, so that the server reads none of the files' pages. */
public final class SliceTask implements Serializable {
    private final StagingDirectory staging;
    private final List<FileBlocks> files;
    private final List<Column> needed;
    private final boolean exactly;

    /** A {@link FileGroup} that can travel. */
    record Group(List<String> files, List<Column> columns, String root) implements Serializable {

        static Group of(FileGroup group) {
            return new Group(
                    group.files().stream().map(Path::toString).toList(),
                    group.columns(),
                    group.root().toString());
        }

        FileGroup arrived() {
            return new FileGroup(files.stream().map(Path::of).toList(), columns, Path.of(root));
        }
    }

    public record Done(List<Group> groups, long bytesRead) implements Serializable {}

    SliceTask(StagingDirectory staging, List<FileBlocks> files, List<Column> needed, boolean exactly) {
        this.staging = staging;
        this.files = List.copyOf(files);
        this.needed = List.copyOf(needed);
        this.exactly = exactly;
    }

    /** On a worker. Its slices go when the staging directory does. */
    public Done run() {
        Storage storage = staging.storage();
        ScanFiles scanFiles = storage.open(files, needed, exactly, new Progress());
        return new Done(scanFiles.groups().stream().map(Group::of).toList(), scanFiles.bytesRead());
    }
}
