package dev.coppice.storage;

import dev.coppice.model.Column;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.FileGroup;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Part of a {@link Handoff} that another machine makes, so that the server reads none of the files' pages. */
public final class Errand implements Serializable {
    private final Workshop workshop;
    private final List<Wanted> files;
    private final List<Column> needed;
    private final boolean exactly;

    /** @param intactAt when a worker last checked it, so that no other need do so again */
    record Wanted(FileBlocks blocks, Integrity.@Nullable Stamp intactAt) implements Serializable {}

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

    public record Done(List<Group> groups, long bytesRead, List<Wanted> checked) implements Serializable {}

    Errand(Workshop workshop, List<Wanted> files, List<Column> needed, boolean exactly) {
        this.workshop = workshop;
        this.files = List.copyOf(files);
        this.needed = List.copyOf(needed);
        this.exactly = exactly;
    }

    /** On a worker. Its slices go when the workshop does. */
    public Done run() {
        Storage storage = workshop.storage();
        Footers footers = storage.parts().footers();
        files.forEach(file -> footers.setIntactAt(file.blocks.file(), file.intactAt));
        List<FileBlocks> blocks = files.stream().map(Wanted::blocks).toList();
        Handoff handoff = exactly ? storage.openExactly(blocks, needed) : storage.open(blocks, needed);
        List<Wanted> checked = files.stream()
                .map(file -> new Wanted(file.blocks, footers.intactAt(file.blocks.file())))
                .toList();
        return new Done(handoff.groups().stream().map(Group::of).toList(), handoff.bytesRead(), checked);
    }
}
