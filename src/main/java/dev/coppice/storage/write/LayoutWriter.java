package dev.coppice.storage.write;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.storage.parquet.FlatColumn;
import dev.coppice.storage.parquet.Flattener;
import dev.coppice.storage.parquet.RowSelection;
import dev.coppice.storage.parquet.Segment;
import dev.coppice.vector.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps rows by partition, sorts them and cuts them into files, spilling what memory cannot hold. */
public final class LayoutWriter implements Closeable {
    /** A partition's rows that are in no file yet. */
    private record Waiting(PartitionId id, SpillableBuffer buffer, SortedRuns runs) {}

    private final Layout layout;
    private final Flattener flattener;
    private final DataFileWriter files;
    private final SpillFile spill;
    private final WriteResources resources;
    private final WriteResources.Share memory;
    private final @Nullable RowPartitioner partitioner;
    private final Map<PartitionId, Waiting> partitions = new TreeMap<>();

    public LayoutWriter(
            List<Column> columns, Layout layout, DataFileWriter files, SpillFile spill, WriteResources resources) {
        this.layout = layout;
        this.flattener = new Flattener(columns, layout.clustering());
        this.files = files;
        this.spill = spill;
        this.resources = resources;
        this.memory = resources.share();
        Partitioning partitioning = layout.partitioning();
        this.partitioner = partitioning == null ? null : new RowPartitioner(partitioning, columns, resources);
    }

    public void add(Batch batch) throws IOException {
        if (batch.size() == 0) {
            return;
        }
        List<FlatColumn> cells = flattener.flatten(batch);
        add(
                partitioner == null
                        ? List.of(new RowPartitioner.Group(PartitionId.NULL, Segment.of(cells)))
                        : partitioner.add(cells));
    }

    private void add(List<RowPartitioner.Group> groups) throws IOException {
        for (RowPartitioner.Group group : groups) {
            add(waiting(group.partition()), group.segment());
        }
    }

    private Waiting waiting(PartitionId id) {
        Waiting partition = partitions.computeIfAbsent(
                id,
                absent -> new Waiting(
                        id,
                        new SpillableBuffer(spill, memory),
                        new SortedRuns(flattener.keys(), spill, resources, files::check)));
        Partitioning.checkCount(partitions.size());
        return partition;
    }

    private void add(Waiting partition, Segment segment) throws IOException {
        if (layout.isClustered()) {
            partition.buffer.add(segment);
            if (partition.buffer.sortBytes() >= resources.sortBytes()) {
                partition.runs.add(partition.buffer);
            }
            keepToShare();
        } else {
            addInOrder(partition, segment);
        }
    }

    /** Writes each file that the segment fills. */
    private void addInOrder(Waiting partition, Segment segment) throws IOException {
        SpillableBuffer buffer = partition.buffer;
        Segment rest = segment;
        while (FileShape.isFull(buffer.rows() + rest.rows(), buffer.weight() + rest.weight())) {
            RowSelection rows = RowSelection.of(List.of(rest));
            int end = rows.ends(FileShape.MAX_ROWS - buffer.rows(), FileShape.MAX_BYTES - buffer.weight())[0];
            List<Segment> halves = end == rows.size() ? List.of(rest) : rows.pack(end, rows.size());
            buffer.add(halves.get(0));
            files.write(partition.id, buffer, List.of());
            if (halves.size() == 1) {
                return;
            }
            rest = halves.get(1);
        }
        buffer.add(rest);
        keepToShare();
    }

    private void keepToShare() throws IOException {
        if (memory.isExceeded()) {
            for (Waiting partition : partitions.values()) {
                partition.buffer.spill();
            }
        }
    }

    public void finish() throws IOException {
        if (partitioner != null) {
            add(partitioner.finish());
        }
        for (Waiting partition : partitions.values()) {
            SpillableBuffer buffer = partition.buffer;
            boolean merges = !partition.runs.isEmpty() || FileShape.isFull(buffer.rows(), buffer.weight());
            if (merges) {
                partition.runs.add(buffer);
                partition.runs.drainTo(segment -> addInOrder(partition, segment));
            }
            List<Integer> keys = merges ? List.of() : flattener.keys();
            if (partitions.size() == 1 && DataFileWriter.isTiny(buffer)) {
                files.writeTiny(partition.id, buffer, keys);
            } else if (buffer.rows() > 0) {
                files.write(partition.id, buffer, keys);
            }
        }
    }

    @Override
    public void close() {
        memory.close();
    }
}
