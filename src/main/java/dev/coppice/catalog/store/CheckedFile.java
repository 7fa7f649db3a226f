package dev.coppice.catalog.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.h2.store.fs.FileBaseDefault;

/**
 * The bytes of the catalog's file while the server runs. Each block must read as it was last written, or else as it was
 * first read, which for all that H2 uses is when the {@link CatalogDigest} is checked.
 */
final class CheckedFile {
    /** H2 writes only whole ones. */
    static final int BLOCK = 4096;

    private static final int PROBE_BYTES = 16 * BLOCK;

    private final Path path;
    private final boolean durable;
    private final BitSet known = new BitSet();
    private int[] checksums = new int[0];
    private volatile boolean altered;
    private volatile boolean dryRun = true;

    CheckedFile(Path path) {
        this(path, true);
    }

    /** @param durable whether H2's syncs reach the disk */
    CheckedFile(Path path, boolean durable) {
        this.path = path;
        this.durable = durable;
    }

    Path path() {
        return path;
    }

    /** Whether a block has been found changed, or the file has been cut short or deleted. */
    synchronized boolean isDamaged() {
        return altered || path.toFile().length() < (long) known.length() * BLOCK;
    }

    boolean isDryRun() {
        return dryRun;
    }

    /** Whether the channels that are opened from now on leave the file as it is. */
    void setDryRun(boolean dryRun) {
        this.dryRun = dryRun;
    }

    FileChannel open() throws IOException {
        if (isDamaged()) {
            throw damage();
        }
        return dryRun
                ? new CopyOnWriteFile(new Channel(FileChannel.open(path)))
                : new Channel(FileChannel.open(path, READ, WRITE, CREATE));
    }

    /** No channel may be open. */
    synchronized void replaceWith(Path other) throws IOException {
        Files.move(other, path, StandardCopyOption.ATOMIC_MOVE);
        known.clear();
        // Windows cannot open a folder, and journals its entries anyway.
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel folder = FileChannel.open(Objects.requireNonNull(path.getParent()))) {
                folder.force(true);
            }
        }
    }

    /** Throws unless the file can grow. H2 must not be writing. */
    void probe() throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            long size = file.size();
            try {
                writeFully(file, ByteBuffer.allocate(PROBE_BYTES), size);
                file.force(false);
            } finally {
                file.truncate(size);
            }
        }
    }

    private static IOException damage() {
        return new IOException("The catalog's file is damaged");
    }

    private static void writeFully(FileChannel file, ByteBuffer source, long position) throws IOException {
        for (long at = position; source.hasRemaining(); ) {
            at += file.write(source, at);
        }
    }

    private synchronized int read(FileChannel file, ByteBuffer target, long position) throws IOException {
        int first = (int) (position / BLOCK);
        int skipped = (int) (position % BLOCK);
        ByteBuffer blocks = ByteBuffer.allocate((skipped + target.remaining() + BLOCK - 1) / BLOCK * BLOCK);
        for (int read = 0; read >= 0 && blocks.hasRemaining(); ) {
            read = file.read(blocks, (long) first * BLOCK + blocks.position());
        }
        blocks.flip();
        for (int block = 0; block < blocks.limit() / BLOCK; block++) {
            int checksum = checksum(blocks, block);
            if (known.get(first + block) && checksums[first + block] != checksum) {
                altered = true;
                throw damage();
            }
            remember(first + block, checksum);
        }
        if (blocks.limit() <= skipped) {
            return -1;
        }
        int length = Math.min(blocks.limit() - skipped, target.remaining());
        target.put(blocks.slice(skipped, length));
        return length;
    }

    private synchronized int write(FileChannel file, ByteBuffer source, long position) throws IOException {
        int first = (int) (position / BLOCK);
        ByteBuffer blocks = source.slice();
        // A write that fails may have changed any of them.
        known.clear(first, first + blocks.limit() / BLOCK);
        writeFully(file, source, position);
        for (int block = 0; block < blocks.limit() / BLOCK; block++) {
            remember(first + block, checksum(blocks, block));
        }
        return blocks.limit();
    }

    private synchronized void truncate(FileChannel file, long size) throws IOException {
        known.clear((int) (size / BLOCK), Integer.MAX_VALUE);
        file.truncate(size);
    }

    private void remember(int block, int checksum) {
        if (block >= checksums.length) {
            checksums = Arrays.copyOf(checksums, 2 * block + 1);
        }
        checksums[block] = checksum;
        known.set(block);
    }

    private static int checksum(ByteBuffer blocks, int block) {
        CRC32C checksum = new CRC32C();
        checksum.update(blocks.slice(block * BLOCK, BLOCK));
        return (int) checksum.getValue();
    }

    private final class Channel extends FileBaseDefault {
        private final FileChannel file;

        Channel(FileChannel file) {
            this.file = file;
        }

        @Override
        public int read(ByteBuffer target, long position) throws IOException {
            return CheckedFile.this.read(file, target, position);
        }

        @Override
        public int write(ByteBuffer source, long position) throws IOException {
            return CheckedFile.this.write(file, source, position);
        }

        @Override
        protected void implTruncate(long size) throws IOException {
            CheckedFile.this.truncate(file, size);
        }

        @Override
        public void force(boolean metadata) throws IOException {
            if (durable) {
                file.force(metadata);
            }
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public FileLock tryLock(long position, long size, boolean shared) throws IOException {
            return file.tryLock(position, size, shared);
        }

        @Override
        protected void implCloseChannel() throws IOException {
            file.close();
        }
    }
}
