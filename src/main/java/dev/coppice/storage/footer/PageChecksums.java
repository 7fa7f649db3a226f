package dev.coppice.storage.footer;

import dev.coppice.metadata.DataFile;
import dev.coppice.storage.file.ChecksumReader;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.parquet.FooterChecksum;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.parquet.format.PageLocation;

/**
 * Holds a checksum of each page of a file, taken while the whole was checked, so that a reader need check only what it
 * reads. Parquet's own leave out the page's header, and DuckDB ignores them.
 */
public final class PageChecksums {
    /** In place of a block's number. */
    public static final int DICTIONARY = -1;

    private final int[][] pages;

    private PageChecksums(int[][] pages) {
        this.pages = pages;
    }

    /** Reads every byte of the file, and throws unless it is as it was written. */
    static PageChecksums of(DataFile file, Location location, Footer footer) {
        FooterChecksum.of(file).readTail(file, location);
        int[][] pages = new int[footer.schema().leafCount()][];
        CRC32C body = new CRC32C();
        try (ChecksumReader reader = new ChecksumReader(location, body::update)) {
            reader.select(0, footer.bodyLength());
            for (int leaf = 0; leaf < pages.length; leaf++) {
                ChunkIndex chunk = footer.chunk(leaf);
                List<PageLocation> places = chunk.offsetIndex().page_locations;
                reader.upTo(chunk.start());
                pages[leaf] = new int[places.size() + 1];
                for (int block = 0; block < places.size(); block++) {
                    pages[leaf][block] = reader.upTo(places.get(block).offset);
                }
                pages[leaf][places.size()] = reader.upTo((long) chunk.start() + chunk.length());
            }
            reader.upTo(footer.bodyLength());
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, location, e);
        }
        DamagedFileException.checkUnaltered(file, body.getValue() == footer.bodyChecksum());
        return new PageChecksums(pages);
    }

    int of(int leaf, int block) {
        return pages[leaf][block + 1];
    }

    int memoryBytes() {
        return 300 + pages.length * (20 + 4 * pages[0].length);
    }
}
