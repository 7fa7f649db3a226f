package dev.coppice.storage;

import dev.coppice.model.DataFile;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.function.IntBinaryOperator;

/** The blocks that a scan wants of one file. */
record Piece(DataFile file, Path path, Integrity integrity, BitSet blocks) {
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

    Footer footer() {
        return integrity.footer();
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
