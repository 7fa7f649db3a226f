package dev.coppice.storage.write;

import com.google.common.base.MoreObjects;
import com.google.common.base.Throwables;
import dev.coppice.common.Progress;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.PartitionId;
import dev.coppice.storage.file.LocalDisk;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.footer.Footer;
import dev.coppice.storage.parquet.FileEncoder;
import dev.coppice.storage.parquet.FooterChecksum;
import dev.coppice.storage.parquet.ParquetSchema;
import dev.coppice.storage.parquet.RowSelection;
import dev.coppice.storage.parquet.Segment;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Encodes, writes and syncs the files of one folder, several at a time. */
public final class DataFileWriter implements AutoCloseable {
    private static final int TINY_BYTES = 256 << 10;

    private final StorageContext context;
    private final String folder;
    private final ParquetSchema schema;
    private final List<Integer> sortedBy;
    private final Progress progress;
    private final Runnable makeRoom;
    private final Instant written;
    private final List<CompletableFuture<DataFile>> files = new ArrayList<>();
    private final AtomicLong rowsWritten = new AtomicLong();
    private volatile @Nullable Throwable failure;

    public DataFileWriter(
            StorageContext context,
            String folder,
            ParquetSchema schema,
            List<Integer> sortedBy,
            Progress progress,
            Runnable makeRoom) {
        this.context = context;
        this.folder = folder;
        this.schema = schema;
        this.sortedBy = sortedBy;
        this.progress = progress;
        this.makeRoom = makeRoom;
        this.written = context.clock().instant();
    }

    /**
     * Starts on a file, and empties the buffer.
     *
     * @param keys the columns to sort them by first; none if they are in order
     */
    void write(PartitionId partition, SpillableBuffer buffer, List<Integer> keys) throws IOException {
        int number = nextNumber();
        CompletableFuture<DataFile> file =
                context.resources().encode(buffer::take, segments -> encode(number, partition, segments, keys));
        if (StorageFolders.isDurable(folder)) {
            file = file.thenApplyAsync(this::sync, context.resources().syncers());
        }
        files.add(file.whenComplete((done, error) -> {
            if (error != null) {
                failure = MoreObjects.firstNonNull(error.getCause(), error);
            }
        }));
    }

    static boolean isTiny(SpillableBuffer buffer) {
        return buffer.rows() > 0 && buffer.weight() < TINY_BYTES;
    }

    /** On this thread, so that a small insert or result does not queue behind a large load. */
    void writeTiny(PartitionId partition, SpillableBuffer buffer, List<Integer> keys) throws IOException {
        DataFile file = encode(nextNumber(), partition, buffer.take(), keys);
        files.add(CompletableFuture.completedFuture(StorageFolders.isDurable(folder) ? sync(file) : file));
    }

    private int nextNumber() throws IOException {
        check();
        makeRoom.run();
        if (files.isEmpty()) {
            context.folders().create(folder);
        }
        return files.size();
    }

    private DataFile encode(int number, PartitionId partition, List<Segment> segments, List<Integer> keys) {
        progress.check();
        RowSelection rows = RowSelection.of(segments).sortedByColumns(keys);
        try {
            Location unsealed = context.folders().resolve(folder + "/" + number);
            FileEncoder.Encoded encoded;
            try (OutputStream out = unsealed.create()) {
                encoded = FileEncoder.encode(schema, rows, !sortedBy.isEmpty(), out);
            }
            String path = folder + "/" + FooterChecksum.of(encoded.tail()).fileName(number);
            unsealed.renameTo(context.folders().resolve(path));
            Footer footer = new Footer(encoded.tail(), encoded.length());
            context.footers().add(path, footer);
            rowsWritten.addAndGet(rows.size());
            return new DataFile(
                    path,
                    partition,
                    rows.size(),
                    encoded.length(),
                    footer.logicalBytes(),
                    written,
                    sortedBy,
                    rows.largeValues(schema.columns()));
        } catch (IOException e) {
            throw LocalDisk.failure(e);
        }
    }

    private DataFile sync(DataFile file) {
        try {
            context.folders().disk().syncFile(context.folders().resolve(file.path()));
            return file;
        } catch (IOException e) {
            throw LocalDisk.failure(e);
        }
    }

    public long rowsWritten() {
        return rowsWritten.get();
    }

    /** Throws if a file has failed, or if the work was asked to stop. */
    public void check() {
        progress.check();
        Throwable error = failure;
        if (error != null) {
            Throwables.throwIfUnchecked(error);
            throw new IllegalStateException(error);
        }
    }

    /** The files in the order that they were started in, once all are on disk. */
    public List<DataFile> finish() throws IOException {
        close();
        check();
        if (!files.isEmpty() && StorageFolders.isDurable(folder)) {
            context.folders().sync(folder);
        }
        return files.stream().map(CompletableFuture::join).toList();
    }

    /** Waits for the files under way, so that none appears after its folder is deleted. */
    @Override
    public void close() {
        files.forEach(file -> file.handle((done, error) -> done).join());
    }
}
