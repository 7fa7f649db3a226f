package dev.coppice.pruning.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.EditFiles;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Statistics;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.BigQueryRule;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.PartitionSearch;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.ScanPruning;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Verdict;
import dev.coppice.type.ScalarType;
import dev.coppice.type.SqlLiterals;
import dev.coppice.type.ValueText;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block map shows every partition of a scanned table, and the blocks of those that BigQuery would keep.
 *
 * @param partitionsWithoutBlocks kept partitions whose blocks are left out, to keep the map small
 */
public record BlockMap(List<Cell> partitions, int partitionsWithoutBlocks) {
    private static final int MAX_BLOCKS = 6_000;
    private static final int MAX_BOUND_LENGTH = 40;
    private static final int MAX_BOUNDED_COLUMNS = 4;

    public enum Fate {
        READ,
        /** Not read, though its bytes count as processed. */
        BILLED,
        SKIPPED
    }

    /**
     * A partition or a block.
     *
     * @param filter the place among the scan's filters of the first that alone rules it out, or -1
     * @param shortcut whether rows in it may pass the filters, and it was still not needed
     */
    public record Cell(
            String label, long rows, Fate fate, int filter, boolean shortcut, List<String> bounds, List<Cell> blocks) {}

    static BlockMap of(ScanPruning scan, Reading reading) {
        return new Builder(scan, reading).build();
    }

    private static final class Builder {
        private final ScanPruning scan;
        private final Table table;
        private final Map<DataFile, BitSet> billed;
        private final Map<DataFile, BitSet> matching;
        private final Map<DataFile, BitSet> read;
        private final List<RowTest> forPartitions;
        private final List<RowTest> forBlocks;
        private final List<Column> bounded;
        private int blocksShown;
        private int partitionsWithoutBlocks;

        Builder(ScanPruning scan, Reading reading) {
            this.scan = scan;
            this.table = scan.scan().table();
            this.billed = byFile(scan.billed());
            this.matching = byFile(scan.matching());
            this.read = byFile(reading.files());
            this.forPartitions = scan.tests().stream()
                    .map(test -> BigQueryRule.forPartitions(test, table.layout()))
                    .toList();
            this.forBlocks = scan.tests().stream()
                    .map(test -> BigQueryRule.forBlocks(test, table.layout()))
                    .toList();
            this.bounded = Stream.concat(
                            table.layout().clustering().stream()
                                    .limit(1)
                                    .map(table.schema()::column)
                                    .filter(column -> scan.scan().bindings().stream()
                                            .anyMatch(read -> read.source().id() == column.id())),
                            scan.tests().stream().flatMap(FilterNotes::columnsIn))
                    .filter(column -> !EditFiles.isOwn(column))
                    .distinct()
                    .limit(MAX_BOUNDED_COLUMNS)
                    .toList();
        }

        private static Map<DataFile, BitSet> byFile(List<KeptFile> files) {
            return files.stream().collect(Collectors.toMap(KeptFile::file, KeptFile::blocks));
        }

        BlockMap build() {
            Set<PartitionId> kept =
                    scan.partitions().stream().map(Partition::id).collect(Collectors.toSet());
            List<Cell> cells = table.files().partitions().stream()
                    .map(partition -> kept.contains(partition.id()) ? kept(partition) : skipped(partition))
                    .toList();
            return new BlockMap(cells, partitionsWithoutBlocks);
        }

        private Cell skipped(Partition partition) {
            PartitionSearch search =
                    new PartitionSearch(requireNonNull(table.layout().partitioning()), table.schema());
            int filter = Iterables.indexOf(forPartitions, test -> search.verdict(test, partition.id()) == Verdict.NONE);
            return new Cell(
                    label(partition), partition.rows(), Fate.SKIPPED, filter, false, boundsOf(partition), List.of());
        }

        private Cell kept(Partition partition) {
            boolean shown = blocksShown < MAX_BLOCKS;
            List<Cell> blocks = new ArrayList<>();
            for (DataFile file : partition.files()) {
                List<? extends Statistics> footers = scan.footer(file).blocks();
                for (int i = 0; i < footers.size(); i++) {
                    blocks.add(block(file, i, footers.get(i), "Block " + (blocks.size() + 1), shown));
                }
            }
            blocksShown += blocks.size();
            partitionsWithoutBlocks += shown ? 0 : 1;
            Cell best = Collections.min(blocks, Comparator.comparing(Cell::fate).thenComparing(cell -> !cell.shortcut));
            boolean oneReason = blocks.stream().allMatch(block -> block.filter == best.filter);
            return new Cell(
                    label(partition),
                    partition.rows(),
                    best.fate,
                    oneReason ? best.filter : -1,
                    best.shortcut,
                    boundsOf(partition),
                    shown ? blocks : List.of());
        }

        private Cell block(DataFile file, int index, Statistics block, String label, boolean shown) {
            Fate fate = has(read, file, index) ? Fate.READ : has(billed, file, index) ? Fate.BILLED : Fate.SKIPPED;
            boolean mayMatch = has(matching, file, index);
            int filter = mayMatch
                    ? -1
                    : Iterables.indexOf(
                            fate == Fate.SKIPPED ? forBlocks : scan.tests(),
                            test -> test.verdict(block::bounds) == Verdict.NONE);
            List<String> bounds = shown
                    ? bounded.stream()
                            .map(column -> describe(column, block.bounds(column)))
                            .toList()
                    : List.of();
            return new Cell(label, block.rows(), fate, filter, mayMatch && fate != Fate.READ, bounds, List.of());
        }

        private static boolean has(Map<DataFile, BitSet> files, DataFile file, int block) {
            BitSet blocks = files.get(file);
            return blocks != null && blocks.get(block);
        }

        private String label(Partition partition) {
            Partitioning partitioning = table.layout().partitioning();
            return partitioning == null ? "The whole table" : "Partition " + partitioning.label(partition.id());
        }

        private List<String> boundsOf(Partition partition) {
            Partitioning partitioning = table.layout().partitioning();
            if (partitioning == null || partition.id().isSpecial()) {
                return List.of();
            }
            ColumnBounds bounds =
                    new PartitionSearch(partitioning, table.schema()).bounds(partition.id(), partition.id());
            return List.of(describe(table.schema().column(partitioning.columnId()), bounds));
        }

        private static String describe(Column column, ColumnBounds bounds) {
            List<String> parts = new ArrayList<>();
            if (bounds.mayHaveValue()) {
                String min = text(column, bounds.min());
                String max = text(column, bounds.max());
                parts.add(
                        bounds.min() == null && bounds.max() == null
                                ? "any value"
                                : min.equals(max) ? min : min + " to " + max);
            }
            if (bounds.mayHaveNaN() && column.type() == ScalarType.FLOAT64) {
                parts.add("NaN");
            }
            if (bounds.mayHaveNull()) {
                parts.add("NULL");
            }
            return column.name() + ": " + String.join(", or ", parts);
        }

        private static String text(Column column, @Nullable Object bound) {
            if (bound == null) {
                return "no limit";
            }
            String text = bound instanceof String string
                    ? SqlLiterals.string(string)
                    : ValueText.format(column.type(), bound);
            return text.codePointCount(0, text.length()) <= MAX_BOUND_LENGTH
                    ? text
                    : text.substring(0, text.offsetByCodePoints(0, MAX_BOUND_LENGTH)) + "…";
        }
    }
}
