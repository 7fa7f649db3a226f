package dev.coppice.storage.write;

import dev.coppice.common.Threads;
import dev.coppice.storage.parquet.FileShape;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Holds the memory and the threads that all writes share. */
public final class WriteResources {
    /** Syncs mostly wait, and a file system commits those that wait together as one. */
    private static final int SYNC_THREADS = 16;

    /** However many writes there are, each may hold this part of the whole, so that its spills are not tiny. */
    private static final int SMALLEST_SHARE = 64;

    /** Rows are sorted in memory up to this part of the whole. */
    private static final int SORTS_A_LIMIT = 8;

    private final long bufferLimit;
    private final AtomicLong buffered = new AtomicLong();
    private final AtomicInteger writes = new AtomicInteger();
    private final Semaphore filesInMemory;
    private final Semaphore sorts;
    private final Executor encoders;
    private final Executor syncers = Threads.pool("sync", SYNC_THREADS);

    /** A third of the heap is for waiting rows, and at most a quarter for the files that are being encoded. */
    public static WriteResources forHeap(long heapBytes) {
        int processors = Runtime.getRuntime().availableProcessors();
        long files = heapBytes / 4 / (2L * FileShape.MAX_BYTES);
        return new WriteResources(
                Math.min(heapBytes / 3, 1L << 30), (int) Math.max(1, Math.min(files, processors + 1)));
    }

    public WriteResources(long bufferLimit, int files) {
        this.bufferLimit = bufferLimit;
        this.filesInMemory = new Semaphore(files, true);
        this.sorts = new Semaphore(Math.max(1, files / 2), true);
        this.encoders =
                Threads.pool("encode", Math.min(files, Runtime.getRuntime().availableProcessors()));
    }

    interface Input<T> {
        T take() throws IOException;
    }

    /** Starts work on up to a file's worth of rows. It takes them, on this thread, only once there is memory to work in. */
    <T, R> CompletableFuture<R> encode(Input<T> rows, Function<T, R> work) throws IOException {
        filesInMemory.acquireUninterruptibly();
        try {
            T taken = rows.take();
            return CompletableFuture.supplyAsync(() -> work.apply(taken), encoders)
                    .whenComplete((done, error) -> filesInMemory.release());
        } catch (IOException | RuntimeException | Error e) {
            filesInMemory.release();
            throw e;
        }
    }

    /** How much of a partition is sorted at once. */
    long sortBytes() {
        return Math.min(FileShape.MAX_BYTES, bufferLimit / SORTS_A_LIMIT);
    }

    /** One permit for each such sort. Its holder may go on to wait in {@link #encode}, but never the reverse. */
    Semaphore sorts() {
        return sorts;
    }

    Executor syncers() {
        return syncers;
    }

    Share share() {
        writes.incrementAndGet();
        return new Share();
    }

    /** One write's part of the memory for waiting rows. */
    final class Share implements AutoCloseable {
        private long held;

        void add(long bytes) {
            held += bytes;
            buffered.addAndGet(bytes);
        }

        boolean isExceeded() {
            return held > bufferLimit / SMALLEST_SHARE
                    && (held > bufferLimit / writes.get() || buffered.get() > bufferLimit);
        }

        @Override
        public void close() {
            add(-held);
            writes.decrementAndGet();
        }
    }
}
