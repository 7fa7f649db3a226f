package dev.coppice.catalog.store;

import static dev.coppice.catalog.store.CheckedFile.BLOCK;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.h2.store.fs.FileBaseDefault;

/**
 * A file that is only read, with whatever H2 writes to it kept in memory. H2's own read-only mode will not do, since it
 * cannot undo a large transaction that a kill cut short.
 */
final class CopyOnWriteFile extends FileBaseDefault {
    private final FileChannel file;
    private final NavigableMap<Long, byte[]> written = new TreeMap<>();
    private long size;

    CopyOnWriteFile(FileChannel file) throws IOException {
        this.file = file;
        this.size = file.size();
    }

    @Override
    public synchronized int read(ByteBuffer target, long position) throws IOException {
        if (position >= size) {
            return -1;
        }
        long start = position - position % BLOCK;
        Long next = written.ceilingKey(start);
        boolean kept = next != null && next == start;
        long end = Math.min(size, next == null ? size : kept ? start + BLOCK : next);
        int length = (int) Math.min(target.remaining(), end - position);
        if (kept) {
            target.put(Objects.requireNonNull(written.get(start)), (int) (position - start), length);
            return length;
        }
        int read = file.read(target.slice().limit(length), position);
        target.position(target.position() + Math.max(0, read));
        return read;
    }

    @Override
    public synchronized int write(ByteBuffer source, long position) {
        int length = source.remaining();
        for (long at = position; source.hasRemaining(); at += BLOCK) {
            source.get(written.computeIfAbsent(at, start -> new byte[BLOCK]));
        }
        size = Math.max(size, position + length);
        return length;
    }

    @Override
    protected synchronized void implTruncate(long newSize) {
        size = Math.min(size, newSize);
    }

    @Override
    public synchronized long size() {
        return size;
    }

    @Override
    public FileLock tryLock(long position, long length, boolean shared) throws IOException {
        return file.tryLock(position, length, true);
    }

    @Override
    protected void implCloseChannel() throws IOException {
        file.close();
    }
}
