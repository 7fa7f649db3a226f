package dev.coppice.storage;

import com.google.common.io.ByteStreams;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.footer.FileIntegrity;
import dev.coppice.storage.footer.FileSchema;
import dev.coppice.storage.footer.FileSplit;
import dev.coppice.storage.footer.Footer;
import dev.coppice.storage.footer.FooterStore;
import dev.coppice.storage.parquet.FooterChecksum;
import dev.coppice.storage.scan.ScanFiles;
import dev.coppice.storage.scan.SplitCache;
import dev.coppice.storage.write.StorageContext;
import dev.coppice.storage.write.WriteResources;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * Writes tables' Parquet files, reads their footers, and hands their blocks to an engine. Whatever reads a file
 * that is not as it was written throws a {@code DamagedFileException}.
 */
public final class Storage {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    private final StorageContext context;
    private final boolean durable;

    public Storage(DataDirectory directory, Clock clock) {
        this(directory, clock, () -> {});
    }

    /** @param makeRoom frees a little of a full disk, so that queries can have their temporary files */
    public Storage(DataDirectory directory, Clock clock, Runnable makeRoom) {
        this(new StorageFolders(directory, FileIO.of(directory), null, makeRoom), WriteResources.forHeap(HEAP), clock);
    }

    Storage(StorageFolders folders, WriteResources resources, Clock clock) {
        this(folders, new FileIntegrity(HEAP / 16), resources, clock);
    }

    Storage(StorageFolders folders, FileIntegrity integrity, WriteResources resources, Clock clock) {
        this(new StorageContext(folders, new FooterStore(folders, integrity, HEAP / 8), resources, clock), true);
    }

    private Storage(StorageContext context, boolean durable) {
        this.context = context;
        this.durable = durable;
    }

    /** For results and intermediate rows, which are not synced and are gone after a restart. Either reads both kinds. */
    public Storage scratch() {
        return new Storage(context, false);
    }

    StorageContext context() {
        return context;
    }

    public PendingWrite begin() {
        return begin(() -> {});
    }

    /** @param makeRoom runs on the writer's thread, each time before the write takes more of the disk */
    public PendingWrite begin(Runnable makeRoom) {
        return new PendingWrite(context, durable, makeRoom);
    }

    /** Whether one {@link PendingWrite#add} made both, so that in a partition their rows are in order from file to file. */
    public static boolean wereWrittenTogether(DataFile first, DataFile second) {
        return second.path().startsWith(first.folder());
    }

    public FileStatistics statistics(DataFile file) {
        return context.footers().summary(file);
    }

    /** Files with the same columns share one. */
    public FileSchema schema(DataFile file) {
        return context.footers().of(file).schema();
    }

    /** At least these blocks' rows, and their files' other rows too where leaving those out would not pay. */
    public ScanFiles open(List<FileBlocks> blocks, List<Column> needed) {
        return open(blocks, needed, false, new Progress());
    }

    /** These blocks' rows and no others, unless a row's file or its place there is needed. */
    public ScanFiles openExactly(List<FileBlocks> blocks, List<Column> needed) {
        return open(blocks, needed, true, new Progress());
    }

    /** Either of those, for a job that may be stopped while the files are checked. */
    public ScanFiles open(List<FileBlocks> blocks, List<Column> needed, boolean exactly, Progress progress) {
        return open(blocks, needed, exactly, SplitCache.NONE, progress);
    }

    /** The same rows, which come from the cache where it has them. */
    public ScanFiles open(
            List<FileBlocks> blocks, List<Column> needed, boolean exactly, SplitCache cache, Progress progress) {
        List<FileSplit> splits = new ArrayList<>();
        for (FileBlocks some : blocks) {
            progress.check();
            if (!some.blocks().isEmpty()) {
                splits.add(context.footers().split(some));
            }
        }
        return ScanFiles.open(context.folders(), context.footers(), splits, needed, exactly, cache, progress);
    }

    public ScanFiles openWhole(List<DataFile> files, List<Column> needed) {
        return open(files.stream().map(this::allBlocks).toList(), needed);
    }

    public FileBlocks allBlocks(DataFile file) {
        BitSet blocks = new BitSet();
        blocks.set(0, statistics(file).blocks().size());
        return new FileBlocks(file, blocks);
    }

    /** Reads all their bytes, as is worth it before rows that came from them take their place. */
    public void check(Collection<DataFile> files) {
        files.forEach(context.footers()::check);
    }

    /** Whether a reader has found any of them damaged, and none has found it whole since. It reads nothing. */
    public boolean isAnyKnownDamaged(Stream<DataFile> files) {
        return context.footers().integrity().isAnyDamaged(files);
    }

    /** Copies a file, and then throws unless the bytes that it passed on were right. */
    public void copy(DataFile file, OutputStream out) {
        Footer footer = context.footers().of(file);
        Location location = context.folders().resolve(file.path());
        context.footers().integrity().noting(() -> {
            byte[] tail = FooterChecksum.of(file).readTail(file, location);
            try (CheckedInputStream in = new CheckedInputStream(location.open(), new CRC32C())) {
                ByteStreams.limit(in, footer.bodyLength()).transferTo(out);
                DamagedFileException.checkUnaltered(file, in.getChecksum().getValue() == footer.bodyChecksum());
                out.write(tail);
                return file;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Files that are gone already are no fault. */
    public void delete(Collection<DataFile> files) {
        files.forEach(context.footers()::forget);
        context.folders()
                .delete(files.stream()
                        .map(file -> context.folders().resolve(file.path()))
                        .toList());
    }

    /**
     * At start, before any write: empties the scratch folder, and deletes the files of interrupted writes that the
     * catalog does not refer to. A finished write's files always stay, so a lost or older catalog costs no data.
     */
    public void recover(Set<String> referencedPaths) {
        context.folders().recover(referencedPaths);
    }

    /** Whether its files go when the server stops. */
    public boolean isEphemeral() {
        return context.folders().isEphemeral();
    }
}
