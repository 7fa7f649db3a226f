package dev.coppice.server;

import dev.coppice.bucket.ScratchFile;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * A request whose JSON can be read once there is room for it in the heap. A large body first arrives whole on the disk, so
 * its size is known and a slow client holds no room.
 */
final class AdmittedRequest extends HttpServletRequestWrapper implements AutoCloseable {
    private static final int MOST_IN_MEMORY = 256 << 10;
    private static final int SMALL_TREE_BYTES = 1 << 20;

    /** A text is held in the tree, in rows, and in the pages that they become. */
    private static final int COPIES = 5;

    private static final int BYTES_PER_NODE = 100;

    private final HeapShare share;
    private final DataDirectory directory;
    private HeapShare.Room room = HeapShare.Room.NONE;
    private @Nullable ScratchFile file;
    private @Nullable Body body;

    AdmittedRequest(HttpServletRequest request, HeapShare share, DataDirectory directory) {
        super(request);
        this.share = share;
        this.directory = directory;
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        if (body == null) {
            body = new Body(receive(super.getInputStream()));
        }
        return body;
    }

    private InputStream receive(InputStream sent) throws IOException {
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
        return new BufferedInputStream(Files.newInputStream(whole.path()));
    }

    /** About what this much JSON takes once it is parsed. */
    private static long treeBytes(byte[] json, int length) {
        long nodes = 0;
        for (int i = 0; i < length; i++) {
            nodes += json[i] == ',' || json[i] == '{' || json[i] == '[' ? 1 : 0;
        }
        return (long) COPIES * length + BYTES_PER_NODE * nodes;
    }

    private void takeRoom(long bytes) {
        if (bytes > SMALL_TREE_BYTES) {
            room = share.take(bytes, new Progress());
        }
    }

    void leaveRoom() {
        room.close();
        room = HeapShare.Room.NONE;
    }

    @Override
    public void close() throws IOException {
        leaveRoom();
        if (body != null) {
            body.source.close();
        }
        if (file != null) {
            file.close();
        }
    }

    private static final class Body extends ServletInputStream {
        private final InputStream source;
        private boolean finished;

        Body(InputStream source) {
            this.source = source;
        }

        @Override
        public int read() throws IOException {
            int next = source.read();
            finished = next < 0;
            return next;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = source.read(buffer, offset, length);
            finished = count < 0;
            return count;
        }

        @Override
        public boolean isFinished() {
            return finished;
        }

        @Override
        public boolean isReady() {
            return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
            throw new IllegalStateException("The API reads requests by blocking");
        }
    }
}
