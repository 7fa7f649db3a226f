package dev.coppice.storage;

import dev.coppice.model.Column;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.FileStatistics;
import java.time.Clock;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Tables' Parquet files: writes them, reads their footers, and hands their blocks to an engine. Whatever reads a file
 * that is not as it was written throws a {@link DamagedFileException}.
 */
public final class Storage {
    /** What durable and scratch storage share. */
    record Parts(Folders folders, Footers footers, WriteResources resources, Clock clock) {}

    private final Parts parts;
    private final boolean durable;

    public Storage(DataDirectory directory, Clock clock) {
        this(
                new Folders(directory, new Disk()),
                WriteResources.forHeap(Runtime.getRuntime().maxMemory()),
                clock);
    }

    Storage(Folders folders, WriteResources resources, Clock clock) {
        this(
                new Parts(
                        folders,
                        new Footers(folders, clock, Runtime.getRuntime().maxMemory() / 8),
                        resources,
                        clock),
                true);
    }

    private Storage(Parts parts, boolean durable) {
        this.parts = parts;
        this.durable = durable;
    }

    /** For results and intermediate rows, which are not synced and are gone after a restart. Either reads both kinds. */
    public Storage scratch() {
        return new Storage(parts, false);
    }

    Parts parts() {
        return parts;
    }

    public Write begin() {
        return new Write(parts, durable);
    }

    /** Whether one {@link Write#add} made both, so that in a partition their rows are in order from file to file. */
    public static boolean wereWrittenTogether(DataFile first, DataFile second) {
        return first.path().regionMatches(0, second.path(), 0, first.path().lastIndexOf('/') + 1);
    }

    public FileStatistics statistics(DataFile file) {
        return parts.footers().outline(file);
    }

    /** At least these blocks' rows, and their files' other rows too where leaving those out would not pay. */
    public Handoff open(List<FileBlocks> blocks, List<Column> needed) {
        return Handoff.open(parts.folders(), pieces(blocks), needed, false);
    }

    /** These blocks' rows and no others, unless a row's file or its place there is needed. */
    public Handoff openExactly(List<FileBlocks> blocks, List<Column> needed) {
        return Handoff.open(parts.folders(), pieces(blocks), needed, true);
    }

    public Handoff openWhole(List<DataFile> files, List<Column> needed) {
        return open(files.stream().map(this::allBlocks).toList(), needed);
    }

    public FileBlocks allBlocks(DataFile file) {
        BitSet blocks = new BitSet();
        blocks.set(0, statistics(file).blocks().size());
        return new FileBlocks(file, blocks);
    }

    private List<Piece> pieces(List<FileBlocks> blocks) {
        return blocks.stream()
                .filter(some -> !some.blocks().isEmpty())
                .map(parts.footers()::piece)
                .toList();
    }

    /** Reads all their bytes, as is worth it before rows that came from them take their place. */
    public void check(Collection<DataFile> files) {
        files.forEach(parts.footers()::check);
    }

    /**
     * Checks about so many bytes of the files that engines have read by themselves. One that is damaged fails from then on.
     *
     * @return the faults that it found
     */
    public List<DamagedFileException> checkSome(long bytes) {
        return parts.footers().checkSome(bytes);
    }

    /** Files that are gone already are no fault. */
    public void delete(Collection<DataFile> files) {
        files.forEach(parts.footers()::forget);
        parts.folders()
                .delete(files.stream()
                        .map(file -> parts.folders().resolve(file.path()))
                        .toList());
    }

    /**
     * At start, before any write: empties the scratch folder, and deletes the files of interrupted writes that the
     * catalog does not refer to. A finished write's files always stay, so a lost or older catalog costs no data.
     */
    public void recover(Set<String> referencedPaths) {
        parts.folders().recover(referencedPaths);
    }
}
