package dev.coppice.storage.write;

import com.google.common.primitives.Ints;
import dev.coppice.storage.parquet.PackedColumn;
import dev.coppice.storage.parquet.RowSelection;
import dev.coppice.storage.parquet.RowSorter;
import dev.coppice.storage.parquet.Segment;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Sorts a partition that is too large to sort at once. It spills sorted runs, in small segments, and merges them with the
 * same sort. A step of the merge takes the next segments in the order of their first rows, and the latest of each run.
 * Once those are sorted, no segment that is still to come can hold a row that is before the first row of the last.
 */
final class SortedRuns {
    private static final int SEGMENTS_A_RUN = 256;

    interface Sink<T> {
        void accept(T next) throws IOException;
    }

    private record Part(SpillFile.Extent extent, int rows, long weight) {}

    /** @param heads the keys of each part's first row */
    private record Run(List<Part> parts, List<Segment> heads) {
        Run() {
            this(new ArrayList<>(), new ArrayList<>());
        }

        long largestPart() {
            return parts.stream()
                    .mapToLong(part -> SpillableBuffer.sortBytes(part.rows, part.weight))
                    .max()
                    .orElse(0);
        }
    }

    private final List<Integer> keys;
    private final SpillFile spill;
    private final WriteResources resources;
    private final Runnable check;
    private final Deque<Run> runs = new ArrayDeque<>();

    /** @param check throws if the write should stop */
    SortedRuns(List<Integer> keys, SpillFile spill, WriteResources resources, Runnable check) {
        this.keys = keys;
        this.spill = spill;
        this.resources = resources;
        this.check = check;
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    /** Empties the buffer. */
    void add(SpillableBuffer buffer) throws IOException {
        if (buffer.rows() > 0) {
            Run run = new Run();
            sorting(() -> append(run, RowSelection.of(buffer.take()).sortedByColumns(keys)));
            runs.add(run);
        }
    }

    /** Hands over all the rows, in order. Of those that tie, the earlier come first. */
    void drainTo(Sink<Segment> sink) throws IOException {
        List<Run> merged = new ArrayList<>();
        List<Run> group = nextGroup();
        while (!runs.isEmpty() || !merged.isEmpty()) {
            Run longer = new Run();
            merge(group, rows -> append(longer, rows));
            merged.add(longer);
            if (runs.isEmpty()) {
                runs.addAll(merged);
                merged.clear();
            }
            group = nextGroup();
        }
        merge(group, rows -> {
            for (Segment segment : rows.pack(partEnds(rows))) {
                sink.accept(segment);
            }
        });
    }

    /** As many runs as memory holds a part of each. */
    private List<Run> nextGroup() {
        List<Run> group = new ArrayList<>();
        for (long bytes = 0; !runs.isEmpty() && (group.size() < 2 || bytes < resources.sortBytes() / 2); ) {
            bytes += runs.element().largestPart();
            group.add(runs.remove());
        }
        return group;
    }

    private int[] partEnds(RowSelection rows) {
        long bytes = resources.sortBytes() / SEGMENTS_A_RUN;
        return rows.ends((int) (1 + bytes / SpillableBuffer.sortBytes(1, 0)), bytes);
    }

    private void append(Run run, RowSelection sorted) throws IOException {
        int[] ends = partEnds(sorted);
        for (Segment segment : sorted.pack(ends)) {
            run.parts.add(new Part(spill.append(List.of(segment)), segment.rows(), segment.weight()));
        }
        int[] firsts = IntStream.range(0, ends.length)
                .map(i -> sorted.order()[i == 0 ? 0 : ends[i - 1]])
                .toArray();
        List<byte[]> heads = keys.stream()
                .map(key -> PackedColumn.pack(
                        sorted.column(key).select(firsts, 0, firsts.length).cut(RowSorter.MAX_KEY_BYTES)))
                .toList();
        run.heads.add(new Segment(firsts.length, 0, heads));
    }

    /** Parts are numbered run after run, so a stable sort of any of them, taken in that order, keeps ties in order. */
    private void merge(List<Run> group, Sink<RowSelection> sink) throws IOException {
        List<Part> parts = group.stream().flatMap(run -> run.parts.stream()).toList();
        int[] runOf = IntStream.range(0, group.size())
                .flatMap(run -> group.get(run).parts.stream().mapToInt(part -> run))
                .toArray();
        int[] turns = RowSelection.of(
                        group.stream().flatMap(run -> run.heads.stream()).toList())
                .sortedByColumns(IntStream.range(0, keys.size()).boxed().toList())
                .order();
        Map<Integer, Integer> latest = new HashMap<>();
        for (int turn = 0; turn < turns.length; ) {
            NavigableSet<Integer> window = new TreeSet<>(latest.values());
            int resumeAt = turns[Math.max(0, turn - 1)];
            for (long bytes = 0; turn < turns.length && bytes < resources.sortBytes(); turn++) {
                int part = turns[turn];
                window.add(part);
                latest.put(runOf[part], part);
                bytes += SpillableBuffer.sortBytes(parts.get(part).rows, parts.get(part).weight);
            }
            int stopAt = turn == turns.length ? -1 : turns[turn - 1];
            sorting(() -> {
                RowSelection rows = RowSelection.of(spill.read(window.stream()
                                .map(part -> parts.get(part).extent)
                                .toList()))
                        .sortedByColumns(keys);
                IntUnaryOperator placeOfHead = part -> Ints.indexOf(
                        rows.order(),
                        window.headSet(part).stream()
                                .mapToInt(before -> parts.get(before).rows)
                                .sum());
                sink.accept(rows.range(
                        placeOfHead.applyAsInt(resumeAt), stopAt < 0 ? rows.size() : placeOfHead.applyAsInt(stopAt)));
            });
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    private void sorting(Step step) throws IOException {
        resources.sorts().acquireUninterruptibly();
        try {
            check.run();
            step.run();
        } finally {
            resources.sorts().release();
        }
    }
}
