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
    /** About so much is dealt to each partition at once, so that its segments are not tiny. */
    private static final int BYTES_A_HAND = 32 << 10;

    private static final int SMALLEST_DEAL = 4 << 20;

    /** One partition's rows from one deal. */
    record Hand(PartitionId partition, Segment segment) {}

    private final Partitioning partitioning;
    private final int column;
    private final long keyUnit;
    private final WriteResources resources;
    private final Queue<CompletableFuture<List<Hand>>> deals = new ArrayDeque<>();
    private final List<List<FlatColumn>> batches = new ArrayList<>();
    private long bytes;
    private int mostHands;

    RowPartitioner(Partitioning partitioning, List<Column> columns, WriteResources resources) {
        this.partitioning = partitioning;
        this.column = Flattener.placeOf(partitioning.columnId(), columns);
        this.keyUnit = columns.get(column).type() == ScalarType.DATE ? Micros.PER_DAY : 1;
        this.resources = resources;
    }

    /** Returns the hands that are ready by now, of these rows or earlier ones, in order. */
    List<Hand> add(List<FlatColumn> batch) throws IOException {
        batches.add(batch);
        bytes += batch.stream().mapToLong(FlatColumn::memoryBytes).sum();
        if (bytes >= Math.min(resources.sortBytes(), Math.max(SMALLEST_DEAL, (long) BYTES_A_HAND * mostHands))) {
            deals.add(resources.encode(this::take, this::deal));
        }
        return collect(false);
    }

    /** The last rows are dealt on this thread, so that a small insert does not queue behind a large load. */
    List<Hand> finish() {
        if (!batches.isEmpty()) {
            deals.add(CompletableFuture.completedFuture(deal(take())));
        }
        return collect(true);
    }

    private RowSelection take() {
        RowSelection rows = RowSelection.ofBatches(List.copyOf(batches));
        batches.clear();
        bytes = 0;
        return rows;
    }

    private List<Hand> collect(boolean all) {
        List<Hand> ready = new ArrayList<>();
        while (!deals.isEmpty() && (all || deals.element().isDone())) {
            List<Hand> hands = Threads.join(deals.remove());
            mostHands = Math.max(mostHands, hands.size());
            ready.addAll(hands);
        }
        return ready;
    }

    private List<Hand> deal(RowSelection rows) {
        long[] ids = partitionsOf(rows.column(column));
        RowSelection grouped = rows.sortedBy(List.of(FlatColumn.ofNumbers(ids, new BitSet())));
        int[] order = grouped.order();
        int[] ends = IntStream.rangeClosed(1, order.length)
                .filter(end -> end == order.length || ids[order[end]] != ids[order[end - 1]])
                .toArray();
        List<Segment> segments = grouped.pack(ends);
        return IntStream.range(0, ends.length)
                .mapToObj(i -> new Hand(new PartitionId(ids[order[ends[i] - 1]]), segments.get(i)))
                .toList();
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
