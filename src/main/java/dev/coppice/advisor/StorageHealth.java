package dev.coppice.advisor;

import com.google.common.collect.Range;
import dev.coppice.common.ByteSizes;
import dev.coppice.maintenance.Disorder;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Partition;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Statistics;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.filter.Point;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures how well a table's rows are partitioned and clustered, and warns where they are not.
 *
 * @param depth in how many of a partition's blocks a value of the first clustering column may be, on average; 1 is best
 * @param awaitingRewrite partitions that the background work will put in order or merge
 */
public record StorageHealth(
        long files, long blocks, OptionalDouble depth, long awaitingRewrite, List<String> warnings) {
    /** Below this, opening a partition's file takes longer than reading its rows. */
    private static final int FEWEST_ROWS = 500;

    private static final int FEWEST_PARTITIONS_TO_JUDGE = 10;
    private static final int SKEW = 10;

    public static StorageHealth of(Table table, Function<DataFile, FileStatistics> footers) {
        List<Partition> partitions = table.files().partitions();
        List<List<Statistics>> blocks = partitions.stream()
                .map(partition -> partition.files().stream()
                        .<Statistics>flatMap(file -> footers.apply(file).blocks().stream())
                        .toList())
                .toList();
        OptionalDouble depth = table.layout().clustering().stream()
                .limit(1)
                .map(table.schema()::column)
                .flatMapToInt(first -> blocks.stream().flatMapToInt(some -> depths(some, first)))
                .average();
        return new StorageHealth(
                table.files().stream().count(),
                blocks.stream().mapToLong(List::size).sum(),
                depth,
                partitions.stream()
                        .filter(partition -> !Disorder.filesToRewrite(table.layout(), partition)
                                .isEmpty())
                        .count(),
                warnings(table));
    }

    /** For each block, how many span the middle of its range. One that holds a single value cannot be bettered. */
    private static IntStream depths(List<Statistics> blocks, Column column) {
        ScalarType type = (ScalarType) column.type();
        List<Range<Point>> spans = new ArrayList<>();
        for (Statistics block : blocks) {
            ColumnBounds bounds = block.bounds(column);
            if (bounds.min() != null && bounds.max() != null) {
                spans.add(Range.closed(new Point(type, bounds.min()), new Point(type, bounds.max())));
            }
        }
        List<Point> ends = spans.stream()
                .flatMap(span -> Stream.of(span.lowerEndpoint(), span.upperEndpoint()))
                .distinct()
                .sorted()
                .toList();
        int[] starts = spans.stream()
                .mapToInt(span -> Collections.binarySearch(ends, span.lowerEndpoint()))
                .toArray();
        int[] stops = spans.stream()
                .mapToInt(span -> Collections.binarySearch(ends, span.upperEndpoint()))
                .toArray();
        int[] spanning = new int[ends.size()];
        Arrays.stream(starts).forEach(start -> spanning[start]++);
        Arrays.stream(stops).forEach(stop -> spanning[stop]--);
        Arrays.parallelPrefix(spanning, Integer::sum);
        return IntStream.range(0, starts.length)
                .map(i -> starts[i] == stops[i] ? 1 : spanning[(starts[i] + stops[i] - 1) / 2]);
    }

    static boolean areTiny(long partitions, long rows) {
        return partitions >= FEWEST_PARTITIONS_TO_JUDGE && rows < partitions * FEWEST_ROWS;
    }

    private static List<String> warnings(Table table) {
        Partitioning partitioning = table.layout().partitioning();
        List<Partition> bySize = table.files().partitions().stream()
                .sorted(Comparator.comparingLong(Partition::logicalBytes))
                .toList();
        if (partitioning == null || bySize.size() < 2) {
            return List.of();
        }
        List<String> warnings = new ArrayList<>();
        long rows = table.files().rows();
        if (areTiny(bySize.size(), rows)) {
            warnings.add(String.format(
                    Locale.ROOT,
                    "Partitions are tiny: %,d of them share %,d rows, so a query over many spends its time"
                            + " opening files. Wider partitions, with clustering by the same column, skip as much.",
                    bySize.size(),
                    rows));
        }
        Partition largest = bySize.get(bySize.size() - 1);
        long typical = bySize.get((bySize.size() - 1) / 2).logicalBytes();
        if (largest.logicalBytes() > SKEW * typical && largest.rows() >= SKEW * FEWEST_ROWS) {
            warnings.add(String.format(
                    Locale.ROOT,
                    "Partitions are skewed: %s holds %s, where a typical one holds %s. A query that keeps it saves little.",
                    partitioning.label(largest.id()),
                    ByteSizes.format(largest.logicalBytes()),
                    ByteSizes.format(typical)));
        }
        return warnings;
    }
}
