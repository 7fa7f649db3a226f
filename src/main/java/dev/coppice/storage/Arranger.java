package dev.coppice.storage;

import dev.coppice.model.Batch;
import dev.coppice.model.Column;
import dev.coppice.model.Layout;
import dev.coppice.model.PartitionId;
import dev.coppice.model.Partitioning;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps rows by partition, sorts them and cuts them into files, spilling what memory cannot hold. */
final class Arranger implements Closeable {
    /** A partition's rows that are in no file yet. */
    private record Waiting(PartitionId id, Pile pile, SortedRuns runs) {}

    private final Layout layout;
    private final Flattener flattener;
    private final FileWriter files;
    private final Spill spill;
    private final WriteResources resources;
    private final WriteResources.Share memory;
    private final @Nullable Dealer dealer;
    private final Map<PartitionId, Waiting> partitions = new TreeMap<>();

    Arranger(List<Column> columns, Layout layout, FileWriter files, Spill spill, WriteResources resources) {
        this.layout = layout;
        this.flattener = new Flattener(columns, layout.clustering());
        this.files = files;
        this.spill = spill;
        this.resources = resources;
        this.memory = resources.share();
        Partitioning partitioning = layout.partitioning();
        this.dealer = partitioning == null ? null : new Dealer(partitioning, columns, resources);
    }

    void add(Batch batch) throws IOException {
        if (batch.size() == 0) {
            return;
        }
        List<Cells> cells = flattener.flatten(batch);
        add(dealer == null ? List.of(new Dealer.Hand(PartitionId.NULL, Segment.of(cells))) : dealer.add(cells));
    }

    private void add(List<Dealer.Hand> hands) throws IOException {
        for (Dealer.Hand hand : hands) {
            add(waiting(hand.partition()), hand.segment());
        }
    }

    private Waiting waiting(PartitionId id) {
        Waiting partition = partitions.computeIfAbsent(
                id,
                absent -> new Waiting(
                        id, new Pile(spill, memory), new SortedRuns(flattener.keys(), spill, resources, files::check)));
        Partitioning.checkCount(partitions.size());
        return partition;
    }

    private void add(Waiting partition, Segment segment) throws IOException {
        if (layout.isClustered()) {
            partition.pile.add(segment);
            if (partition.pile.sortBytes() >= resources.sortBytes()) {
                partition.runs.add(partition.pile);
            }
            keepToShare();
        } else {
            addInOrder(partition, segment);
        }
    }

    /** Writes each file that the segment fills. */
    private void addInOrder(Waiting partition, Segment segment) throws IOException {
        Pile pile = partition.pile;
        Segment rest = segment;
        while (FileShape.isFull(pile.rows() + rest.rows(), pile.weight() + rest.weight())) {
            Rows rows = Rows.of(List.of(rest));
            int end = rows.ends(FileShape.MAX_ROWS - pile.rows(), FileShape.MAX_BYTES - pile.weight())[0];
            List<Segment> halves = end == rows.size() ? List.of(rest) : rows.pack(end, rows.size());
            pile.add(halves.get(0));
            files.write(partition.id, pile, List.of());
            if (halves.size() == 1) {
                return;
            }
            rest = halves.get(1);
        }
        pile.add(rest);
        keepToShare();
    }

    private void keepToShare() throws IOException {
        if (memory.isExceeded()) {
            for (Waiting partition : partitions.values()) {
                partition.pile.spill();
            }
        }
    }

    void finish() throws IOException {
        if (dealer != null) {
            add(dealer.finish());
        }
        for (Waiting partition : partitions.values()) {
            Pile pile = partition.pile;
            boolean merges = !partition.runs.isEmpty() || FileShape.isFull(pile.rows(), pile.weight());
            if (merges) {
                partition.runs.add(pile);
                partition.runs.drainTo(segment -> addInOrder(partition, segment));
            }
            List<Integer> keys = merges ? List.of() : flattener.keys();
            if (partitions.size() == 1 && FileWriter.isTiny(pile)) {
                files.writeTiny(partition.id, pile, keys);
            } else if (pile.rows() > 0) {
                files.write(partition.id, pile, keys);
            }
        }
    }

    @Override
    public void close() {
        memory.close();
    }
}
