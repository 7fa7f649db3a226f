package dev.coppice.storage;

import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.FileGroup;
import dev.coppice.model.Portions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The server's side of the handoffs that other machines make for one query. Closing it deletes their slices. */
public final class Errands implements AutoCloseable {
    private static final long ERRAND_BYTES = 1L << 30;

    /** What a file costs beside its bytes, which keeps an errand to about a thousand. */
    private static final long FILE_BYTES = 1L << 20;

    private final StorageContext context;
    private final Workshop workshop;
    private final Watch watch;

    public Errands(Storage storage) {
        this.context = storage.context();
        this.watch = new Watch(context.footers());
        this.workshop = Workshop.open(context, false);
    }

    /** What {@link Storage#open} or {@link Storage#openExactly} would do, in parts that can run side by side. */
    public List<Errand> toOpen(List<FileBlocks> blocks, List<Column> needed, boolean exactly) {
        blocks.forEach(some -> watch.add(some.file(), context.footers().stamp(some.file())));
        return Portions.of(blocks, some -> FILE_BYTES + some.file().physicalBytes(), ERRAND_BYTES).stream()
                .map(portion -> new Errand(workshop, portion, needed, exactly))
                .toList();
    }

    /** The files for the engine, from all of one scan's errands. */
    public List<FileGroup> join(List<Errand.Done> errands) {
        Map<Errand.Group, List<String>> kinds = new LinkedHashMap<>();
        for (Errand.Done done : errands) {
            for (Errand.Group group : done.groups()) {
                kinds.computeIfAbsent(
                                new Errand.Group(List.of(), group.columns(), group.root()), key -> new ArrayList<>())
                        .addAll(group.files());
            }
        }
        return kinds.entrySet().stream()
                .map(kind -> new Errand.Group(
                                kind.getValue(),
                                kind.getKey().columns(),
                                kind.getKey().root())
                        .arrived())
                .toList();
    }

    /** Runs the errands and the reading of what they hand over, and throws if any of the files changed meanwhile. */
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
        workshop.delete(context);
    }
}
