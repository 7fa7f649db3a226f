package dev.coppice.pruning;

import dev.coppice.model.DataFile;
import dev.coppice.model.FileBlocks;
import dev.coppice.model.FileStatistics;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** What one plan reads and is billed for. */
public final class QueryPruning {
    private final List<Scan> scans;
    private final Function<DataFile, FileStatistics> footers;

    QueryPruning(Rel plan, Function<DataFile, FileStatistics> footers) {
        this.scans = plan.scans();
        this.footers = footers;
    }

    public long bytesProcessed() {
        return bytesAtMost();
    }

    public long bytesAtMost() {
        return scans.stream()
                .flatMapToLong(scan -> scan.table().files().stream()
                        .map(footers)
                        .flatMapToLong(footer -> scan.bindings().stream()
                                .filter(binding -> !binding.source().isPseudo())
                                .mapToLong(binding -> footer.logicalBytes(binding.source(), List.of()))))
                .sum();
    }

    public int partitionsKept() {
        return scans.stream()
                .mapToInt(scan -> scan.table().files().partitions().size())
                .sum();
    }

    public List<FileBlocks> blocksToRead(Scan scan) {
        return scan.table().files().stream()
                .map(file -> {
                    BitSet blocks = new BitSet();
                    blocks.set(0, footers.apply(file).blocks().size());
                    return new FileBlocks(file, blocks);
                })
                .toList();
    }
}
