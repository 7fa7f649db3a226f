package dev.coppice.storage.write;

import dev.coppice.common.Threads;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.storage.parquet.FlatColumn;
import dev.coppice.storage.parquet.Flattener;
import dev.coppice.storage.parquet.RowSelection;
import dev.coppice.storage.parquet.Segment;
import dev.coppice.type.Micros;
import dev.coppice.type.ScalarType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Groups rows by partition, many batches at a time and on other threads, so that the one that reads them is not held up. */
final class RowPartitioner {
    /** Each partition gets about so much in one round, so that its segments are not tiny. */
    private static final int BYTES_A_GROUP = 32 << 10;

    private static final int SMALLEST_ROUND = 4 << 20;

    /**
     * A longer column of numbers is a humongous object to G1 on a small heap, and each of those may start a marking cycle.
     * Only rounds of very many partitions go past it.
     */
    private static final int ROWS_A_ROUND = 60_000;

    private static final int FEWEST_ROWS_A_GROUP = 128;

    /** One partition's rows from one round of grouping. */
    record Group(PartitionId partition, Segment segment) {}

    private final Partitioning partitioning;
    private final int column;
    private final long keyUnit;
    private final WriteResources resources;
    private final Queue<CompletableFuture<List<Group>>> rounds = new ArrayDeque<>();
    private final List<List<FlatColumn>> batches = new ArrayList<>();
    private long bytes;
    private int rowCount;
    private int mostGroups;

    RowPartitioner(Partitioning partitioning, List<Column> columns, WriteResources resources) {
        this.partitioning = partitioning;
        this.column = Flattener.placeOf(partitioning.columnId(), columns);
        this.keyUnit = columns.get(column).type() == ScalarType.DATE ? Micros.PER_DAY : 1;
        this.resources = resources;
    }

    /** Returns the groups that are ready by now, of these rows or earlier ones, in order. */
    List<Group> add(List<FlatColumn> batch) throws IOException {
        batches.add(batch);
        bytes += batch.stream().mapToLong(FlatColumn::memoryBytes).sum();
        rowCount += batch.get(0).size();
        if (isRoundFull()) {
            rounds.add(resources.encode(this::take, this::group));
        }
        return collect(false);
    }

    private boolean isRoundFull() {
        return bytes >= Math.min(resources.sortBytes(), Math.max(SMALLEST_ROUND, (long) BYTES_A_GROUP * mostGroups))
                || rowCount >= Math.max(ROWS_A_ROUND, FEWEST_ROWS_A_GROUP * mostGroups);
    }

    /** The last rows are grouped on this thread, so that a small insert does not queue behind a large load. */
    List<Group> finish() {
        if (!batches.isEmpty()) {
            rounds.add(CompletableFuture.completedFuture(group(take())));
        }
        return collect(true);
    }

    private RowSelection take() {
        RowSelection rows = RowSelection.ofBatches(List.copyOf(batches));
        batches.clear();
        bytes = 0;
        rowCount = 0;
        return rows;
    }

    private List<Group> collect(boolean all) {
        List<Group> ready = new ArrayList<>();
        while (!rounds.isEmpty() && (all || rounds.element().isDone())) {
            List<Group> groups = Threads.join(rounds.remove());
            mostGroups = Math.max(mostGroups, groups.size());
            ready.addAll(groups);
        }
        return ready;
    }

    private List<Group> group(RowSelection rows) {
        long[] ids = partitionsOf(rows.column(column));
        RowSelection grouped = rows.sortedBy(List.of(FlatColumn.ofNumbers(ids, new BitSet())));
        int[] order = grouped.order();
        int[] ends = endsOfGroups(ids, order);
        List<Segment> segments = grouped.pack(ends);
        return IntStream.range(0, ends.length)
                .mapToObj(i -> new Group(new PartitionId(ids[order[ends[i] - 1]]), segments.get(i)))
                .toList();
    }

    private static int[] endsOfGroups(long[] ids, int[] order) {
        IntStream.Builder ends = IntStream.builder();
        for (int end = 1; end < order.length; end++) {
            if (ids[order[end]] != ids[order[end - 1]]) {
                ends.add(end);
            }
        }
        return ends.add(order.length).build().toArray();
    }

    private long[] partitionsOf(FlatColumn keys) {
        long[] ids = new long[keys.size()];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = keys.nulls().get(row)
                    ? PartitionId.NULL.number()
                    : partitioning.partitionOf(keys.numbers()[row] * keyUnit).number();
        }
        return ids;
    }
}
