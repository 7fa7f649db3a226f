package dev.coppice.pruning;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.pruning.filter.FilterReader;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The pruner decides which blocks a plan must read, and what BigQuery would bill for it. */
public final class Pruner {

    private Pruner() {}

    /** Prunes each scan of an optimized plan whose table has files. It refuses one that lacks a required filter. */
    public static QueryPruning prune(Rel plan, Function<DataFile, FileStatistics> footers) {
        List<Scan> scans = plan.scans().stream()
                .filter(scan -> scan.table().definition().hasFiles())
                .toList();
        ReferencedFields fields = new ReferencedFields(plan);
        return new QueryPruning(
                plan,
                scans.stream()
                        .map(scan -> new ScanPruning(scan, fields.leavesOf(scan), testsOf(scan), footers))
                        .toList(),
                Map.of());
    }

    private static List<RowTest> testsOf(Scan scan) {
        return scan.filters().stream()
                .map(filter -> FilterReader.read(filter, scan))
                .toList();
    }
}
