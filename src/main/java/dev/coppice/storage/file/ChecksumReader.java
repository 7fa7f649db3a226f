package dev.coppice.storage.file;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataInputStream;

/** Takes the checksums of consecutive parts of a file. A thread uses one at a time. */
public final class ChecksumReader implements Closeable {
    /** Outside the heap, which saves a copy, and small enough to stay in a processor's cache. */
    private static final ThreadLocal<ByteBuffer> BUFFER =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(64 << 10));

    private final FSDataInputStream file;
    private final Consumer<ByteBuffer> listener;
    private final ByteBuffer buffer = BUFFER.get();
    private long position;
    private long end;

    /** @param listener is shown all that is read */
    public ChecksumReader(Location location, Consumer<ByteBuffer> listener) throws IOException {
        this.file = location.open();
        this.listener = listener;
    }

    public void select(long start, long length) {
        position = start;
        end = start + length;
        buffer.limit(0);
    }

    /** The checksum of the selected bytes from where the last call stopped. */
    public int upTo(long stop) throws IOException {
        CRC32C part = new CRC32C();
        while (position < stop) {
            if (!buffer.hasRemaining()) {
                buffer.clear().limit((int) Math.min(buffer.capacity(), end - position));
                if (file.read(position, buffer) <= 0) {
                    throw new EOFException("It ends early");
                }
                listener.accept(buffer.flip().duplicate());
            }
            int filled = buffer.limit();
            int length = (int) Math.min(stop - position, buffer.remaining());
            part.update(buffer.limit(buffer.position() + length));
            buffer.limit(filled);
            position += length;
        }
        return (int) part.getValue();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
