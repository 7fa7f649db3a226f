package dev.coppice.format.typed;

import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import java.time.Duration;

/** One reader's part of the heap that all readers of Avro and ORC share, so that large files take turns. */
public final class ReaderRoom implements AutoCloseable {
    private static final int PARTS_OF_HEAP = 3;

    /** What they have together. */
    public static final long ALL_BYTES = Runtime.getRuntime().maxMemory() / PARTS_OF_HEAP;

    private static final HeapShare SHARE =
            new HeapShare("large Avro and ORC files", PARTS_OF_HEAP, Duration.ofMinutes(10));

    private final Progress progress;
    private HeapShare.Room room = HeapShare.Room.NONE;
    private long bytes;

    public ReaderRoom(Progress progress) {
        this.progress = progress;
    }

    /** It gives up what it had before it waits for more, so the reader must hold little meanwhile. */
    public void growTo(long wanted) {
        if (wanted > bytes) {
            close();
            room = SHARE.take(wanted, progress);
            bytes = wanted;
        }
    }

    @Override
    public void close() {
        room.close();
        room = HeapShare.Room.NONE;
        bytes = 0;
    }
}
