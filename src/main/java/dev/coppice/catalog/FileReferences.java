package dev.coppice.catalog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.catalog.snapshot.SnapshotDiff;
import dev.coppice.metadata.DataFile;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Counts the tables that have each file, and remembers the commit at which a file lost its last. Not thread-safe. */
final class FileReferences {
    private final Multiset<String> counts = HashMultiset.create();
    private final Map<String, Dropped> dropped = new LinkedHashMap<>();

    private record Dropped(DataFile file, long commit) {}

    void reset(Snapshot snapshot, List<DataFile> droppedFiles, long commit) {
        counts.clear();
        snapshot.allTables().flatMap(table -> table.files().stream()).forEach(file -> counts.add(file.path()));
        drop(droppedFiles, commit);
    }

    /** Counts a commit's changes, and returns the files, old or just written, that it leaves unreferenced. */
    List<DataFile> count(List<SnapshotDiff.FileChange> changes, Collection<DataFile> written) {
        changes.forEach(change -> change.added().forEach(file -> counts.add(file.path())));
        changes.forEach(change -> change.removed().forEach(file -> counts.remove(file.path())));
        return Stream.concat(changes.stream().flatMap(change -> change.removed().stream()), written.stream())
                .filter(file -> !isReferenced(file))
                .distinct()
                .toList();
    }

    void drop(List<DataFile> files, long commit) {
        files.forEach(file -> dropped.put(file.path(), new Dropped(file, commit)));
    }

    /** The earliest commit that dropped a file which is still there, or else the largest number. */
    long firstDrop() {
        return dropped.values().stream().mapToLong(Dropped::commit).min().orElse(Long.MAX_VALUE);
    }

    /** Takes the files that were dropped no later than this commit. A copy may have taken one up again since. */
    List<DataFile> takeDroppedBy(long commit) {
        List<DataFile> due = dropped.values().stream()
                .filter(each -> each.commit <= commit)
                .map(Dropped::file)
                .toList();
        due.forEach(file -> dropped.remove(file.path()));
        return due;
    }

    boolean isReferenced(DataFile file) {
        return counts.contains(file.path());
    }

    Set<String> paths() {
        return Set.copyOf(counts.elementSet());
    }
}
