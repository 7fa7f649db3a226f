package dev.coppice.storage;

import dev.coppice.model.Batch;
import dev.coppice.model.Column;
import dev.coppice.model.DataFile;
import dev.coppice.model.Layout;
import dev.coppice.model.Progress;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * New files on their way into the catalog. Closing it deletes them, unless it was told that they got there or may have.
 * After a crash, {@link Storage#recover} settles it instead.
 */
public final class Write implements AutoCloseable {
    private final Storage.Parts parts;
    private final boolean durable;
    private final Queue<String> pending = new ConcurrentLinkedQueue<>();

    Write(Storage.Parts parts, boolean durable) {
        this.parts = parts;
        this.durable = durable;
    }

    /**
     * Writes rows in a layout, and syncs them. It leaves the stream open.
     *
     * @param rows in any order, with the columns {@link Layout#storedColumns}
     * @return none if there were no rows; each partition's files are in the order of their rows
     */
    public List<DataFile> add(Schema schema, Layout layout, RowStream rows, Progress progress) {
        Batch batch = rows.next();
        if (batch == null) {
            return List.of();
        }
        List<Column> columns = layout.storedColumns(schema);
        String folder = Folders.newFolder(durable);
        pending.add(folder);
        try (FileWriter files =
                        new FileWriter(parts, folder, ParquetSchema.of(columns), layout.clustering(), progress);
                Spill spill = new Spill(parts.folders());
                Arranger arranger = new Arranger(columns, layout, files, spill, parts.resources())) {
            long count = 0;
            for (; batch != null; batch = rows.next()) {
                files.check();
                arranger.add(batch);
                count += batch.size();
            }
            double total = count;
            progress.report("Writing", () -> files.rowsWritten() / total);
            arranger.finish();
            return files.finish();
        } catch (IOException e) {
            throw Disk.failure(e);
        }
    }

    /** Runs a commit that refers to the files, and keeps them. If it throws, they are {@linkplain #leavePending left}. */
    public void commit(Runnable commit) {
        try {
            commit.run();
            keep();
        } finally {
            leavePending();
        }
    }

    /** The catalog now refers to the files. Any that it was not given must be passed to {@link Storage#delete}. */
    public void keep() {
        pending.forEach(parts.folders()::unmark);
        pending.clear();
    }

    /** Nobody knows whether the commit landed, so the files stay until the next start can tell. */
    public void leavePending() {
        pending.clear();
    }

    @Override
    public void close() {
        pending.forEach(folder -> parts.folders().discard(folder, Set.of()));
        pending.clear();
    }
}
