package dev.coppice.storage.file;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.ByteBufferPositionedReadable;
import org.apache.hadoop.fs.FSInputStream;

/** Reads a local file with no buffer of its own, since its readers ask for whole pages. */
final class LocalInputStream extends FSInputStream implements ByteBufferPositionedReadable {
    private final RandomAccessFile file;
    private long position;

    LocalInputStream(File file) throws IOException {
        this.file = new RandomAccessFile(file, "r");
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = read(position, target, offset, length);
        position += Math.max(count, 0);
        return count;
    }

    /** Not through the channel, which would keep a native buffer of its largest read for each thread. */
    @Override
    public synchronized int read(long from, byte[] target, int offset, int length) throws IOException {
        file.seek(from);
        return file.read(target, offset, length);
    }

    @Override
    public int read(long from, ByteBuffer target) throws IOException {
        return file.getChannel().read(target, from);
    }

    @Override
    public void readFully(long from, ByteBuffer target) throws IOException {
        long start = from - target.position();
        while (target.hasRemaining()) {
            if (read(start + target.position(), target) < 0) {
                throw new EOFException("It ends early");
            }
        }
    }

    @Override
    public long skip(long count) {
        position += count;
        return count;
    }

    @Override
    public void seek(long to) {
        position = to;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public boolean seekToNewSource(long to) {
        return false;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
