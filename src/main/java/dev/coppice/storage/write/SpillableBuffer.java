package dev.coppice.storage.write;

import dev.coppice.storage.parquet.Segment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Segments that wait for more, oldest first: those that were spilled, and then those in memory. */
final class SpillableBuffer {
    /** What a row takes while it is sorted: its keys, its place and the sort's digits. */
    private static final int SORT_BYTES_A_ROW = 48;

    private final SpillFile spill;
    private final WriteResources.Share memory;
    private final List<SpillFile.Extent> spilled = new ArrayList<>();
    private final List<Segment> held = new ArrayList<>();
    private long heldBytes;
    private int rows;
    private long weight;

    SpillableBuffer(SpillFile spill, WriteResources.Share memory) {
        this.spill = spill;
        this.memory = memory;
    }

    /** About the memory that sorting so many rows takes. */
    static long sortBytes(long rows, long weight) {
        return weight + SORT_BYTES_A_ROW * rows;
    }

    long sortBytes() {
        return sortBytes(rows, weight);
    }

    int rows() {
        return rows;
    }

    long weight() {
        return weight;
    }

    void add(Segment segment) {
        long bytes = segment.memoryBytes();
        held.add(segment);
        heldBytes += bytes;
        memory.add(bytes);
        rows += segment.rows();
        weight += segment.weight();
    }

    void spill() throws IOException {
        if (!held.isEmpty()) {
            spilled.add(spill.append(held));
            release();
        }
    }

    /** And starts afresh. */
    List<Segment> take() throws IOException {
        List<Segment> all = spill.read(spilled);
        all.addAll(held);
        spilled.clear();
        release();
        rows = 0;
        weight = 0;
        return all;
    }

    private void release() {
        held.clear();
        memory.add(-heldBytes);
        heldBytes = 0;
    }
}
