package dev.coppice.metadata;

import com.google.common.base.Suppliers;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lists the files of one table version, by partition. It is immutable and compared by identity, so it is a cheap cache
 * key.
 */
public final class TableFiles {
    public static final TableFiles EMPTY = new TableFiles(List.of(), 0, 0, 0);

    private final List<Partition> partitions;
    private final long rows;
    private final long logicalBytes;
    private final long physicalBytes;
    private final Supplier<Set<Integer>> sortColumns = Suppliers.memoize(
            () -> stream().flatMap(file -> file.sortedBy().stream()).collect(Collectors.toUnmodifiableSet()));

    private TableFiles(List<Partition> partitions, long rows, long logicalBytes, long physicalBytes) {
        this.partitions = partitions;
        this.rows = rows;
        this.logicalBytes = logicalBytes;
        this.physicalBytes = physicalBytes;
    }

    public static TableFiles of(Collection<DataFile> files) {
        return EMPTY.replacing(List.of(), files);
    }

    /** In the order of their ids. */
    public List<Partition> partitions() {
        return partitions;
    }

    public Optional<Partition> partition(PartitionId id) {
        int index =
                Collections.binarySearch(partitions, new Partition(id, List.of()), Comparator.comparing(Partition::id));
        return index < 0 ? Optional.empty() : Optional.of(partitions.get(index));
    }

    public Stream<DataFile> stream() {
        return partitions.stream().flatMap(partition -> partition.files().stream());
    }

    public List<DataFile> list() {
        return stream().toList();
    }

    /** It looks into no partition that stays as it is. */
    public TableFiles replacing(Collection<DataFile> removed, Collection<DataFile> added) {
        Set<DataFile> gone = new HashSet<>(removed);
        List<Partition> before = Stream.concat(removed.stream(), added.stream())
                .map(DataFile::partition)
                .distinct()
                .flatMap(id -> partition(id).stream())
                .toList();
        List<Partition> after = Stream.concat(
                        before.stream()
                                .flatMap(partition -> partition.files().stream())
                                .filter(file -> !gone.contains(file)),
                        added.stream())
                .collect(Collectors.groupingBy(DataFile::partition))
                .entrySet()
                .stream()
                .map(entry -> new Partition(entry.getKey(), entry.getValue()))
                .toList();
        Set<PartitionId> changed = before.stream().map(Partition::id).collect(Collectors.toSet());
        ToLongFunction<ToLongFunction<Partition>> growth =
                measure -> after.stream().mapToLong(measure).sum()
                        - before.stream().mapToLong(measure).sum();
        return new TableFiles(
                Stream.concat(
                                partitions.stream().filter(partition -> !changed.contains(partition.id())),
                                after.stream())
                        .sorted(Comparator.comparing(Partition::id))
                        .toList(),
                rows + growth.applyAsLong(Partition::rows),
                logicalBytes + growth.applyAsLong(Partition::logicalBytes),
                physicalBytes + growth.applyAsLong(Partition::physicalBytes));
    }

    /** The same where the files that come back are older than some that stay, and so take their old places. */
    public TableFiles reverting(Collection<DataFile> newer, Collection<DataFile> older) {
        TableFiles rest = replacing(newer, List.of());
        List<DataFile> neighbours = older.stream()
                .map(DataFile::partition)
                .distinct()
                .flatMap(id -> rest.partition(id).stream())
                .flatMap(partition -> partition.files().stream())
                .toList();
        return rest.replacing(
                neighbours,
                Stream.concat(neighbours.stream(), older.stream())
                        .sorted(DataFile.AS_WRITTEN)
                        .toList());
    }

    /** The ids of the columns that any of them is sorted by. Every query asks, so it is worked out once. */
    public Set<Integer> sortColumns() {
        return sortColumns.get();
    }

    public long rows() {
        return rows;
    }

    public long logicalBytes() {
        return logicalBytes;
    }

    public long physicalBytes() {
        return physicalBytes;
    }
}
