package dev.coppice.maintenance;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Partition;
import dev.coppice.storage.Storage;
import dev.coppice.storage.parquet.FileShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Chooses which of a partition's files are worth rewriting as one. It thinks in runs: the files that one write left
 * there, which are in order among themselves. A run is rewritten with all the newer ones once they amount to a set part
 * of it, so a row is rewritten only a few times as its partition doubles.
 */
public final class Disorder {
    private static final int CLUSTERED_RATIO = 16;

    /** Each run costs a point query a block. A single file is cheap to rewrite, so newer runs may add only this part. */
    private static final double ADDED_COST = 0.4;

    /** Without clustering, merging only saves opening files. */
    private static final int UNCLUSTERED_RATIO = 2;

    private static final int FEWEST_UNCLUSTERED = 4;

    /** Of some runs: their rows, and the rows in one block of each. */
    private record Totals(long rows, long blockRows) {}

    private Disorder() {}

    /** Neighbouring files in the partition's order, or none. */
    public static List<DataFile> filesToRewrite(Layout layout, Partition partition) {
        List<Partition> runs = runs(partition);
        return (layout.isClustered() ? unordered(runs, layout.clustering()) : fragments(runs))
                .stream().flatMap(run -> run.files().stream()).toList();
    }

    private static List<Partition> runs(Partition partition) {
        List<DataFile> files = partition.files();
        List<Partition> runs = new ArrayList<>();
        for (int start = 0, end = 1; start < files.size(); end++) {
            if (end == files.size() || !Storage.wereWrittenTogether(files.get(start), files.get(end))) {
                runs.add(new Partition(partition.id(), files.subList(start, end)));
                start = end;
            }
        }
        return runs;
    }

    private static List<Partition> unordered(List<Partition> runs, List<Integer> clustering) {
        return fromOldest(
                runs,
                (run, newer) -> Collections.indexOfSubList(run.files().get(0).sortedBy(), clustering) != 0
                        || run.rows() <= newer.rows * CLUSTERED_RATIO
                        || run.files().size() == 1 && newer.blockRows > blockRows(run) * ADDED_COST);
    }

    private static long blockRows(Partition run) {
        long rows = run.files().get(0).rows();
        return rows / FileShape.blocks((int) rows, true);
    }

    /** Only neighbours are merged, so that the rows keep their order. */
    private static List<Partition> fragments(List<Partition> runs) {
        for (int start = 0, end = 0; end <= runs.size(); end++) {
            if (end == runs.size() || isLarge(runs.get(end))) {
                List<Partition> due = fromOldest(
                        runs.subList(start, end), (run, newer) -> run.rows() <= newer.rows * UNCLUSTERED_RATIO);
                if (due.size() >= FEWEST_UNCLUSTERED) {
                    return due;
                }
                start = end + 1;
            }
        }
        return List.of();
    }

    private static boolean isLarge(Partition run) {
        return run.rows() >= FileShape.MAX_ROWS / 2 || run.logicalBytes() >= FileShape.MAX_BYTES / 2;
    }

    /** The oldest run that is due, given all that are newer, and those runs too. */
    private static List<Partition> fromOldest(List<Partition> runs, BiPredicate<Partition, Totals> isDue) {
        int oldest = runs.size();
        Totals newer = new Totals(0, 0);
        for (int i = runs.size() - 1; i >= 0; i--) {
            Partition run = runs.get(i);
            oldest = isDue.test(run, newer) ? i : oldest;
            newer = new Totals(newer.rows + run.rows(), newer.blockRows + blockRows(run));
        }
        return runs.subList(oldest, runs.size());
    }
}
