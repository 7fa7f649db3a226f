package dev.coppice.catalog.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/** A file system for H2 that calls a test before each step that changes the disk. A write takes two, so it can tear. */
public final class WatchedFiles extends FilePathWrapper {
    /** Not a constant, so that using it registers the file system. H2 takes an unknown one for a folder's name. */
    static final String NAME = register();

    private static final int PAGE = 4096;
    private static volatile Watcher watcher = () -> {};

    private static String register() {
        FilePath files = new WatchedFiles();
        FilePath.register(files);
        return files.getScheme();
    }

    interface Watcher {
        void beforeStep() throws IOException;
    }

    static void watch(Watcher next) {
        watcher = next;
    }

    static void stopWatching() {
        watch(() -> {});
    }

    @Override
    public String getScheme() {
        return "watched";
    }

    @Override
    public FileChannel open(String mode) throws IOException {
        return new Channel(getBase().open(mode));
    }

    private static final class Channel extends FileBaseDefault {
        private final FileChannel file;

        Channel(FileChannel file) {
            this.file = file;
        }

        @Override
        public int read(ByteBuffer target, long position) throws IOException {
            return file.read(target, position);
        }

        @Override
        public int write(ByteBuffer source, long position) throws IOException {
            int length = source.remaining();
            int half = length / 2 / PAGE * PAGE;
            if (half > 0) {
                watcher.beforeStep();
                file.write(source.slice().limit(half), position);
            }
            watcher.beforeStep();
            return half + file.write(source.position(source.position() + half), position + half);
        }

        @Override
        protected void implTruncate(long size) throws IOException {
            watcher.beforeStep();
            file.truncate(size);
        }

        @Override
        public void force(boolean metadata) throws IOException {
            watcher.beforeStep();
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
