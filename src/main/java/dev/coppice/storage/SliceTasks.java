package dev.coppice.storage;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Portions;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.FileGroup;
import dev.coppice.storage.scan.FileWatch;
import dev.coppice.storage.write.StorageContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Plans and collects the slice tasks of one query, on the server. Closing it deletes their slices. */
public final class SliceTasks implements AutoCloseable {
    private static final long SLICE_TASK_BYTES = 1L << 30;

    /** What a file costs beside its bytes, which keeps a slice task to about a thousand. */
    private static final long FILE_BYTES = 1L << 20;

    private final StorageContext context;
    private final StagingDirectory staging;
    private final FileWatch watch;

    public SliceTasks(Storage storage) {
        this.context = storage.context();
        this.watch = new FileWatch(context.footers());
        this.staging = StagingDirectory.open(context, false);
    }

    /** What {@link Storage#open} or {@link Storage#openExactly} would do, in parts that can run side by side. */
    public List<SliceTask> toOpen(List<FileBlocks> blocks, List<Column> needed, boolean exactly) {
        blocks.forEach(some -> watch.add(some.file(), context.footers().stamp(some.file())));
        return Portions.of(blocks, some -> FILE_BYTES + some.file().physicalBytes(), SLICE_TASK_BYTES).stream()
                .map(portion -> new SliceTask(staging, portion, needed, exactly))
                .toList();
    }

    /** The files for the engine, from all of one scan's slice tasks. */
    public List<FileGroup> join(List<SliceTask.Done> sliceTasks) {
        Map<SliceTask.Group, List<String>> kinds = new LinkedHashMap<>();
        for (SliceTask.Done done : sliceTasks) {
            for (SliceTask.Group group : done.groups()) {
                kinds.computeIfAbsent(
                                new SliceTask.Group(List.of(), group.columns(), group.root()), key -> new ArrayList<>())
                        .addAll(group.files());
            }
        }
        return kinds.entrySet().stream()
                .map(kind -> new SliceTask.Group(
                                kind.getValue(),
                                kind.getKey().columns(),
                                kind.getKey().root())
                        .arrived())
                .toList();
    }

    /** Runs the slice tasks and the reading of what they hand over, and throws if any of the files changed meanwhile. */
    public <T> T confirming(Supplier<T> reading) {
        T read;
        try {
            read = context.footers().integrity().noting(reading);
        } catch (CoppiceException e) {
            watch.checkUnchanged();
            throw e;
        }
        watch.checkUnchanged();
        return read;
    }

    @Override
    public void close() {
        staging.delete(context);
    }
}
