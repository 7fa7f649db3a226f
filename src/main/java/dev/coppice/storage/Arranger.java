package dev.coppice.storage;

import dev.coppice.model.Batch;
import dev.coppice.model.Column;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.Layout;
import dev.coppice.model.Micros;
import dev.coppice.model.PartitionId;
import dev.coppice.model.Partitioning;
import dev.coppice.model.ScalarType;
import dev.coppice.model.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Deals rows out to their partitions, sorts them and cuts them into files, spilling what memory cannot hold. */
final class Arranger implements Closeable {
    /** A partition's rows that are in no file yet, oldest first. */
    private static final class Waiting {
        final PartitionId id;
        final List<Spill.Run> spilled = new ArrayList<>();
        RowBuffer rows = new RowBuffer();

        Waiting(PartitionId id) {
            this.id = id;
        }
    }

    private final Layout layout;
    private final RowPacker packer;
    private final int partitioningColumn;
    private final FileWriter files;
    private final Spill spill;
    private final WriteResources.Share memory;
    private final Map<PartitionId, Waiting> partitions = new HashMap<>();

    Arranger(List<Column> columns, Layout layout, FileWriter files, Spill spill, WriteResources resources) {
        Partitioning partitioning = layout.partitioning();
        this.layout = layout;
        this.packer = new RowPacker(columns, layout.clustering());
        this.partitioningColumn = partitioning == null
                ? -1
                : columns.stream().map(Column::id).toList().indexOf(partitioning.columnId());
        this.files = files;
        this.spill = spill;
        this.memory = resources.share();
    }

    void add(Batch batch) throws IOException {
        Vector[] vectors = batch.columns().toArray(Vector[]::new);
        Waiting partition = null;
        for (int row = 0; row < batch.size(); row++) {
            PartitionId id = partitionOf(vectors, row);
            if (partition == null || !partition.id.equals(id)) {
                partition = waiting(id);
            }
            add(partition, packer.pack(vectors, row));
        }
    }

    private PartitionId partitionOf(Vector[] vectors, int row) {
        Partitioning partitioning = layout.partitioning();
        if (partitioning == null || vectors[partitioningColumn].isNull(row)) {
            return PartitionId.NULL;
        }
        Vector.Longs keys = (Vector.Longs) vectors[partitioningColumn];
        return partitioning.partitionOf(keys.values()[row] * (keys.type() == ScalarType.DATE ? Micros.PER_DAY : 1));
    }

    private Waiting waiting(PartitionId id) {
        Waiting partition = partitions.computeIfAbsent(id, Waiting::new);
        if (partitions.size() > Partitioning.MAX_PARTITIONS) {
            throw CoppiceException.invalidQuery("Too many partitions produced by query, allowed "
                    + Partitioning.MAX_PARTITIONS + ", query produces at least " + partitions.size() + " partitions");
        }
        return partition;
    }

    private void add(Waiting partition, byte[] row) throws IOException {
        long before = partition.rows.memoryBytes();
        partition.rows.add(row, 0);
        long grown = partition.rows.memoryBytes() - before;
        if (grown > 0) {
            memory.add(grown);
        }
        if (partition.rows.fillsFile() && !layout.isClustered() && partition.spilled.isEmpty()) {
            files.write(partition.id, () -> take(partition), false);
        } else if (grown > 0 && memory.isExceeded()) {
            spillAll();
        }
    }

    private RowBuffer take(Waiting partition) {
        RowBuffer rows = partition.rows;
        partition.rows = new RowBuffer();
        memory.add(-rows.memoryBytes());
        return rows;
    }

    private void spillAll() throws IOException {
        for (Waiting partition : partitions.values()) {
            if (partition.rows.size() > 0) {
                partition.rows.sort();
                partition.spilled.add(spill.append(partition.rows));
                take(partition);
            }
        }
    }

    void finish() throws IOException {
        for (Waiting partition : new TreeMap<>(partitions).values()) {
            if (!partition.spilled.isEmpty() || partition.rows.fillsFile()) {
                merge(partition);
            } else if (partitions.size() == 1 && FileWriter.isTiny(partition.rows)) {
                files.writeTiny(partition.id, take(partition));
            } else if (partition.rows.size() > 0) {
                files.write(partition.id, () -> take(partition), true);
            }
        }
    }

    private void merge(Waiting partition) throws IOException {
        partition.rows.sort();
        List<RowCursor> runs = spill.read(partition.spilled);
        runs.add(partition.rows.cursor());
        RowCursor sorted = RowCursor.merge(runs);
        while (sorted.advance()) {
            files.write(partition.id, () -> nextFile(sorted), false);
        }
        take(partition);
    }

    /** The current row, and as many after it as a file holds. */
    private static RowBuffer nextFile(RowCursor sorted) throws IOException {
        RowBuffer rows = new RowBuffer();
        do {
            rows.add(sorted.bytes(), sorted.offset());
        } while (!rows.fillsFile() && sorted.advance());
        return rows;
    }

    @Override
    public void close() {
        memory.close();
    }
}
