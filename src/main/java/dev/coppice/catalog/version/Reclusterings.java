package dev.coppice.catalog.version;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Adds a re-clustering to a history without keeping a copy of the partition each time. Where it merges the output of an
 * earlier one, it takes over that one's input, which has the same rows, and the output goes. An output stays only once it
 * is half the size of its input, so that what stays is at most about twice what users wrote.
 */
public final class Reclusterings {
    private Reclusterings() {}

    /** Gives each partition a revision of its own, so that each can be taken over by itself. */
    public static TableHistory append(TableHistory history, Revision reclustering) {
        if (history.isEmpty()) {
            return history;
        }
        Log<Revision> revisions = history.revisions();
        Set<DataFile> skipped = new HashSet<>();
        List<DataFile> removed = new ArrayList<>();
        for (Log.Entry<Revision> earlier : superseded(revisions, reclustering)) {
            revisions = revisions.without(earlier.number());
            skipped.addAll(earlier.value().added());
            removed.addAll(earlier.value().removed());
        }
        reclustering.removed().stream().filter(Predicate.not(skipped::contains)).forEach(removed::add);
        Map<PartitionId, List<DataFile>> added = byPartition(reclustering.added());
        for (Map.Entry<PartitionId, List<DataFile>> partition :
                byPartition(removed).entrySet()) {
            revisions = revisions.appending(new Revision(
                    reclustering.time(),
                    reclustering.author(),
                    reclustering.kind(),
                    reclustering.baseVersion(),
                    reclustering.baseTime(),
                    null,
                    partition.getValue(),
                    added.getOrDefault(partition.getKey(), List.of()),
                    RowChanges.NONE));
        }
        return new TableHistory(history.id(), revisions);
    }

    /** It looks back only until it has found where each of the merged files came from. */
    private static List<Log.Entry<Revision>> superseded(Log<Revision> revisions, Revision reclustering) {
        Set<DataFile> untraced = new HashSet<>(reclustering.removed());
        List<Log.Entry<Revision>> superseded = new ArrayList<>();
        Iterator<Log.Entry<Revision>> earlier = revisions.newestFirst().iterator();
        while (!untraced.isEmpty() && earlier.hasNext()) {
            Log.Entry<Revision> entry = earlier.next();
            Revision revision = entry.value();
            if (revision.kind() == Revision.Kind.RECLUSTER
                    && untraced.containsAll(revision.added())
                    && bytes(revision.removed()) < 2 * bytes(revision.added())) {
                superseded.add(entry);
            }
            revision.added().forEach(untraced::remove);
        }
        return superseded;
    }

    private static Map<PartitionId, List<DataFile>> byPartition(List<DataFile> files) {
        return files.stream().collect(Collectors.groupingBy(DataFile::partition));
    }

    private static long bytes(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::physicalBytes).sum();
    }
}
