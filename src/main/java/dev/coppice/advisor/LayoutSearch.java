package dev.coppice.advisor;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.math.LongMath;
import dev.coppice.common.Progress;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Granularity;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.Leaf;
import dev.coppice.pruning.filter.RowTest;
import dev.coppice.pruning.filter.Wrapping;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.RowStream;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tries each partitioning that the queries' filters could use, and under each one builds up the clustering a column at a
 * time. The few best are then searched again, more widely.
 */
final class LayoutSearch {
    /** One job may write no more on BigQuery. */
    private static final int MAX_PARTITIONS = 4_000;

    private static final int MAX_COLUMNS = 8;
    private static final int FINALISTS = 3;
    /** What one more clustering column must leave of the bytes, to be worth stating. */
    private static final double WORTHWHILE = 0.98;

    private static final Comparator<Proposal> BEST_FIRST = Comparator.comparingLong(Proposal::totalBytes)
            .thenComparingLong(Proposal::totalAtMost)
            .thenComparingInt(Proposal::partitions)
            .thenComparingInt(proposal -> proposal.layout().clustering().size());

    private final Table table;
    private final List<RecordedQuery> queries;
    private final Progress progress;
    private final List<Column> filtered;
    private final TableSample sample;
    private final Map<Layout, Proposal> predicted = new HashMap<>();

    LayoutSearch(Table table, List<RecordedQuery> queries, Function<Rel, RowStream> run, Progress progress) {
        this.table = table;
        this.queries = queries;
        this.progress = progress;
        this.filtered = mostFiltered();
        Set<Leaf> billed = queries.stream()
                .flatMap(query -> query.pruning().scansOf(table))
                .flatMap(scan -> scan.leaves().stream())
                .collect(Collectors.toSet());
        Stream<Column> kept = Stream.ofNullable(table.layout().partitioning())
                .map(by -> table.schema().column(by.columnId()));
        this.sample = TableSample.draw(
                table, Stream.concat(filtered.stream(), kept).distinct().toList(), billed, run);
    }

    private List<Column> mostFiltered() {
        Map<Integer, Integer> uses = new LinkedHashMap<>();
        queries.forEach(query -> query.pruning()
                .scansOf(table)
                .flatMap(scan -> scan.tests().stream())
                .flatMap(RowTest::leaves)
                .forEach(leaf -> {
                    if (leaf instanceof RowTest.OnColumn on
                            && on.wrapping() != Wrapping.OTHER
                            && Layout.canClusterBy(on.column().type())) {
                        uses.merge(on.column().id(), query.runs(), Integer::sum);
                    }
                }));
        return table.schema().columns().stream()
                .filter(column -> uses.containsKey(column.id()))
                .sorted(Comparator.comparing(column -> -uses.getOrDefault(column.id(), 0)))
                .limit(MAX_COLUMNS)
                .toList();
    }

    int sampledRows() {
        return sample.rows();
    }

    /** The best layout under each partitioning, best first. */
    List<Proposal> proposals() {
        List<Proposal> proposals = new ArrayList<>();
        if (partitioningIsFixed()) {
            proposals.add(cluster(table.layout().partitioning(), 1));
        } else {
            proposals.add(cluster(null, 1));
            soundPartitionings().forEach(partitioning -> proposals.add(cluster(partitioning, 1)));
        }
        proposals.sort(BEST_FIRST);
        proposals
                .subList(0, Math.min(FINALISTS, proposals.size()))
                .replaceAll(
                        first -> Comparators.min(first, cluster(first.layout().partitioning(), FINALISTS), BEST_FIRST));
        proposals.sort(BEST_FIRST);
        return proposals;
    }

    /** Finer partitions that split the rows no further are the same layout. */
    private List<Partitioning> soundPartitionings() {
        Multimap<Integer, Long> counts = LinkedHashMultimap.create();
        return partitionings().stream()
                .filter(partitioning -> {
                    long count = partitionsOf(partitioning).ranks().stream()
                            .distinct()
                            .count();
                    return count > 1
                            && count <= MAX_PARTITIONS
                            && !StorageHealth.areTiny(count, table.files().rows())
                            && counts.put(partitioning.columnId(), count);
                })
                .toList();
    }

