package dev.coppice.storage.footer;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.file.ChecksumReader;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.FileStamp;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.parquet.FooterChecksum;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Names the blocks that a scan wants of one file. */
public record FileSplit(
        DataFile file, Location location, Footer footer, FileStamp stamp, PageChecksums checksums, BitSet blocks) {
    /** Takes each run of neighbouring blocks, from the first up to but not including the second. */
    public interface RunVisitor {
        void visit(int from, int to);
    }

    public void forEachRun(RunVisitor visitor) {
        for (int from = blocks.nextSetBit(0), to; from >= 0; from = blocks.nextSetBit(to)) {
            to = blocks.nextClearBit(from);
            visitor.visit(from, to);
        }
    }

    /** Checks all that an engine reads of the file itself for these leaves: their pages, and its tail. */
    public void check(int[] leaves) {
        try (ChecksumReader reader = new ChecksumReader(location, bytes -> {})) {
            FooterChecksum tail = FooterChecksum.of(file);
            reader.select(footer.bodyLength(), tail.tailLength());
            DamagedFileException.checkUnaltered(file, reader.upTo(file.physicalBytes()) == (int) tail.tailChecksum());
            for (int leaf : leaves) {
                ChunkIndex chunk = footer.chunk(leaf);
                reader.select(chunk.start(), chunk.length());
                for (int block = PageChecksums.DICTIONARY;
                        block < footer.blocks().size();
                        block++) {
                    checkPage(leaf, block, reader.upTo(chunk.offset(block + 1)));
                }
            }
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, location, e);
        }
    }

    public void checkPage(int leaf, int block, int checksum) {
        DamagedFileException.checkUnaltered(file, checksum == checksums.of(leaf, block));
    }

    public boolean isWhole() {
        return blocks.cardinality() == footer().blocks().size();
    }

    public FileSplit whole() {
        BitSet all = new BitSet();
        all.set(0, footer.blocks().size());
        return new FileSplit(file, location, footer, stamp, checksums, all);
    }

    /** The compressed size of these columns, as if the file's blocks were all alike. */
    public long approximateBytes(List<Column> columns) {
        long bytes = 0;
        for (Column column : columns) {
            bytes += footer.physicalBytes(column);
        }
        return bytes * blocks.cardinality() / footer.blocks().size();
    }

    public int rows() {
        return sum(footer()::rows);
    }

    /** What a slice copies of a leaf: its dictionary and these blocks' pages. */
    public int bytes(int leaf) {
        ChunkIndex chunk = footer().chunk(leaf);
        return isWhole()
                ? chunk.length()
                : chunk.dictionaryLength() + sum((from, to) -> chunk.offset(to) - chunk.offset(from));
    }

    private int sum(IntBinaryOperator measure) {
        int[] total = {0};
        forEachRun((from, to) -> total[0] += measure.applyAsInt(from, to));
        return total[0];
    }
}
