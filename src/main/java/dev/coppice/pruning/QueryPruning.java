package dev.coppice.pruning;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Table;
import dev.coppice.sql.plan.Rel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A query's pruning says what its plan reads and is billed for. */
public final class QueryPruning {
    private final Rel plan;
    private final List<ScanPruning> scans;
    private final Map<ScanPruning, Reading> readings;

    QueryPruning(Rel plan, List<ScanPruning> scans, Map<ScanPruning, Reading> readings) {
        this.plan = plan;
        this.scans = scans;
        this.readings = readings;
    }

    public Rel plan() {
        return plan;
    }

    /** One for each scan of a table that has files, in the order of {@link Rel#scans()}. */
    public List<ScanPruning> scans() {
        return scans;
    }

    /** The logical bytes of the referenced columns, in the partitions and clustered blocks that BigQuery's rule keeps. */
    public long bytesProcessed() {
        return Bill.bytes(scans, ScanPruning::billed);
    }

    /** The same after partition pruning alone. */
    public long bytesAtMost() {
        return Bill.bytes(scans, ScanPruning::inPartitions);
    }

    /** By BigQuery's rule, over all scans. A table that has rows and is not partitioned counts as one. */
    public int partitionsKept() {
        return scans.stream().mapToInt(scan -> scan.partitions().size()).sum();
    }

    public Reading readingOf(ScanPruning scan) {
        Reading shortened = readings.get(scan);
        return shortened == null ? new Reading(scan.matching(), List.of()) : shortened;
    }

    /** The same verdicts, where shortcuts have decided what these scans read. */
    public QueryPruning reading(Map<ScanPruning, Reading> shortened) {
        return new QueryPruning(plan, scans, shortened);
    }

    /** Those of the table, though it may have changed since. Scans of its history are left out: no layout would help them. */
    public Stream<ScanPruning> scansOf(Table table) {
        return scans.stream()
                .filter(scan -> !scan.scan().table().isPast()
                        && scan.scan().table().key().equals(table.key()));
    }

    /** The scans of one table alone, as they would be pruned if it had this layout and these files. */
    public QueryPruning on(Table table, Function<DataFile, FileStatistics> footers) {
        List<ScanPruning> moved =
                scansOf(table).map(scan -> scan.on(table, footers)).toList();
        return new QueryPruning(plan, moved, Map.of());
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
        Rel only = source;
        return scans.stream()
                .filter(scan -> scan.scan().equals(only))
                .findFirst()
                .map(ScanPruning::matching)
                .filter(files -> files.stream().allMatch(KeptFile::isWhole))
                .map(files -> files.stream().map(KeptFile::file).toList());
    }
}
