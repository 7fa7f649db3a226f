package dev.coppice.pruning;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileBlocks;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What one plan reads and is billed for. */
public final class QueryPruning {
    private final Map<Scan, ScanPruning> byScan = new HashMap<>();
    private final Rel plan;
    private final List<ScanPruning> scans;
    private final Supplier<Long> bytesProcessed;
    private final Supplier<Long> bytesAtMost;

    QueryPruning(Rel plan, List<ScanPruning> scans) {
        this.plan = plan;
        this.scans = scans;
        this.bytesProcessed = Suppliers.memoize(() -> Bill.bytes(scans, ScanPruning::billed));
        this.bytesAtMost = Suppliers.memoize(() -> Bill.bytes(scans, ScanPruning::inPartitions));
        scans.forEach(scan -> byScan.put(scan.scan(), scan));
    }

    /** The logical bytes of the referenced columns, in the partitions and clustered blocks that BigQuery's rule keeps. */
    public long bytesProcessed() {
        return bytesProcessed.get();
    }

    /** The same after partition pruning alone. */
    public long bytesAtMost() {
        return bytesAtMost.get();
    }

    /** By BigQuery's rule, over all scans. A table that has rows and is not partitioned counts as one. */
    public int partitionsKept() {
        return scans.stream().mapToInt(scan -> scan.partitions().size()).sum();
    }

    public List<ScanPruning> scans() {
        return scans;
    }

    /** The verdicts on one of the plan's scans of a table that has files. */
    public ScanPruning of(Scan scan) {
        return requireNonNull(byScan.get(scan));
    }

    public List<FileBlocks> blocksToRead(Scan scan) {
        return of(scan).read().stream().map(KeptFile::toFileBlocks).toList();
    }

    /** The files whose rows are exactly the plan's, if it only selects from one table and footers settle every file. */
    public Optional<List<DataFile>> wholeFiles() {
        Rel source = plan;
        while (source instanceof Rel.Project project) {
            source = project.input();
        }
        if (source instanceof Rel.Values values && values.rows().isEmpty()) {
            return Optional.of(List.of());
        }
        return Optional.ofNullable(source instanceof Scan scan ? byScan.get(scan) : null)
                .map(ScanPruning::read)
                .filter(files -> files.stream().allMatch(KeptFile::isWhole))
                .map(files -> files.stream().map(KeptFile::file).toList());
    }
}
