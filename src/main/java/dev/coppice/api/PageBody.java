package dev.coppice.api;

import dev.coppice.common.HeapShare;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A page of rows, held back until it is whole so that a failure can still be sent in its place. While other pages fill
 * their share of the heap it ends early, and a row too large to hold is sent as it is written.
 */
final class PageBody extends OutputStream {
    private static final HeapShare PAGES = new HeapShare("large pages", 6, Duration.ZERO);
    private static final int SMALL_BYTES = 256 << 10;
    private static final int LARGE_BYTES = 10 << 20;

    /** A buffer doubles as it grows, and is copied then. */
    private static final int COPIES = 3;

    /** The engine takes tens of megabytes to read a long page, and more of them at once would be no faster. */
    private static final Semaphore TURNS =
            new Semaphore(2 * Runtime.getRuntime().availableProcessors(), true);

    private static final int FEW_ROWS = 2048;

    private final HttpServletResponse response;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream(1 << 14);
    private HeapShare.@Nullable Room room;
    private boolean hasTurn;
    private boolean isSending;

    PageBody(HttpServletResponse response, long rows) {
        this.response = response;
        this.hasTurn = rows > FEW_ROWS;
        if (hasTurn) {
            TURNS.acquireUninterruptibly();
        }
    }

    boolean isFull() {
        return isSending || held.size() >= limit(held.size());
    }

    private int limit(int wanted) {
        if (wanted >= SMALL_BYTES && room == null) {
            room = PAGES.takeIfFree((long) COPIES * LARGE_BYTES).orElse(null);
        }
        return room == null ? SMALL_BYTES : LARGE_BYTES;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        int size = held.size() + length;
        if (!isSending && size > limit(size) / 2 * 3) {
            sendHeld();
        }
        (isSending ? response.getOutputStream() : held).write(bytes, offset, length);
    }

    void finish() throws IOException {
        if (!isSending) {
            response.setContentLength(held.size());
            sendHeld();
        }
    }

    private void sendHeld() throws IOException {
        isSending = true;
        endTurn();
        response.setContentType(Wire.CONTENT_TYPE);
        held.writeTo(response.getOutputStream());
    }

    private void endTurn() {
        if (hasTurn) {
            hasTurn = false;
            TURNS.release();
        }
    }

    @Override
    public void close() {
        endTurn();
        if (room != null) {
            room.close();
            room = null;
        }
    }
}
