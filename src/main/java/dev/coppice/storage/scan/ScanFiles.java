package dev.coppice.storage.scan;

import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileGroup;
import dev.coppice.storage.file.LocalDisk;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.footer.FileIntegrity;
import dev.coppice.storage.footer.FileSchema;
import dev.coppice.storage.footer.FileSplit;
import dev.coppice.storage.footer.FooterStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** Gives an engine one scan's input: for each set of files with the same columns, the files, a slice of them, or cached rows. */
public final class ScanFiles implements AutoCloseable {
    /** Decoding a compressed byte takes DuckDB about this many times as long as copying it takes us. */
    private static final int DECODING_COST = 3;

    /** What DuckDB spends on each further file, as bytes that we could have copied. */
    private static final int FILE_COST = 96 << 10;

    /** The same for making, reading and deleting one more file. */
    private static final int SLICE_COST = 48 << 10;

    /** Past this, the engine's threads do better than our one. */
    private static final long LARGEST_SLICE = 256 << 20;

    /** From here on, checking is shared out among the processors, as the engine's reading is. */
    private static final long PARALLEL_BYTES = 8 << 20;

    /** A failing disk leaves no trace in a file's times, so a reading that took this long has its pages checked again. */
    private static final Duration LONG_READING = Duration.ofSeconds(1);

    private record Kind(FileSchema schema, Location root) {}

    /** Files that the engine reads by itself. */
    private record Whole(List<FileSplit> splits, List<FileSchema.Field> fields, long bytes) {}

    private final StorageFolders folders;
    private final FileIntegrity integrity;
    private final FileWatch watch;
    private final Progress progress;
    private final List<FileGroup> groups = new ArrayList<>();
    private final List<Whole> wholes = new ArrayList<>();
    private final List<Location> slices = new ArrayList<>();
    private long checkedAtNanos;
    private long bytesRead;

    private ScanFiles(StorageFolders folders, FooterStore footers, Progress progress) {
        this.progress = progress;
        this.folders = folders;
        this.integrity = footers.integrity();
        this.watch = new FileWatch(footers);
    }

    /** @param exactly whether other rows than the splits' must be left out, even where that does not pay */
    public static ScanFiles open(
            StorageFolders folders,
            FooterStore footers,
            List<FileSplit> splits,
            List<Column> needed,
            boolean exactly,
            SplitCache cache,
            Progress progress) {
        Map<Kind, List<FileSplit>> kinds = new LinkedHashMap<>();
        for (FileSplit split : splits) {
            Kind kind = new Kind(
                    split.footer().schema(), folders.rootOf(split.file().path()));
            kinds.computeIfAbsent(kind, key -> new ArrayList<>()).add(split);
        }
        ScanFiles scanFiles = new ScanFiles(folders, footers, progress);
        try {
            return scanFiles.integrity.noting(() -> {
                kinds.forEach((kind, alike) -> scanFiles.add(kind, alike, needed, exactly, cache));
                scanFiles.checkPages();
                return scanFiles;
            });
        } catch (RuntimeException e) {
            scanFiles.close();
            throw e;
        }
    }

    /** The cache does not change how many bytes count as read. */
    private void add(Kind kind, List<FileSplit> splits, List<Column> needed, boolean exactly, SplitCache cache) {
        Set<Integer> ids = needed.stream().map(Column::id).collect(Collectors.toSet());
        List<FileSchema.Field> fields = kind.schema.fields().stream()
                .filter(field -> ids.contains(field.column().id()))
                .toList();
        long wholeBytes = wholeBytes(splits, fields);
        if (ids.contains(Column.FILE_NAME.id()) || ids.contains(Column.FILE_ROW.id())) {
            bytesRead += wholeBytes;
            addWhole(kind, splits, fields);
            return;
        }
        List<FileSchema.Field> copied = fields.isEmpty() ? List.of(smallestField(splits.get(0))) : fields;
        long sliceBytes = new Slice(splits, copied).bytes();
        boolean required = exactly && !splits.stream().allMatch(FileSplit::isWhole);
        boolean sliced = required || pays(sliceBytes, wholeBytes, splits.size());
        bytesRead += sliced ? sliceBytes : wholeBytes;
        List<FileSplit> rest = addCached(
                sliced ? splits : splits.stream().map(FileSplit::whole).toList(), fields, cache);
        if (!rest.isEmpty() && !(sliced && addSlice(new Slice(rest, copied), required))) {
            addWhole(kind, rest, fields);
        }
    }

