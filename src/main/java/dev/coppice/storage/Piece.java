package dev.coppice.storage;

import dev.coppice.model.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.function.IntBinaryOperator;

/** The blocks that a scan wants of one file. */
record Piece(DataFile file, Path path, Footer footer, Stamp stamp, PageChecksums checksums, BitSet blocks) {
    /** Takes each run of neighbouring blocks, from the first up to but not including the second. */
    interface RunVisitor {
        void visit(int from, int to);
    }

    void forEachRun(RunVisitor visitor) {
        for (int from = blocks.nextSetBit(0), to; from >= 0; from = blocks.nextSetBit(to)) {
            to = blocks.nextClearBit(from);
            visitor.visit(from, to);
        }
    }

    /** Checks all that an engine reads of the file itself for these leaves: their pages, and its tail. */
    void check(int[] leaves) {
        Seal.of(file).readTail(file, path);
        try (ChecksumReader reader = new ChecksumReader(path, bytes -> {})) {
            for (int leaf : leaves) {
                Chunk chunk = footer.chunk(leaf);
                reader.select(chunk.start(), chunk.length());
                for (int block = PageChecksums.DICTIONARY;
                        block < footer.blocks().size();
                        block++) {
                    checkPage(leaf, block, reader.upTo(chunk.offset(block + 1)));
                }
            }
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, path, e);
        }
    }

    void checkPage(int leaf, int block, int checksum) {
        DamagedFileException.checkUnaltered(file, checksum == checksums.of(leaf, block));
    }

    boolean isWhole() {
        return blocks.cardinality() == footer().blocks().size();
    }

    int rows() {
        return sum(footer()::rows);
    }

    /** What a slice copies of a leaf: its dictionary and these blocks' pages. */
    int bytes(int leaf) {
        Chunk chunk = footer().chunk(leaf);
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