    /** Other partitions would change which rows expire, which queries are refused, or lose the ingestion times. */
    boolean partitioningIsFixed() {
        return table.layout().isByIngestionTime()
                || (table.layout().partitioning() != null
                        && (table.options().partitionExpiration() != null
                                || table.options().requirePartitionFilter()));
    }

    private List<Partitioning> partitionings() {
        List<Partitioning> all = new ArrayList<>();
        for (Column column : filtered) {
            if (Layout.canPartitionByTime(column.type())) {
                Stream.of(Granularity.YEAR, Granularity.MONTH, Granularity.DAY, Granularity.HOUR)
                        .filter(span -> span != Granularity.HOUR || column.type() != ScalarType.DATE)
                        .forEach(span -> all.add(new Partitioning.ByTime(column.id(), span)));
            } else if (column.type() == ScalarType.INT64) {
                all.addAll(ranges(sample.column(column.id())));
            }
        }
        return all;
    }

    /** Round steps that give tens, hundreds or thousands of ranges, with room for the keys to double. */
    private static List<Partitioning> ranges(RankedColumn column) {
        List<@Nullable Object> values = column.values();
        if (values.size() < 3
                || !(values.get(1) instanceof Long least)
                || !(Iterables.getLast(values) instanceof Long greatest)
                || least < Long.MIN_VALUE / 8
                || greatest > Long.MAX_VALUE / 8) {
            return List.of();
        }
        long span = greatest - least + 1;
        return IntStream.of(30, 300, 3000)
                .mapToLong(count -> roundUp(LongMath.divide(span, count, RoundingMode.CEILING)))
                .distinct()
                .<Partitioning>mapToObj(step -> {
                    long start = Math.floorDiv(least, step) * step;
                    return new Partitioning.ByRange(
                            column.column().id(), start, start + 2 * (span / step + 1) * step, step);
                })
                .toList();
    }

    private static long roundUp(long step) {
        long power = LongMath.pow(10, LongMath.log10(step, RoundingMode.FLOOR));
        return LongStream.of(1, 2, 5, 10)
                .map(digit -> digit * power)
                .filter(round -> round >= step)
                .findFirst()
                .orElseThrow();
    }

    /** @param width how many of the best layouts of each length are made longer */
    private Proposal cluster(@Nullable Partitioning partitioning, int width) {
        RankedColumn partitions = partitioning == null ? null : partitionsOf(partitioning);
        Proposal best = predict(new Layout(partitioning, List.of()), partitions);
        List<Proposal> followed = List.of(best);
        for (int length = 1; length <= Layout.MAX_CLUSTERING_COLUMNS; length++) {
            followed = followed.stream()
                    .flatMap(shorter -> longer(shorter.layout())
                            .map(layout -> predict(layout, partitions))
                            .filter(longer -> longer.totalBytes() < shorter.totalBytes() * WORTHWHILE))
                    .distinct()
                    .sorted(BEST_FIRST)
                    .limit(width)
                    .toList();
            if (!followed.isEmpty() && followed.get(0).totalBytes() < best.totalBytes() * WORTHWHILE) {
                best = followed.get(0);
            }
        }
        return best;
    }

    private RankedColumn partitionsOf(Partitioning partitioning) {
        return sample.column(partitioning.columnId()).partitions(partitioning);
    }

    /** A column with few values often belongs before one that saves more alone, so each is tried in every place. */
    private Stream<Layout> longer(Layout layout) {
        return filtered.stream()
                .map(Column::id)
                .filter(id -> !layout.clustering().contains(id))
                .flatMap(id -> IntStream.rangeClosed(0, layout.clustering().size())
                        .mapToObj(place -> {
                            List<Integer> clustering = new ArrayList<>(layout.clustering());
                            clustering.add(place, id);
                            return layout.withClustering(clustering);
                        }));
    }

    private Proposal predict(Layout layout, @Nullable RankedColumn partitions) {
        progress.check();
        return predicted.computeIfAbsent(layout, key -> {
            Simulation simulation = new Simulation(sample, layout, partitions);
            return Proposal.of(layout, simulation.partitionCount(), queries, simulation::prune);
        });
    }
}