    private static long wholeBytes(List<FileSplit> splits, List<FileSchema.Field> fields) {
        long bytes = 0;
        for (FileSplit split : splits) {
            for (FileSchema.Field field : fields) {
                bytes += split.footer().physicalBytes(field.column());
            }
        }
        return bytes;
    }

    /** Gives the splits that the cache lacks. */
    private List<FileSplit> addCached(List<FileSplit> splits, List<FileSchema.Field> fields, SplitCache cache) {
        Optional<SplitCache.Hit> hit =
                cache.find(splits, fields.stream().map(FileSchema.Field::column).toList());
        hit.ifPresent(found -> groups.add(found.group()));
        return hit.map(SplitCache.Hit::missed).orElse(splits);
    }

    private void addWhole(Kind kind, List<FileSplit> splits, List<FileSchema.Field> fields) {
        splits.forEach(split -> watch.add(split.file(), split.stamp()));
        wholes.add(new Whole(splits, fields, wholeBytes(splits, fields)));
        groups.add(new FileGroup(
                splits.stream().map(split -> split.location().localPath()).toList(),
                kind.schema.columns(),
                kind.root.localPath()));
    }

    /** A file needs one column to have rows. */
    private static FileSchema.Field smallestField(FileSplit split) {
        return Collections.min(
                split.footer().schema().fields(),
                Comparator.comparingLong(field -> split.footer().physicalBytes(field.column())));
    }

    private static boolean pays(long sliceBytes, long wholeBytes, int files) {
        long saved = DECODING_COST * Math.max(0, wholeBytes - sliceBytes) + (files - 1L) * FILE_COST;
        return sliceBytes <= LARGEST_SLICE && saved > sliceBytes + SLICE_COST;
    }

    /** False if it could not be written. On a full disk the files themselves will do, unless it is required. */
    private boolean addSlice(Slice slice, boolean required) {
        try {
            write(slice);
            return true;
        } catch (IOException e) {
            if (required) {
                throw LocalDisk.failure(e);
            }
            return false;
        }
    }

    private void write(Slice slice) throws IOException {
        Location file = folders.temporaryFile("parquet");
        try {
            CRC32C checksum = new CRC32C();
            try (OutputStream out = new CheckedOutputStream(file.create(), checksum)) {
                slice.writeTo(out);
            }
            watch.addSlice(file, (int) checksum.getValue());
            slices.add(file);
        } catch (IOException | RuntimeException e) {
            folders.delete(file);
            throw e;
        }
        Path path = file.localPath();
        groups.add(new FileGroup(List.of(path), slice.columns(), path.getRoot()));
    }

    private void checkPages() {
        for (Whole whole : wholes) {
            int[] leaves = Slice.leavesOf(whole.fields);
            (whole.bytes < PARALLEL_BYTES ? whole.splits.stream() : whole.splits.parallelStream()).forEach(split -> {
                progress.check();
                split.check(leaves);
            });
        }
        checkedAtNanos = System.nanoTime();
    }

    /** Throws if the engine may have read other bytes than those that were checked. Its rows count only after this. */
    public void confirm() {
        watch.checkUnchanged();
        if (System.nanoTime() - checkedAtNanos >= LONG_READING.toNanos()) {
            integrity.noting(() -> {
                checkPages();
                return this;
            });
        }
    }

    /** Rows keep the order that their files were given in, within each group. */
    public List<FileGroup> groups() {
        return List.copyOf(groups);
    }

    /** Whether the engine gets only the blocks that were asked for, and none of the files themselves. */
    public boolean isSliced() {
        return wholes.isEmpty();
    }

    /** The compressed size in Parquet of the needed columns in what the engine is handed. */
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close() {
        slices.forEach(folders::delete);
        slices.clear();
    }
}
