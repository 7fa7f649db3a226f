package dev.coppice.pruning;

import com.google.common.base.Suppliers;
import dev.coppice.model.DataFile;
import dev.coppice.model.FileStatistics;
import dev.coppice.model.Partition;
import dev.coppice.model.Table;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** One scan's verdicts: what BigQuery would keep, and what we read. Footers are asked only when a figure needs them. */
public final class ScanPruning {
    private final Scan scan;
    private final List<Leaf> leaves;
    private final Function<DataFile, FileStatistics> footers;
    private final List<RowTest> tests;
    private final List<Partition> partitions;
    private final Supplier<List<KeptFile>> inPartitions;
    private final Supplier<List<KeptFile>> billed;
    private final Supplier<List<KeptFile>> matching;

    ScanPruning(Scan scan, List<Leaf> leaves, List<RowTest> tests, Function<DataFile, FileStatistics> footers) {
        this.scan = scan;
        this.leaves = leaves;
        this.footers = footers;
        this.tests = tests;
        Table table = scan.table();
        RowTest test = RowTest.allOf(tests);
        RowTest forPartitions = BigQueryRule.forPartitions(test, table.layout());
        BigQueryRule.checkPartitionFilter(table, forPartitions);
        List<Partition> kept = PartitionSearch.kept(table, forPartitions);
        RowTest forBlocks = BigQueryRule.forBlocks(test, table.layout());
        this.partitions = kept;
        this.inPartitions = Suppliers.memoize(() -> KeptFile.select(kept, RowTest.TRUE, footers));
        this.billed =
                forBlocks.canSkip() ? Suppliers.memoize(() -> KeptFile.select(kept, forBlocks, footers)) : inPartitions;
        this.matching = Suppliers.memoize(() -> KeptFile.select(PartitionSearch.kept(table, test), test, footers));
    }

    ScanPruning on(Table table, Function<DataFile, FileStatistics> otherFooters) {
        return new ScanPruning(new Scan(table, scan.bindings(), scan.filters()), leaves, tests, otherFooters);
    }

    public Scan scan() {
        return scan;
    }

    /** The columns and fields that are billed. */
    public List<Leaf> leaves() {
        return leaves;
    }

    public FileStatistics footer(DataFile file) {
        return footers.apply(file);
    }

    /** One for each of the scan's filters, in their order. */
    public List<RowTest> tests() {
        return tests;
    }

    /** The partitions that BigQuery would keep. */
    public List<Partition> partitions() {
        return partitions;
    }

    /** Every block of {@link #partitions()}. */
    public List<KeptFile> inPartitions() {
        return inPartitions.get();
    }

    /** Those of {@link #inPartitions()} that filters on clustering columns leave. */
    public List<KeptFile> billed() {
        return billed.get();
    }

    /** Those of {@link #billed()} that all the filters leave, by any column's bounds. */
    public List<KeptFile> matching() {
        return matching.get();
    }
}
