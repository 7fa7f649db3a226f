package dev.coppice.console.past;

import dev.coppice.catalog.version.Timeline;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.PartitionId;
import dev.coppice.metadata.Partitioning;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the number of rows in each partition back through a table's changes, to tell which partitions each of them
 * added and removed. Re-clustering changes no such number, so it need not be told of that.
 */
final class PartitionRows {
    private final Map<PartitionId, Long> rows = new HashMap<>();
    private long total;

    record Difference(List<PartitionId> added, List<PartitionId> removed, long rowsBefore, long rowsAfter) {}

    PartitionRows(Table present) {
        present.files().partitions().forEach(partition -> rows.put(partition.id(), partition.rows()));
        total = present.files().rows();
    }

    /** Call it for each step, newest first. */
    Difference undo(Timeline.Step step) {
        Revision revision = step.revision();
        Set<PartitionId> written = partitionsOf(revision.added());
        Set<PartitionId> taken = partitionsOf(revision.removed());
        // In another partitioning, the same id is another partition.
        boolean comparable = Objects.equals(partitioning(step.before()), partitioning(step.after()));
        List<PartitionId> removed =
                taken.stream().filter(id -> !comparable || isEmpty(id)).toList();
        long rowsAfter = total;
        revision.added().forEach(file -> add(file.partition(), -file.rows()));
        revision.removed().forEach(file -> add(file.partition(), file.rows()));
        return new Difference(
                written.stream().filter(id -> !comparable || isEmpty(id)).toList(), removed, total, rowsAfter);
    }

    private void add(PartitionId id, long count) {
        rows.merge(id, count, Long::sum);
        total += count;
    }

    private boolean isEmpty(PartitionId id) {
        return rows.getOrDefault(id, 0L) == 0;
    }

    private static Set<PartitionId> partitionsOf(List<DataFile> files) {
        return files.stream().map(DataFile::partition).collect(Collectors.toSet());
    }

    static @Nullable Partitioning partitioning(@Nullable TableVersion version) {
        return version == null ? null : version.table().layout().partitioning();
    }
}
