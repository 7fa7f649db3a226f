package dev.coppice.pruning;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.sql.plan.Scan;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scan's pruning holds its verdicts: what BigQuery would keep, and what we read. Recent jobs hold on to these, so
 * lists of files are worked out when they are asked for, and not kept for long.
 */
public final class ScanPruning {
    private final Scan scan;
    private final List<Leaf> leaves;
    private final List<RowTest> tests;
    private final Function<DataFile, FileStatistics> footers;
    private final RowTest allTests;
    private final List<Partition> partitions;
    private volatile WeakReference<@Nullable List<KeptFile>> billed = new WeakReference<>(null);

    ScanPruning(Scan scan, List<Leaf> leaves, List<RowTest> tests, Function<DataFile, FileStatistics> footers) {
        this.scan = scan;
        this.leaves = leaves;
        this.tests = tests;
        this.footers = footers;
        this.allTests = RowTest.allOf(tests);
        RowTest forPartitions =
                BigQueryRule.forPartitions(allTests, scan.table().layout());
        BigQueryRule.checkPartitionFilter(scan.table(), forPartitions);
        this.partitions = PartitionSearch.kept(scan.table(), forPartitions);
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
        return KeptFile.select(partitions, RowTest.TRUE, footers);
    }

    /** Those of {@link #inPartitions()} that filters on clustering columns leave. */
    public List<KeptFile> billed() {
        List<KeptFile> files = billed.get();
        if (files == null) {
            RowTest forBlocks = BigQueryRule.forBlocks(allTests, scan.table().layout());
            files = forBlocks.canSkip() ? KeptFile.select(partitions, forBlocks, footers) : inPartitions();
            billed = new WeakReference<>(files);
        }
        return files;
    }

    /** Those of {@link #billed()} that all the filters leave, by any column's bounds. */
    public List<KeptFile> matching() {
        return KeptFile.select(billed(), allTests);
    }
}
