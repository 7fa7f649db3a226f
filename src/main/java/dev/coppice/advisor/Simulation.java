package dev.coppice.advisor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.ColumnBounds;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.FileStatistics;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.pruning.Leaf;
import dev.coppice.pruning.QueryPruning;
import dev.coppice.storage.parquet.FileShape;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The files and footers that a table would have in another layout, worked out from a sample. The sample is sorted as
 * storage would sort the table, and cut where storage would cut it, which is seldom at a whole sampled row.
 */
final class Simulation {
    private final TableSample sample;
    private final Layout layout;
    private final int[] order;
    private final Map<DataFile, Run> footers = new IdentityHashMap<>();
    private final Map<Leaf, long[]> runningSizes = new HashMap<>();
    private final Table table;

    /** @param partitions the sample's, in this layout, or null for a layout that has none */
    Simulation(TableSample sample, Layout layout, @Nullable RankedColumn partitions) {
        this.sample = sample;
        this.layout = layout;
        int[] rows = IntStream.range(0, sample.rows()).toArray();
        for (int column : Lists.reverse(layout.clustering())) {
            rows = sample.column(column).sort(rows);
        }
        this.order = partitions == null ? rows : partitions.sort(rows);
        for (int start = 0, end = 1; start < order.length; end++) {
            int rank = partitions == null ? 0 : partitions.ranks().get(order[start]);
            if (end == order.length || (partitions != null && partitions.ranks().get(order[end]) != rank)) {
                addFiles(
                        partitions == null
                                ? PartitionId.NULL
                                : (PartitionId)
                                        requireNonNull(partitions.values().get(rank)),
                        start,
                        end);
                start = end;
            }
        }
        this.table = sample.table().withLayout(layout).withFiles(TableFiles.of(footers.keySet()));
    }

    private void addFiles(PartitionId partition, int start, int end) {
        TableFiles real = sample.table().files();
        double rowsInFile = Math.min(
                FileShape.MAX_ROWS, (double) FileShape.MAX_BYTES * real.rows() / Math.max(1, real.logicalBytes()));
        double step = Math.max(1, rowsInFile) / sample.scale();
        for (int file = 0; start + file * step < end; file++) {
            Run run = new Run(start + file * step, Math.min(end, start + (file + 1) * step), end);
            footers.put(
                    new DataFile(
                            Integer.toString(footers.size()),
                            partition,
                            run.rows(),
                            0,
                            0,
                            Instant.EPOCH,
                            layout.clustering()),
                    run);
        }
    }

    /** The real pruner's verdicts on the query's scans of the table. */
    QueryPruning prune(QueryPruning query) {
        return query.on(table, file -> requireNonNull(footers.get(file)));
    }

    int partitionCount() {
        return table.files().partitions().size();
    }

    /** The size of a leaf in the sorted rows up to a place, which may be inside one. */
    private double sizeUpTo(Leaf leaf, double place) {
        long[] sums = runningSizes.computeIfAbsent(leaf, key -> {
            ImmutableIntArray sizes = requireNonNull(sample.sizes().get(leaf));
            long[] running = new long[order.length + 1];
            for (int i = 0; i < order.length; i++) {
                running[i + 1] = running[i] + sizes.get(order[i]);
            }
            return running;
        });
        int row = Math.min((int) place, order.length - 1);
        return sums[row] + (place - row) * (sums[row + 1] - sums[row]);
    }

    /** A file or a block: a stretch of the sorted sample. */
    private final class Run implements FileStatistics {
        private final double from;
        private final double to;
        private final int partitionEnd;
        private final Map<Integer, ColumnBounds> bounds = new HashMap<>();
        private final Supplier<List<Run>> blocks = Suppliers.memoize(this::cut);

        Run(double from, double to, int partitionEnd) {
            this.from = from;
            this.to = to;
            this.partitionEnd = partitionEnd;
        }

        private List<Run> cut() {
            int count = Math.max(1, FileShape.blocks((int) rows(), layout.isClustered()));
            return IntStream.range(0, count)
                    .mapToObj(block -> new Run(place(block, count), place(block + 1, count), partitionEnd))
                    .toList();
        }

        private double place(int block, int count) {
            return from + (double) (rows() * block / count) / sample.scale();
        }

        @Override
        public List<Run> blocks() {
            return blocks.get();
        }

        @Override
        public long rows() {
            return Math.max(1, Math.round((to - from) * sample.scale()));
        }

        /** Neighbours share a sampled row, so that a value which was not drawn still falls in one of them. */
        @Override
        public ColumnBounds bounds(Column column) {
            int end = Math.min(partitionEnd, (int) to + (sample.scale() > 1 ? 1 : 0));
            return bounds.computeIfAbsent(
                    column.id(), id -> sample.column(id).bounds(order, Math.min((int) from, end - 1), end));
        }

        @Override
        public long logicalBytes(Column column, List<Integer> fieldPath) {
            Leaf leaf = new Leaf(column, fieldPath);
            return Math.round((sizeUpTo(leaf, to) - sizeUpTo(leaf, from)) * sample.scale());
        }

        @Override
        public OptionalLong nullCount(Column column) {
            return OptionalLong.empty();
        }

        @Override
        public long physicalBytes(Column column) {
            throw new UnsupportedOperationException("A sample does not tell how well rows compress");
        }
    }
}
