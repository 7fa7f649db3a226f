package dev.coppice.pruning;

import dev.coppice.metadata.FileBlocks;
import java.util.List;
import java.util.stream.Stream;

/** A reading holds the blocks of a scan that the engine is handed, and the shortcuts that left others out. */
public record Reading(List<KeptFile> files, List<Shortcut> shortcuts) {

    /** With fewer blocks, for this reason. */
    public Reading narrowed(List<KeptFile> fewer, Shortcut reason) {
        if (KeptFile.blockCount(fewer) == KeptFile.blockCount(files)) {
            return this;
        }
        return new Reading(
                fewer,
                Stream.concat(shortcuts.stream(), Stream.of(reason)).distinct().toList());
    }

    public List<FileBlocks> blocks() {
        return files.stream()
                .map(file -> new FileBlocks(file.file(), file.blocks()))
                .toList();
    }

    /** Whether handing over more blocks would be wrong, as their rows have been counted already. */
    public boolean mustBeExact() {
        return shortcuts.contains(Shortcut.FOOTERS);
    }
}
