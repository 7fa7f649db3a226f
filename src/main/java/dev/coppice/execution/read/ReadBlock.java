package dev.coppice.execution.read;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileBlocks;
import dev.coppice.metadata.Statistics;
import dev.coppice.pruning.KeptFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * One block of a file that a read session scans. Streams start and end at these.
 *
 * @param bytes the logical size of the scanned columns
 * @param allPass whether it is known that the restriction keeps every row
 */
record ReadBlock(DataFile file, int number, long rows, long bytes, boolean allPass) {
    /** @param passing those of the kept blocks whose rows all pass */
    static Stream<ReadBlock> of(KeptFile kept, BitSet passing, List<Column> columns) {
        List<? extends Statistics> all = kept.footer().blocks();
        return kept.blocks().stream().mapToObj(number -> {
            Statistics block = all.get(number);
            long bytes = columns.stream()
                    .mapToLong(column -> block.logicalBytes(column, List.of()))
                    .sum();
            return new ReadBlock(kept.file(), number, block.rows(), bytes, passing.get(number));
        });
    }

    static long rowsIn(List<ReadBlock> blocks) {
        return blocks.stream().mapToLong(ReadBlock::rows).sum();
    }

    static long bytesIn(List<ReadBlock> blocks) {
        return blocks.stream().mapToLong(ReadBlock::bytes).sum();
    }

    static List<FileBlocks> byFile(List<ReadBlock> blocks) {
        List<FileBlocks> files = new ArrayList<>();
        ReadBlock last = null;
        for (ReadBlock block : blocks) {
            if (last == null || !block.follows(last)) {
                files.add(new FileBlocks(block.file, new BitSet()));
            }
            files.get(files.size() - 1).blocks().set(block.number);
            last = block;
        }
        return files;
    }

    /** A table that was copied onto itself has a file twice. */
    boolean follows(ReadBlock other) {
        return number > other.number && file.equals(other.file);
    }
}
