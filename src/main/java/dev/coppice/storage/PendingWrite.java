package dev.coppice.storage;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Schema;
import dev.coppice.storage.file.LocalDisk;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.parquet.FooterChecksum;
import dev.coppice.storage.parquet.ParquetSchema;
import dev.coppice.storage.write.DataFileWriter;
import dev.coppice.storage.write.LayoutWriter;
import dev.coppice.storage.write.SpillFile;
import dev.coppice.storage.write.StorageContext;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Holds new files on their way into the catalog. Closing it deletes them, unless it was told that they got there or may have.
 * After a crash, {@link Storage#recover} settles it instead.
 */
public final class PendingWrite implements AutoCloseable {
    private final StorageContext context;
    private final boolean durable;
    private final Runnable makeRoom;
    private final Queue<String> pending = new ConcurrentLinkedQueue<>();
    private final Queue<DataFile> pendingFiles = new ConcurrentLinkedQueue<>();

    PendingWrite(StorageContext context, boolean durable, Runnable makeRoom) {
        this.context = context;
        this.durable = durable;
        this.makeRoom = makeRoom;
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
        String folder = context.folders().newFolder(durable);
        pending.add(folder);
        try (DataFileWriter files = new DataFileWriter(
                        context, folder, ParquetSchema.of(columns), layout.clustering(), progress, makeRoom);
                SpillFile spill = new SpillFile(context.folders());
                LayoutWriter layoutWriter = new LayoutWriter(columns, layout, files, spill, context.resources())) {
            long count = 0;
            for (; batch != null; batch = rows.next()) {
                files.check();
                makeRoom.run();
                layoutWriter.add(batch);
                count += batch.size();
            }
            double total = count;
            progress.report("Writing", () -> files.rowsWritten() / total);
            layoutWriter.finish();
            List<DataFile> written = files.finish();
            pendingFiles.addAll(written);
            return written;
        } catch (IOException e) {
            throw LocalDisk.failure(e);
        }
    }

    /**
     * Takes over files that other machines write, as if one {@link #add} had written them. Whatever else they leave in
     * their staging directory, as a task that is lost or repeated does, is deleted.
     */
    public List<DataFile> gather(StagingDirectory.Work work) {
        makeRoom.run();
        StagingDirectory staging = StagingDirectory.open(context, durable);
        try {
            List<DataFile> made = work.in(staging);
            return made.isEmpty() ? made : moveIn(made);
        } catch (IOException e) {
            throw LocalDisk.failure(e);
        } finally {
            staging.delete(context);
        }
    }

    private List<DataFile> moveIn(List<DataFile> made) throws IOException {
        Partitioning.checkCount(
                made.stream().map(DataFile::partition).distinct().count());
        StorageFolders folders = context.folders();
        String folder = folders.newFolder(durable);
        pending.add(folder);
        folders.create(folder);
        List<DataFile> files = new ArrayList<>();
        for (DataFile file : made) {
            DataFile moved = file.movedTo(folder + "/" + FooterChecksum.of(file).fileName(files.size()));
            folders.resolve(file.path()).renameTo(folders.resolve(moved.path()));
            // A file that this machine sees differently must fail the write, and not a later query.
            context.footers().of(moved);
            files.add(moved);
            pendingFiles.add(moved);
        }
        if (durable) {
            folders.sync(folder);
        }
        return files;
    }

    /**
     * Runs a commit that refers to the files, and keeps them. If it is refused they go when this is closed, and after
     * any other failure they are {@linkplain #leavePending left}.
     */
    public void commit(Runnable commit) {
        try {
            commit.run();
        } catch (CoppiceException refused) {
            throw refused;
        } catch (RuntimeException | Error e) {
            leavePending();
            throw e;
        }
        keep();
    }

    /** The catalog now refers to the files. Any that it was not given must be passed to {@link Storage#delete}. */
    public void keep() {
        pending.forEach(context.folders()::unmark);
        leavePending();
    }

    /** Nobody knows whether the commit landed, so the files stay until the next start can tell. */
    public void leavePending() {
        pending.clear();
        pendingFiles.clear();
    }

    @Override
    public void close() {
        pendingFiles.forEach(context.footers()::forget);
        pending.forEach(folder -> context.folders().discard(folder, Set.of()));
        leavePending();
    }
}
