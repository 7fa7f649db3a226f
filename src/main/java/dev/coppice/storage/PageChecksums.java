package dev.coppice.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.parquet.format.PageLocation;

/**
 * A checksum of each page of a file, taken while the whole was checked. Parquet's own leave out the page's header, and
 * are slow to get at.
 */
final class PageChecksums {
    /** In place of a block's number. */
    static final int DICTIONARY = -1;

    private static final int READ_SIZE = 1 << 16;

    private final int[][] pages;
    private final long body;

    /** Reads the file from its start up to its tail. */
    PageChecksums(InputStream file, Footer footer) throws IOException {
        Reader reader = new Reader(file);
        pages = new int
                [footer.schema().fields().stream()
                        .mapToInt(FileSchema.Field::endLeaf)
                        .max()
                        .orElse(0)][];
        for (int leaf = 0; leaf < pages.length; leaf++) {
            Chunk chunk = footer.chunk(leaf);
            List<PageLocation> places = chunk.offsetIndex().page_locations;
            reader.upTo(chunk.start());
            pages[leaf] = new int[places.size() + 1];
            for (int block = 0; block < places.size(); block++) {
                pages[leaf][block] = reader.upTo(places.get(block).offset);
            }
            pages[leaf][places.size()] = reader.upTo((long) chunk.start() + chunk.length());
        }
        reader.upTo(footer.bodyLength());
        body = reader.whole.getValue();
    }

    long body() {
        return body;
    }

    boolean matches(int leaf, int block, byte[] bytes, int from, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, from, length);
        return (int) checksum.getValue() == pages[leaf][block + 1];
    }

    private static final class Reader {
        private final InputStream file;
        private final byte[] buffer = new byte[READ_SIZE];
        private final CRC32C whole = new CRC32C();
        private long position;
        private int used;
        private int filled;

        Reader(InputStream file) {
            this.file = file;
        }

        /** The checksum of the bytes since the last call. */
        int upTo(long end) throws IOException {
            CRC32C part = new CRC32C();
            while (position < end) {
                if (used == filled) {
                    used = 0;
                    filled = file.read(buffer);
                    if (filled < 0) {
                        throw new EOFException();
                    }
                }
                int length = (int) Math.min(end - position, filled - used);
                part.update(buffer, used, length);
                whole.update(buffer, used, length);
                used += length;
                position += length;
            }
            return (int) part.getValue();
        }
    }
}
