package dev.coppice.storage.scan;

import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.footer.ChunkIndex;
import dev.coppice.storage.footer.FileSplit;
import dev.coppice.storage.footer.PageChecksums;
import dev.coppice.storage.parquet.PageBytes;
import java.io.Closeable;
import java.io.IOException;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataInputStream;

/** Reads a split's compressed pages from its file, and checks each. */
final class SplitPageReader implements Closeable {
    private final FileSplit split;
    private final FSDataInputStream file;

    SplitPageReader(FileSplit split) {
        this.split = split;
        try {
            this.file = split.location().open();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    FileSplit split() {
        return split;
    }

    /** Each leaf's dictionary page, which is empty if it has none. */
    byte[][] dictionaries(int[] leaves) {
        byte[][] pages = new byte[leaves.length][];
        for (int i = 0; i < leaves.length; i++) {
            ChunkIndex chunk = split.footer().chunk(leaves[i]);
            pages[i] = new byte[chunk.dictionaryLength()];
            if (pages[i].length > 0) {
                read(chunk.start(), pages[i], 0, pages[i].length);
                check(leaves[i], PageChecksums.DICTIONARY, pages[i], 0, pages[i].length);
            }
        }
        return pages;
    }

    /** Returns their length. */
    int copyPages(int leaf, PageBytes target) {
        ChunkIndex chunk = split.footer().chunk(leaf);
        int before = target.size();
        split.forEachRun((from, to) -> {
            int start = chunk.offset(from);
            int at = target.claim(chunk.offset(to) - start);
            read(start, target.array(), at, chunk.offset(to) - start);
            for (int block = from; block < to; block++) {
                int page = chunk.offset(block);
                check(leaf, block, target.array(), at + page - start, chunk.offset(block + 1) - page);
            }
        });
        return target.size() - before;
    }

    private void check(int leaf, int block, byte[] bytes, int from, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, from, length);
        split.checkPage(leaf, block, (int) checksum.getValue());
    }

    private void read(int start, byte[] target, int at, int length) {
        try {
            file.readFully(start, target, at, length);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private DamagedFileException unreadable(IOException cause) {
        return DamagedFileException.unreadable(split.file(), split.location(), cause);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
