package dev.coppice.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.catalog.snapshot.HistoryDiff;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.catalog.version.Log;
import dev.coppice.metadata.DataFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the tables and the revisions that have each file, and remembers the commits at which a file lost its last of
 * each. Not thread-safe.
 */
final class FileReferences {
    private final Multiset<String> inTables = HashMultiset.create();
    private final Multiset<String> inRevisions = HashMultiset.create();

    /** The files that only revisions have, each with the commit since which that is so. */
    private final Map<String, Long> pastSince = new HashMap<>();

    private final Map<String, Dropped> dropped = new LinkedHashMap<>();
    private Horizon firstDrop = Horizon.NEVER;
    private long pastBytes;
    private long weight;

    /** @param unseen from these commits on, no reader can see it */
    record Dropped(DataFile file, Horizon unseen) {}

    void reset(Snapshot snapshot, List<DataFile> droppedFiles, long commit) {
        inTables.clear();
        inRevisions.clear();
        pastSince.clear();
        pastBytes = 0;
        weight = 0;
        drop(count(
                SnapshotDiff.between(Snapshot.EMPTY, snapshot),
                HistoryDiff.between(Snapshot.EMPTY, snapshot),
                droppedFiles,
                commit));
    }

    /** Counts a commit's changes, and returns the files, old or just written, that it leaves unreferenced. */
    List<Dropped> count(SnapshotDiff present, HistoryDiff past, Collection<DataFile> written, long commit) {
        Set<DataFile> touched = new LinkedHashSet<>(written);
        present.files().forEach(change -> change.added().forEach(file -> add(inTables, file, touched)));
        present.files().forEach(change -> change.removed().forEach(file -> remove(inTables, file, touched)));
        for (HistoryDiff.NumberedRevision added : past.added()) {
            added.revision().keptFiles().forEach(file -> add(inRevisions, file, touched));
            weight += added.revision().weight();
        }
        for (HistoryDiff.NumberedRevision gone : past.dropped()) {
            gone.revision().keptFiles().forEach(file -> remove(inRevisions, file, touched));
            weight -= gone.revision().weight();
        }
        past.deletions().forEach(change -> weight += weightOf(change.after()) - weightOf(change.before()));
        List<Dropped> unreferenced = new ArrayList<>();
        for (DataFile file : touched) {
            Long since = pastSince.remove(file.path());
            pastBytes -= since == null ? 0 : file.physicalBytes();
            long leftTables = since == null ? commit : since;
            if (!isReferenced(file)) {
                unreferenced.add(new Dropped(file, new Horizon(leftTables, commit)));
            } else if (!inTables.contains(file.path())) {
                pastSince.put(file.path(), leftTables);
                pastBytes += file.physicalBytes();
            }
        }
        return unreferenced;
    }

    private static long weightOf(Log.@Nullable Entry<Deletion> deletion) {
        return deletion == null ? 0 : deletion.value().weight();
    }

    private static void add(Multiset<String> counts, DataFile file, Set<DataFile> touched) {
        counts.add(file.path());
        touched.add(file);
    }

    private static void remove(Multiset<String> counts, DataFile file, Set<DataFile> touched) {
        counts.remove(file.path());
        touched.add(file);
    }

    void drop(List<Dropped> files) {
        for (Dropped each : files) {
            dropped.put(each.file.path(), each);
            firstDrop = firstDrop.earlier(each.unseen);
        }
    }

    /** For files that no reader could see when they were due. A copy may have taken one up, and dropped it again. */
    void dropUnlessDropped(List<DataFile> files) {
        drop(files.stream()
                .filter(file -> !dropped.containsKey(file.path()))
                .map(file -> new Dropped(file, new Horizon(0, 0)))
                .toList());
    }

    /** No file can be deleted before readers have reached this. */
    Horizon firstDrop() {
        return firstDrop;
    }

    /** Takes the dropped files that none of the readers can see. A copy may have taken one up again since. */
    List<DataFile> takeUnseenBy(Horizon readers) {
        List<DataFile> due = dropped.values().stream()
                .filter(each -> readers.hasReached(each.unseen))
                .map(Dropped::file)
                .toList();
        due.forEach(file -> dropped.remove(file.path()));
        firstDrop = dropped.values().stream().map(Dropped::unseen).reduce(Horizon.NEVER, Horizon::earlier);
        return due;
    }

    boolean isReferenced(DataFile file) {
        return inTables.contains(file.path()) || inRevisions.contains(file.path());
    }

    Set<String> paths() {
        return Set.copyOf(Sets.union(inTables.elementSet(), inRevisions.elementSet()));
    }

    /** The size of the files that only revisions have. */
    long pastBytes() {
        return pastBytes;
    }

    /** Whether nothing would have the file after it lost this many references of revisions. */
    boolean isFreedBy(int references, DataFile file) {
        return inRevisions.count(file.path()) == references && !inTables.contains(file.path());
    }

    /** Whether a table had this file of the past when one of the readers began. */
    boolean isPresentTo(Horizon readers, DataFile file) {
        return pastSince.getOrDefault(file.path(), Long.MAX_VALUE) > readers.present();
    }

    /** The size of the dropped files that only readers of the past hold up, as they would any other. */
    long leavingBytes(Horizon readers) {
        return dropped.values().stream()
                .filter(each -> each.unseen.present() <= readers.present())
                .mapToLong(each -> each.file.physicalBytes())
                .sum();
    }

    /** Of all the revisions and deletions. */
    long weight() {
        return weight;
    }
}
