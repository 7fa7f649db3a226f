package dev.coppice.storage;

import dev.coppice.model.Column;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.FileGroup;
import dev.coppice.model.Progress;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** Part of a {@link Handoff} that another machine makes, so that the server reads none of the files' pages. */
public final class Errand implements Serializable {
    private final Workshop workshop;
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

    Errand(Workshop workshop, List<FileBlocks> files, List<Column> needed, boolean exactly) {
        this.workshop = workshop;
        this.files = List.copyOf(files);
        this.needed = List.copyOf(needed);
        this.exactly = exactly;
    }

    /** On a worker. Its slices go when the workshop does. */
    public Done run() {
        Storage storage = workshop.storage();
        Handoff handoff = storage.open(files, needed, exactly, new Progress());
        return new Done(handoff.groups().stream().map(Group::of).toList(), handoff.bytesRead());
    }
}
