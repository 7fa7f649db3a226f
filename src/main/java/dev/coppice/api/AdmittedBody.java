package dev.coppice.api;

import dev.coppice.bucket.ScratchFile;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a request's body until there is room for it in the heap. A large body first arrives whole on the disk, so
 * its size is known and a slow client holds no room. Small ones never wait.
 */
public final class AdmittedBody implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final HeapShare REQUESTS = new HeapShare("large requests", 4, LONGEST_WAIT);
    private static final HeapShare FORMS = new HeapShare("large forms", 8, LONGEST_WAIT);

    private static final int MOST_IN_MEMORY = 256 << 10;
    private static final int SMALL_TREE_BYTES = 1 << 20;
    private static final int BYTES_PER_NODE = 100;

    private final HeapShare share;
    private final int copies;
    private final DataDirectory directory;
    private HeapShare.Room room = HeapShare.Room.NONE;
    private @Nullable ScratchFile file;
    private @Nullable InputStream stored;

    private AdmittedBody(HeapShare share, int copies, DataDirectory directory) {
        this.share = share;
        this.copies = copies;
        this.directory = directory;
    }

    /** A text is held in the tree, in rows, and in the pages that they become. */
    public static AdmittedBody ofJson(DataDirectory directory) {
        return new AdmittedBody(REQUESTS, 5, directory);
    }

    /** It is held as bytes, as characters, as strings, and then in use. */
    public static AdmittedBody ofForm(DataDirectory directory) {
        return new AdmittedBody(FORMS, 8, directory);
    }

    /** Reads all that is sent, waits for room, and gives it back. Call it once. */
    public InputStream receive(InputStream sent) throws IOException {
        byte[] head = sent.readNBytes(MOST_IN_MEMORY);
        if (head.length < MOST_IN_MEMORY) {
            takeRoom(treeBytes(head, head.length));
            return new ByteArrayInputStream(head);
        }
        ScratchFile whole = new ScratchFile(directory);
        file = whole;
        long treeBytes = 0;
        for (int count = head.length; count > 0; count = sent.readNBytes(head, 0, head.length)) {
            treeBytes += treeBytes(head, count);
            whole.append(new ByteArrayInputStream(head, 0, count));
        }
        takeRoom(treeBytes);
        stored = new BufferedInputStream(Files.newInputStream(whole.path()));
        return stored;
    }

    /** About what this much takes once it is parsed. */
    private long treeBytes(byte[] text, int length) {
        long nodes = 0;
        for (int i = 0; i < length; i++) {
            nodes += text[i] == ',' || text[i] == '{' || text[i] == '[' ? 1 : 0;
        }
        return (long) copies * length + BYTES_PER_NODE * nodes;
    }

    private void takeRoom(long bytes) {
        if (bytes > SMALL_TREE_BYTES) {
            room = share.take(bytes, new Progress());
        }
    }

    public void leaveRoom() {
        room.close();
        room = HeapShare.Room.NONE;
    }

    @Override
    public void close() throws IOException {
        leaveRoom();
        if (stored != null) {
            stored.close();
        }
        if (file != null) {
            file.close();
        }
    }
}
