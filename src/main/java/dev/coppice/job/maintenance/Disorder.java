package dev.coppice.job.maintenance;

import dev.coppice.model.DataFile;
import dev.coppice.model.Layout;
import dev.coppice.model.Partition;
import dev.coppice.storage.FileShape;
import dev.coppice.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Which of a partition's files are worth rewriting as one. It thinks in runs: the files that one write left there, which
 * are in order among themselves. A run is rewritten with all the newer ones once they amount to a set part of it, so a
 * row is rewritten only a few times as its partition doubles.
 */
public final class Disorder {
    /** Each run costs a point query a block, so one file, which is cheap to rewrite, tolerates few rows beside it. */
    private static final int ONE_FILE_RATIO = 64;

    private static final int MANY_FILES_RATIO = 16;

    /** Without clustering, merging only saves opening files. */
    private static final int UNCLUSTERED_RATIO = 2;

    private static final int FEWEST_UNCLUSTERED = 4;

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
        return fromOldest(runs, (run, newerRows) -> {
            List<DataFile> files = run.files();
            return Collections.indexOfSubList(files.get(0).sortedBy(), clustering) != 0
                    || run.rows() <= newerRows * (files.size() == 1 ? ONE_FILE_RATIO : MANY_FILES_RATIO);
        });
    }

    /** Only neighbours are merged, so that the rows keep their order. */
    private static List<Partition> fragments(List<Partition> runs) {
        for (int start = 0, end = 0; end <= runs.size(); end++) {
            if (end == runs.size() || isLarge(runs.get(end))) {
                List<Partition> due = fromOldest(
                        runs.subList(start, end), (run, newerRows) -> run.rows() <= newerRows * UNCLUSTERED_RATIO);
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

    /** The oldest run that is due, given the rows in all that are newer, and those runs too. */
    private static List<Partition> fromOldest(List<Partition> runs, BiPredicate<Partition, Long> isDue) {
        long newerRows = runs.stream().mapToLong(Partition::rows).sum();
        for (int i = 0; i < runs.size(); i++) {
            newerRows -= runs.get(i).rows();
            if (isDue.test(runs.get(i), newerRows)) {
                return runs.subList(i, runs.size());
            }
        }
        return List.of();
    }
}
